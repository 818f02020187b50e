"""The actions behind /why and /diary. They are here because they need the gate, which `actions` can't import."""

from datetime import time

from actions.action import Result, action
from actions.context import ActionContext
from actions.tools.declare import ToolList
from core import formatting
from core.i18n import _, lazy_pgettext, ngettext, number, pgettext
from core.message import clip, say
from core.user import Caller
from proactive.context import assemble
from proactive.diary import mood
from proactive.gate.reception import LOOK_BACK, WEEK
from storage import diary, held_candidates, ledger, planner_state, users
from storage.held_candidates import HoldReason
from storage.ledger import LedgerEntry

TOOLS = ToolList()
_SHOWN = 5
_REASONS = {
    HoldReason.OFF: lazy_pgettext("why a nudge was held back", "proactive is off"),
    HoldReason.QUIET_HOURS: lazy_pgettext("why a nudge was held back", "quiet hours"),
    HoldReason.DO_NOT_DISTURB: lazy_pgettext("why a nudge was held back", "a do-not-disturb window"),
    HoldReason.MUTED: lazy_pgettext("why a nudge was held back", "muted"),
    HoldReason.IN_EVENT: lazy_pgettext("why a nudge was held back", "you were in a calendar event"),
    HoldReason.UNWELCOME_HOUR: lazy_pgettext("why a nudge was held back", "an hour at which nudges were unwelcome"),
    HoldReason.HARD_LIMIT: lazy_pgettext("why a nudge was held back", "the hard daily limit"),
    HoldReason.DAILY_QUOTA: lazy_pgettext("why a nudge was held back", "the daily quota"),
    HoldReason.HOURLY_QUOTA: lazy_pgettext("why a nudge was held back", "the hourly quota"),
    HoldReason.GAP: lazy_pgettext("why a nudge was held back", "the gap between nudges"),
    HoldReason.DISMISSAL: lazy_pgettext("why a nudge was held back", "the pause after a dismissal"),
    HoldReason.NEVER: lazy_pgettext("why a nudge was held back", "you asked me to leave this alone"),
    HoldReason.COOL_DOWN: lazy_pgettext("why a nudge was held back", "the topic is cooling down"),
    HoldReason.DUPLICATE: lazy_pgettext("why a nudge was held back", "you have just heard of it"),
    HoldReason.REMINDER: lazy_pgettext("why a nudge was held back", "a reminder covers it"),
    HoldReason.TOPIC_QUOTA: lazy_pgettext("why a nudge was held back", "the quota for one topic"),
    HoldReason.IGNORED: lazy_pgettext("why a nudge was held back", "the last nudge on the topic got no answer"),
    HoldReason.PASSED_OVER: lazy_pgettext("why a nudge was held back", "the Planner saw no need"),
    HoldReason.HANDED_ON: lazy_pgettext("why a nudge was held back", "a background task took it over"),
    HoldReason.EXPIRED: lazy_pgettext("why a nudge was held back", "it waited too long for the right moment"),
}


@action(tool="nudges_explain")
async def explain_nudges(ctx: ActionContext) -> Result[None]:
    db, caller = ctx.db, ctx.caller
    entries = await ledger.last_nudge(db, ctx.user_id, caller.now - LOOK_BACK)
    blocks = [_explanation(entry, caller) for entry in entries] or [_("I haven't nudged you lately.")]
    context = await assemble(db, ctx.services.defaults, await users.get(db, ctx.user_id), ctx.caller.now)
    policy = context.policy
    held = {
        each.occasion: "• " + _("“{title}”, now: {reason}", title=clip(each.gist, 80), reason=_(_REASONS[reason]))
        for each in context.candidates
        if (reason := policy.check(each))
    }
    sent = {each.occasion for each in policy.recent if each.state == "sent"}
    for past in (await held_candidates.by_occasion(db, ctx.user_id)).values():
        if past.gist and ctx.caller.now - past.at < WEEK:
            title, when, why = clip(past.gist, 80), formatting.brief_moment(past.at, caller), _(_REASONS[past.reason])
            if past.occasion in sent:
                line = _("“{title}”, {when}: {reason} (sent later)", title=title, when=when, reason=why)
            else:
                line = _("“{title}”, {when}: {reason}", title=title, when=when, reason=why)
            held.setdefault(past.occasion, f"• {line}")
    shown = list(held.values())[:_SHOWN]
    blocks.append("\n".join([_("Held back:"), *shown]) if shown else _("Nothing was held back this week."))
    state = await planner_state.get(db, ctx.user_id)
    if (last := state.decision) and last.action == "skip":
        when = formatting.brief_moment(last.at, caller)
        # Translators: "skip" is the decision to say nothing.
        blocks.append(_("My last decision, {when}: skip ({reason}).", when=when, reason=last.reason))
    limits = [
        ngettext(
            "Going by your answers, I send up to {count} nudge a day, and urgent ones besides.",
            "Going by your answers, I send up to {count} nudges a day, and urgent ones besides.",
            policy.daily_quota,
        )
    ]
    if hours := [formatting.time_of_day(time(hour), caller) for hour in sorted(policy.reception.unwelcome_hours)]:
        # Translators: {times} lists when each such hour starts: "09:00 and 14:00".
        limits.append(_("I avoid the hours from {times}.", times=formatting.listed(hours)))
    return Result(None, say("\n\n".join([*blocks, " ".join(limits)])))


def _explanation(entry: LedgerEntry, caller: Caller) -> str:
    """Say what one part of the last nudge was about, and why it was sent."""
    title, when, reason = clip(entry.gist, 100), formatting.brief_moment(entry.at, caller), entry.reason
    is_first = entry.message == entry.id
    if not title and is_first:
        return _("My last nudge, {when}, was about something that I have since forgotten.", when=when)
    if not title:
        return _("It was also about something that I have since forgotten.")
    if not is_first and reason:
        # Translators: This follows "My last nudge was about …". {reason} has the context "after “because”".
        return _("And “{title}”, because {reason}.", title=title, reason=reason)
    if not is_first:
        # Translators: This follows "My last nudge was about …".
        return _("And “{title}”.", title=title)
    if reason:
        # Translators: {reason} is one of the messages with the context "after “because”".
        return _("My last nudge, {when}, was about “{title}”, because {reason}.", when=when, title=title, reason=reason)
    return _("My last nudge, {when}, was about “{title}”.", when=when, title=title)


@action(tool="diary_show")
async def show_diary(ctx: ActionContext) -> Result[None]:
    entries = await diary.newest(ctx.db, ctx.user_id, _SHOWN)
    blocks = []
    for entry in reversed(entries):
        emotions = ", ".join(f"{name} {number(level, 1)}" for name, level in entry.emotions.items())
        text = f"{formatting.brief_moment(entry.at, ctx.caller)}\n{entry.summary}\n{entry.thought}"
        blocks.append(f"{text}\n({emotions})" if emotions else text)
    feeling = mood(entries, ctx.caller.now) or pgettext("mood", "even")
    blocks.append(_("Mood now: {mood}.", mood=feeling) if entries else _("The diary is empty."))
    if not ctx.services.has_model:
        blocks.append(_("It needs a language model, and none is set up."))
    elif (await users.get(ctx.db, ctx.user_id)).preferences.diary:
        blocks.append(_("I write in it after 18 hours, 3 days and 7 days of silence. “/diary off” stops that."))
    else:
        blocks.append(_("It is off. “/diary on” starts it again."))
    return Result(None, say("\n\n".join(blocks)))


TOOLS.add_action(explain_nudges, "Why you last spoke first, and what you held back.", on_request=True)
TOOLS.add_action(show_diary, "What you noted while the user was away.", on_request=True)

"""The actions behind /why and /diary. They are here because they need the gate, which `actions` can't import."""

from actions.action import Result, action
from actions.context import ActionContext
from actions.tools.declare import ToolList
from core import formatting
from core.message import clip, say
from proactive.context import assemble
from proactive.diary import mood
from proactive.gate.reception import LOOK_BACK, WEEK
from storage import diary, held_candidates, ledger, planner_state, users
from storage.held_candidates import HoldReason

TOOLS = ToolList()
_SHOWN = 5
_REASONS = {
    HoldReason.OFF: "proactive is off",
    HoldReason.QUIET_HOURS: "quiet hours",
    HoldReason.DO_NOT_DISTURB: "a do-not-disturb window",
    HoldReason.MUTED: "muted",
    HoldReason.IN_EVENT: "you were in a calendar event",
    HoldReason.UNWELCOME_HOUR: "an hour at which nudges were unwelcome",
    HoldReason.HARD_LIMIT: "the hard daily limit",
    HoldReason.DAILY_QUOTA: "the daily quota",
    HoldReason.HOURLY_QUOTA: "the hourly quota",
    HoldReason.GAP: "the gap between nudges",
    HoldReason.DISMISSAL: "the pause after a dismissal",
    HoldReason.NEVER: "you asked me to leave this alone",
    HoldReason.COOL_DOWN: "the topic is cooling down",
    HoldReason.DUPLICATE: "you have just heard of it",
    HoldReason.REMINDER: "a reminder covers it",
    HoldReason.TOPIC_QUOTA: "the quota for one topic",
    HoldReason.IGNORED: "the last nudge on the topic got no answer",
    HoldReason.PASSED_OVER: "the Planner saw no need",
    HoldReason.HANDED_ON: "a background task took it over",
    HoldReason.EXPIRED: "it waited too long for the right moment",
}


@action(tool="nudges_explain")
async def explain_nudges(ctx: ActionContext) -> Result[None]:
    db, caller = ctx.db, ctx.caller
    blocks = []
    for entry in await ledger.last_nudge(db, ctx.user_id, caller.now - LOOK_BACK):
        sent_at = formatting.brief_moment(entry.at, caller)
        opening = f"My last nudge, {sent_at}, was about" if entry.message == entry.id else "And"
        about = f"“{clip(entry.gist, 100)}”" if entry.gist else "something that I have since forgotten"
        blocks.append(f"{opening} {about}, because {entry.reason}." if entry.reason else f"{opening} {about}.")
    blocks = blocks or ["I haven't nudged you lately."]
    context = await assemble(db, ctx.services.defaults, await users.get(db, ctx.user_id), ctx.caller.now)
    policy = context.policy
    held = {
        each.occasion: f"• “{clip(each.gist, 80)}”, now: {_REASONS[reason]}"
        for each in context.candidates
        if (reason := policy.check(each))
    }
    sent = {each.occasion for each in policy.recent if each.state == "sent"}
    for past in (await held_candidates.by_occasion(db, ctx.user_id)).values():
        if past.gist and ctx.caller.now - past.at < WEEK:
            line = f"• “{clip(past.gist, 80)}”, {formatting.brief_moment(past.at, caller)}: {_REASONS[past.reason]}"
            held.setdefault(past.occasion, f"{line} (sent later)" if past.occasion in sent else line)
    shown = list(held.values())[:_SHOWN]
    blocks.append("\n".join(["Held back:", *shown]) if shown else "Nothing was held back this week.")
    state = await planner_state.get(db, ctx.user_id)
    if (last := state.decision) and last.action == "skip":
        blocks.append(f"My last decision, {formatting.brief_moment(last.at, caller)}: skip ({last.reason}).")
    quota = formatting.count(policy.daily_quota, "nudge")
    hours = ", ".join(f"{hour:02}:00" for hour in sorted(policy.reception.unwelcome_hours))
    avoided = f" I avoid the hours from {hours}." if hours else ""
    blocks.append(f"Going by your answers, I send up to {quota} a day, and urgent ones besides.{avoided}")
    return Result(None, say("\n\n".join(blocks)))


@action(tool="diary_show")
async def show_diary(ctx: ActionContext) -> Result[None]:
    entries = await diary.newest(ctx.db, ctx.user_id, _SHOWN)
    blocks = []
    for entry in reversed(entries):
        emotions = ", ".join(f"{name} {level:.1f}" for name, level in entry.emotions.items())
        text = f"{formatting.brief_moment(entry.at, ctx.caller)}\n{entry.summary}\n{entry.thought}"
        blocks.append(f"{text}\n({emotions})" if emotions else text)
    blocks.append(f"Mood now: {mood(entries, ctx.caller.now)}." if entries else "The diary is empty.")
    if not ctx.services.has_model:
        blocks.append("It needs a language model, and none is set up.")
    elif (await users.get(ctx.db, ctx.user_id)).preferences.diary:
        blocks.append("I write in it after 18 hours, 3 days and 7 days of silence. “/diary off” stops that.")
    else:
        blocks.append("It is off. “/diary on” starts it again.")
    return Result(None, say("\n\n".join(blocks)))


TOOLS.add_action(explain_nudges, "Why you last spoke first, and what you held back.", on_request=True)
TOOLS.add_action(show_diary, "What you noted while the user was away.", on_request=True)

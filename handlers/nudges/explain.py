"""/why and /diary: what the bot has been thinking."""

from actions import preferences
from core import formatting
from core.message import clip
from handlers.turn import Command, Turn
from proactive.context import assemble
from proactive.diary import mood
from proactive.gate.reception import LOOK_BACK, WEEK
from storage import diary, held_candidates, ledger, planner_state
from storage.held_candidates import HoldReason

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


async def _why(turn: Turn, _: str) -> None:
    db, caller = turn.db, turn.caller
    turn.keep_out_of_history = True
    blocks = [
        (
            f"My last nudge, {formatting.brief_moment(each.at, caller)}, was about "
            if each.message == each.id
            else "And "
        )
        + (f"“{clip(each.gist, 100)}”" if each.gist else "something that I have since forgotten")
        + (f", because {each.reason}." if each.reason else ".")
        for each in await ledger.last_nudge(db, turn.user.id, turn.now - LOOK_BACK)
    ] or ["I haven't nudged you lately."]
    context = await assemble(db, turn.context.defaults, turn.user, turn.now)
    policy = context.policy
    held = {
        each.occasion: f"• “{clip(each.gist, 80)}”, now: {_REASONS[layer]}"
        for each in context.candidates
        if (layer := policy.check(each))
    }
    sent = {each.occasion for each in policy.recent if each.state == "sent"}
    for hold in (await held_candidates.by_occasion(db, turn.user.id)).values():
        if hold.gist and turn.now - hold.at < WEEK:
            line = f"• “{clip(hold.gist, 80)}”, {formatting.brief_moment(hold.at, caller)}: {_REASONS[hold.reason]}"
            held.setdefault(hold.occasion, f"{line} (sent later)" if hold.occasion in sent else line)
    blocks.append(
        "\n".join(["Held back:", *list(held.values())[:_SHOWN]]) if held else "Nothing was held back this week."
    )
    state = await planner_state.get(db, turn.user.id)
    if (last := state.decision) and last.action == "skip":
        blocks.append(f"My last decision, {formatting.brief_moment(last.at, caller)}: skip ({last.reason}).")
    quota = formatting.count(policy.daily_quota, "nudge")
    hours = ", ".join(f"{hour:02}:00" for hour in sorted(policy.reception.unwelcome_hours))
    blocks.append(
        f"Going by your answers, I send up to {quota} a day, and urgent ones besides."
        + f" I avoid the hours from {hours}." * bool(hours)
    )
    turn.reply("\n\n".join(blocks))


async def _diary(turn: Turn, argument: str) -> None:
    turn.keep_out_of_history = True
    if argument:
        turn.user = await preferences.change(turn.db, turn.user, "diary", argument, turn.caller)
        return turn.reply(f"The diary is {'on' if turn.user.preferences.diary else 'off'}.")
    entries = await diary.newest(turn.db, turn.user.id, _SHOWN)
    blocks = [
        f"{formatting.brief_moment(each.at, turn.caller)}\n{each.summary}\n{each.thought}"
        + f"\n({', '.join(f'{name} {level:.1f}' for name, level in each.emotions.items())})" * bool(each.emotions)
        for each in reversed(entries)
    ]
    blocks.append(f"Mood now: {mood(entries, turn.now)}." if entries else "The diary is empty.")
    if turn.context.assistant is None:
        blocks.append("It needs a language model, and none is set up.")
    elif turn.user.preferences.diary:
        blocks.append("I write in it after 18 hours, 3 days and 7 days of silence. “/diary off” stops that.")
    else:
        blocks.append("It is off. “/diary on” starts it again.")
    turn.reply("\n\n".join(blocks))


COMMANDS = (
    Command("why", "why I last spoke first, and what I held back", _why),
    Command("diary", "what I noted while you were away", _diary),
)

"""/why and /diary: what the bot has been thinking."""

from actions import preferences
from core import formatting
from core.message import clip
from handlers.turn import Command, Turn
from proactive.context import assemble
from proactive.diary import mood
from proactive.gate.reception import LOOK_BACK, WEEK
from storage import diary, held_candidates, ledger, planner_state

_SHOWN = 5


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
        each.occasion: f"• “{clip(each.gist, 80)}”, now: {layer}"
        for each in context.candidates
        if (layer := policy.check(each))
    }
    sent = {each.occasion for each in policy.recent if each.state == "sent"}
    for hold in (await held_candidates.by_occasion(db, turn.user.id)).values():
        if hold.gist and turn.now - hold.at < WEEK:
            line = f"• “{clip(hold.gist, 80)}”, {formatting.brief_moment(hold.at, caller)}: {hold.layer}"
            held.setdefault(hold.occasion, f"{line} (sent later)" if hold.occasion in sent else line)
    blocks.append(
        "\n".join(["Held back:", *list(held.values())[:_SHOWN]]) if held else "Nothing was held back this week."
    )
    state = await planner_state.get(db, turn.user.id)
    if state.decided_at and state.decision.startswith("skip"):
        blocks.append(f"My last decision, {formatting.brief_moment(state.decided_at, caller)}: {state.decision}.")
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

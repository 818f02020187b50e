"""/mute, and the plain words that say when the bot may speak first."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from actions.action import Result
from actions.attention import add_attention_notes
from actions.preference_values import in_words
from actions.preferences import REMINDERS_STILL_COME, mute, set_preference
from agenda.brief_schedule import USUAL_TIME
from core import formatting
from core.errors import Refusal
from core.i18n import _, lazy, ngettext
from core.message import button, say
from handlers.nudges import buttons
from handlers.turn import Command, Turn
from language.en import quiet_requests
from language.en.timers import read_alarm
from language.intents import Intent, IntentKind
from language.keywords import keywords
from storage import ledger
from storage.attention import AttentionNote

_NUMBERS = ("one", "two", "three", "four", "five", "six")


async def keep_quiet(turn: Turn, intent: Intent) -> None:
    """Add the quiet window that some words name, or else mute. Neither can shorten a quiet time."""
    before = turn.user.preferences
    if new := quiet_requests.quiet_windows(intent.when, turn.speaker):
        windows = quiet_requests.with_windows(before, new, turn.speaker)
        # Translators: {times} is like "weekdays 09:00-17:00".
        agreed = _("All right: no nudges {times}.", times=in_words("dnd", windows, turn.caller))
        text = " ".join([agreed, _(REMINDERS_STILL_COME), _("“/settings dnd off” undoes it.")])
        return _reply(turn, await set_preference(turn, "dnd", windows), text)
    if (until := quiet_requests.mute_end(intent.when or "24 hours", turn.speaker)) is None:
        # Translators: Leave the quoted examples in English, the only language in which they are read.
        raise Refusal(_("I can't read that time. Try “be quiet for 2 hours”, or “no nudges before 9”."))
    turn.reply(await mute(turn, max(until, before.muted_until or until)))


async def unmute(turn: Turn, _intent: Intent) -> None:
    turn.reply(await mute(turn, None))


async def send_fewer(turn: Turn, intent: Intent) -> None:
    """Lower the daily quota to the number that was given, or to half."""
    now, word = turn.user.preferences.daily_nudges, intent.what.casefold()
    named = int(word[:3]) if word.isdecimal() else _NUMBERS.index(word) + 1 if word in _NUMBERS else now // 2
    most = max(1, min(named, now))
    text = ngettext(
        "All right: {count} nudge a day at most, unless something is urgent. /settings can change it.",
        "All right: {count} nudges a day at most, unless something is urgent. /settings can change it.",
        most,
    )
    _reply(turn, await set_preference(turn, "daily_nudges", most), text)


async def drop_subject(turn: Turn, intent: Intent) -> None:
    """Leave a subject alone: the one that is named, or else that of the last nudge."""
    if keywords(intent.what):
        added = await add_attention_notes(turn, [AttentionNote("leave", intent.what)])
        text = _("All right, I'll leave “{subject}” alone. /attention can lift this.", subject=intent.what)
        return _reply(turn, added, text)
    if not (last := await ledger.last_nudge(turn.db, turn.user.id, turn.now - timedelta(days=2))):
        # Translators: Leave the quoted examples in English, the only language in which they are read.
        raise Refusal(_("Which subject shall I leave alone? Tell me as in “don't nudge me about the gym”."))
    await buttons.answer("never", turn, last[0].id, 0)


async def set_brief(turn: Turn, intent: Intent) -> None:
    if intent.kind == IntentKind.BRIEF_STOP:
        return _reply(turn, await set_preference(turn, "brief", None), _("I've stopped the daily brief."))
    at, found = turn.user.preferences.brief or USUAL_TIME, read_alarm(intent.when.removeprefix("to "), turn.speaker)
    if found and found[1].schedule and found[1].slots.times:
        at = found[1].schedule.first.astimezone(turn.caller.zone).time()
    text = _(
        "I'll send your brief every day at {time}. /today shows it now.", time=formatting.time_of_day(at, turn.caller)
    )
    _reply(turn, await set_preference(turn, "brief", at), text)


def _reply(turn: Turn, result: Result[Any], text: str) -> None:
    turn.reply(replace(result, receipt=say(text, buttons=[[button(_("Undo"), "undo", result.undo_id)]])))


async def _mute(turn: Turn, argument: str) -> None:
    turn.reply(await mute(turn, quiet_requests.read_mute(argument, turn.speaker)))


COMMANDS = (Command("mute", lazy("no nudges for a while: /mute 2h"), _mute),)

"""/mute, and requests such as "don't message me before ten"."""

import re
from dataclasses import replace
from datetime import datetime, time, timedelta

from core import formatting
from core.errors import Refusal, ZoneNeeded
from core.schedule import wall_time
from core.user import Preferences
from handlers.nudges import attention, buttons
from handlers.turn import Command, Turn
from language import when
from language.en import quiet_requests
from language.keywords import keywords
from storage import ledger, users
from storage.attention import AttentionNote

_STILL = "Reminders that you set still come."
_MAX_REQUEST_LENGTH = 200


async def try_request(turn: Turn, text: str) -> bool:
    if len(text) > _MAX_REQUEST_LENGTH or re.search(r"(?i)\bremind me\b", text):
        return False
    before, rest = turn.user.preferences, quiet_requests.rest_of_request(text)
    if after := quiet_requests.stricter_preferences(text, before, turn.speaker.local.date()):
        await _store(turn, after)
        if after.dnd != before.dnd or rest:
            turn.reply(
                f"All right: no nudges {'; '.join(map(str, after.dnd))}. {_STILL} “/settings dnd off” undoes it."
            )
        else:
            most = formatting.count(after.daily_nudges, "nudge")
            turn.reply(f"All right: {most} a day at most, unless something is urgent. /settings can change it.")
    elif (
        rest
        and (about := re.search(r"(?i)\babout\s+(.+?)(?:\s+(?:again|any ?more|please))*$", rest))
        and keywords(about[1])
    ):
        await attention.add(turn, AttentionNote("leave", about[1]))
        turn.reply(f"All right, I'll leave “{about[1]}” alone. /attention can lift this.")
    elif rest and re.match(r"(?i)about (?:this|that|it)\b", rest) and (last := await _last_nudge(turn)):
        await buttons.answer("never", turn, last[0].id, 0)
    elif rest is not None and (until := _until(turn, re.split(r"[,.;]\s", rest)[0] or "24 hours")):
        await _mute_until(turn, max(until, before.muted_until or until))
    else:
        return False
    return True


async def _last_nudge(turn: Turn) -> list[ledger.LedgerEntry]:
    return await ledger.last_nudge(turn.db, turn.user.id, turn.now - timedelta(days=2))


async def _mute(turn: Turn, argument: str) -> None:
    if argument.casefold() in ("off", "stop", "end", "0"):
        await _store(turn, replace(turn.user.preferences, muted_until=None))
        turn.reply("I'm no longer muted.")
    elif until := _until(turn, argument or "2h"):
        await _mute_until(turn, until)
    else:
        raise Refusal("For how long? Try /mute 2h, /mute until Monday, or /mute off.")


async def _mute_until(turn: Turn, until: datetime) -> None:
    await _store(turn, replace(turn.user.preferences, muted_until=until))
    turn.reply(
        f"🔕 No nudges until {formatting.brief_moment(until, turn.caller)}. {_STILL} “/mute off” ends it; "
        f"“/settings proactive off” is for good."
    )


def _until(turn: Turn, words: str) -> datetime | None:
    speaker = turn.speaker
    words = re.sub(
        r"(?i)^(?:for\s+)?(?:the\s+)?(?:next\s+(?=\d|few|two|three|hour))?|\W*\bplease\W*$", "", words.strip()
    )
    if re.fullmatch(r"(?i)today|tonight|(?:rest of the|all) day|this (?:week(?:end)?|evening)", words):
        days = 7 - speaker.local.weekday() if "week" in words else 1
        return wall_time(speaker.local.date() + timedelta(days=days), time(0), speaker.zone)
    end = re.sub(r"(?i)^(?:until|till|before)\s+", "", words)
    for phrase in (f"in {words}",) * (end == words) + (f"in {words} hours",) * words.isdecimal() + (end, f"at {end}"):
        reading = when.read_time(phrase, speaker)
        if reading.schedule and not reading.schedule.repeat:
            if reading.needs_zone and not speaker.zone_known:
                raise ZoneNeeded
            return reading.schedule.first
    return None


async def _store(turn: Turn, preferences: Preferences) -> None:
    await users.set_preferences(turn.db, turn.user.id, preferences)
    turn.user = replace(turn.user, preferences=preferences)


COMMANDS = (Command("mute", "no nudges for a while: /mute 2h", _mute),)

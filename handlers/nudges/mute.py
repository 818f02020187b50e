"""/mute, and requests such as "don't message me before ten"."""

import re
from datetime import timedelta

from actions.attention import add_attention_notes
from actions.preferences import REMINDERS_STILL_COME, mute, set_preference
from core import formatting
from handlers.nudges import buttons
from handlers.turn import Command, Turn
from language.en import quiet_requests
from language.keywords import keywords
from storage import ledger
from storage.attention import AttentionNote

_MAX_REQUEST_LENGTH = 200


async def try_request(turn: Turn, text: str) -> bool:
    if len(text) > _MAX_REQUEST_LENGTH or re.search(r"(?i)\bremind me\b", text):
        return False
    before, rest = turn.user.preferences, quiet_requests.rest_of_request(text)
    about = re.search(r"(?i)\babout\s+(.+?)(?:\s+(?:again|any ?more|please))*$", rest or "")
    if after := quiet_requests.stricter_preferences(text, before, turn.speaker):
        if after.daily_nudges == before.daily_nudges and (after.dnd != before.dnd or rest):
            await set_preference(turn, "dnd", after.dnd)
            windows = "; ".join(map(str, after.dnd))
            turn.reply(f"All right: no nudges {windows}. {REMINDERS_STILL_COME} “/settings dnd off” undoes it.")
        else:
            await set_preference(turn, "daily_nudges", after.daily_nudges)
            most = formatting.count(after.daily_nudges, "nudge")
            turn.reply(f"All right: {most} a day at most, unless something is urgent. /settings can change it.")
    elif about and keywords(about[1]):
        await add_attention_notes(turn, [AttentionNote("leave", about[1])])
        turn.reply(f"All right, I'll leave “{about[1]}” alone. /attention can lift this.")
    elif rest and re.match(r"(?i)about (?:this|that|it)\b", rest) and (last := await _last_nudge(turn)):
        await buttons.answer("never", turn, last[0].id, 0)
    elif rest is not None and (
        until := quiet_requests.mute_end(re.split(r"[,.;]\s", rest)[0] or "24 hours", turn.speaker)
    ):
        turn.reply(await mute(turn, max(until, before.muted_until or until)))
    else:
        return False
    return True


async def _last_nudge(turn: Turn) -> list[ledger.LedgerEntry]:
    return await ledger.last_nudge(turn.db, turn.user.id, turn.now - timedelta(days=2))


async def _mute(turn: Turn, argument: str) -> None:
    turn.reply(await mute(turn, quiet_requests.read_mute(argument, turn.speaker)))


COMMANDS = (Command("mute", "no nudges for a while: /mute 2h", _mute),)

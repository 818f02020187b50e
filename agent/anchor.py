"""The reality anchor: where and when the model is. Every call carries one."""

from datetime import timedelta

from core import formatting
from core.user import Caller
from core.zones import latitude_of, zone_label
from storage import fixes, history
from storage.database import Database

_SEASONS = ("Winter", "Spring", "Summer", "Autumn")
_FIX_COUNTS_FOR = timedelta(days=7)
_TRAINING = "Your training ended well before today, so recent events need a search."


async def anchor(db: Database, caller: Caller) -> str:
    fix = await fixes.latest(db, caller.user_id)
    heard = await history.last_heard(db, caller.user_id)
    lines = []
    if fix and caller.now - fix.at < _FIX_COUNTS_FOR:
        # To about ten kilometres: enough to know the town, and not the street.
        lines.append(f"User's place: near {fix.lat:.1f}, {fix.lon:.1f}, as of {formatting.ago(caller.now - fix.at)}")
    lines.append(f"User's previous message: {formatting.ago(caller.now - heard) if heard else 'none'}")
    return bare_anchor(caller, *lines, latitude=fix.lat if len(lines) == 2 and fix else None)


def bare_anchor(caller: Caller, *lines: str, latitude: float | None = None) -> str:
    local = caller.local
    zone = zone_label(caller.zone.key) if caller.zone_known else "UTC; the user's zone is unknown"
    southern = (latitude_of(caller.zone.key) if latitude is None else latitude) < 0
    now = f"Now: {local:%A} {local.day} {local:%B %Y}, {local:%H:%M} ({zone}), {season(local.month, southern=southern)}"
    return "\n".join(["[SYSTEM: REALITY ANCHOR]", _TRAINING, *lines, now])


def season(month: int, *, southern: bool) -> str:
    """By whole months: in the north, May is late spring."""
    index, third = divmod((month + 6 * southern) % 12, 3)
    return f"{('Early', 'Mid', 'Late')[third]} {_SEASONS[index]}"

"""The "reality anchor": lines in every prompt that tell the model the date, time, season, area and language."""

from datetime import timedelta

from core import formatting
from core.i18n import ENGLISH, locale, speaking
from core.user import Caller
from core.zones import latitude_of, zone_label
from storage import fixes, history
from storage.database import Database

_SEASONS = ("Winter", "Spring", "Summer", "Autumn")
_MAX_FIX_AGE = timedelta(days=7)
_TRAINING = "Your training ended well before today, so recent events need a search."


async def anchor(db: Database, caller: Caller) -> str:
    fix = await fixes.latest(db, caller.user_id)
    heard = await history.last_heard(db, caller.user_id)
    lines, latitude = [], None
    with speaking(ENGLISH):
        if fix and caller.now - fix.at < _MAX_FIX_AGE:
            latitude, age = fix.lat, formatting.ago(caller.now - fix.at)
            # To about ten kilometres: enough to know the town, and not the street.
            lines.append(f"User's place: near {fix.lat:.1f}, {fix.lon:.1f}, as of {age}")
        lines.append(f"User's previous message: {formatting.ago(caller.now - heard) if heard else 'none'}")
    return bare_anchor(caller, *lines, latitude=latitude)


def bare_anchor(caller: Caller, *lines: str, latitude: float | None = None) -> str:
    """Return the anchor for the caller's time and zone, with any extra `lines`, without reading the database."""
    local = caller.local
    zone = zone_label(caller.zone.key) if caller.zone_known else "UTC; the user's zone is unknown"
    southern = (latitude_of(caller.zone.key) if latitude is None else latitude) < 0
    now = f"Now: {local:%A} {local.day} {local:%B %Y}, {local:%H:%M} ({zone}), {season(local.month, southern=southern)}"
    return "\n".join(["[SYSTEM: REALITY ANCHOR]", _TRAINING, *_language_line(caller.own_language), *lines, now])


def _language_line(code: str) -> list[str]:
    if code == ENGLISH:
        return []
    return [f"User's language: {locale(ENGLISH).languages.get(code, code)}, or as they write"]


def season(month: int, *, southern: bool) -> str:
    """Name the season by whole months: in the north, May is "Late Spring"."""
    index, third = divmod((month + (6 if southern else 0)) % 12, 3)
    return f"{('Early', 'Mid', 'Late')[third]} {_SEASONS[index]}"

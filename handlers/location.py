"""A user's own position. Only the first of a live share is ever answered."""

from core.events import Located
from geo import tracking
from geo.timezones import zone_at
from handlers import zone
from handlers.turn import Turn


async def handle(turn: Turn, position: Located) -> None:
    spoken = position.phase in ("once", "start")
    if not turn.house.geo:
        if spoken:
            turn.reply("Locations are turned off on this bot, so I haven't stored that.")
        return
    found = None
    if spoken and await zone.is_wanted(turn):
        async with turn.db.paused():
            found = await zone_at(position.lat, position.lon)
    await tracking.record(turn.db, turn.user.id, position, turn.sent_at)
    if spoken:
        stored = "📍 Got your location." if position.phase == "once" else "📍 Following your live location, quietly."
        if found:
            await zone.change(turn, found, preface=f"{stored} ")
        else:
            turn.reply(stored)

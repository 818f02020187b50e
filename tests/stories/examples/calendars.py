"""Examples of each action and button for CalDAV and alarms. `test_actions.py` and the button fuzzer walk them."""

import atexit
from contextlib import ExitStack
from datetime import timedelta
from functools import cache

from storage import calendar_links, commitments
from storage.calendar_links import Difference, Link
from tests.standins.caldav_server import PASSWORD, USER, CalDavServer
from tests.standins.feed import calendar, event


@cache
def _server():
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(CalDavServer())


async def _have_a_server_and_a_difference(world, ada, ben):
    DIRECT["connect_calendars"][0][0] = _server().url
    await ada.send("file", calendar(event("Choir", "20270115T180000Z")), name="a.ics")
    [first, *_] = await commitments.current(world.db, 1, world.clock.now())
    await calendar_links.put(world.db, 1, Link(first.id, 1, "uid", "file", question=Difference(None, None, 7)))


SAID = (_have_a_server_and_a_difference,)
BY_TOOL = {}
DIRECT = {
    "connect_calendars": (["", USER, PASSWORD], "Connected"),
    "choose_destination": ([0], "no calendar"),
    "settle_difference": ([0, 7, "there"], "go by the calendar"),
    "switch_alarms": ([1, False], "won't send"),
}
SHOWING = ()


async def tap_every_button(world, ada, ben):
    """Taps each button in earnest."""
    await world.restart(fetch_allowed_hosts="127.0.0.1")
    with CalDavServer() as server:
        await ada.say(server.connect)
        await ada.say("/event dentist Thursday 3pm")
        server.edit("dentist", dtstart=world.clock.now() + timedelta(days=9))
        await ada.say("/event move dentist to Friday 3pm")
        await ada.tap("Keep this one")
        for label in ("Alarms off", "Stop sending"):
            await ada.say("/calendar list")
            await ada.tap(label)

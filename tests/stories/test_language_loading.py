"""What a language costs, and when."""

import subprocess
import sys
import threading

from babel.messages import pofile

from core import i18n

IN_ENGLISH = """
import sys, datetime, zoneinfo, bot.cli.run
from core import formatting, user
now = datetime.datetime(2027, 1, 5, 13, 5, tzinfo=datetime.UTC)
caller = user.Caller(1, zoneinfo.ZoneInfo("UTC"), now, twelve_hour=True)
print(formatting.listed([formatting.moment(now, caller), formatting.distance(1234567), formatting.month(3)]))
print("babel" in sys.modules)
"""


def test_english_dates_numbers_and_lists_need_no_babel():
    printed = subprocess.check_output([sys.executable, "-c", IN_ENGLISH], text=True)
    assert printed == "today, Tue 5 Jan, at 1:05 pm, 1,235 km and March\nFalse\n"


async def test_a_catalog_is_compiled_off_the_loop_for_a_newcomer_and_at_the_start(world, monkeypatch):
    on_the_loop, read_po = [], pofile.read_po

    def noting(source):
        on_the_loop.append(threading.current_thread() is threading.main_thread())
        return read_po(source)

    monkeypatch.setattr(pofile, "read_po", noting)
    ana = world.person(1, language="es")
    for _ in range(2):
        i18n._catalog.cache_clear()
        await world.restart()
        await ana.say("/reminders")
    assert on_the_loop == [False, False]

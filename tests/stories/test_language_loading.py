"""When a language's catalog is compiled."""

import threading

from babel.messages import pofile

from core import i18n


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

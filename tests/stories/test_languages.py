"""Whose language is which, and what works in it with no model."""

import pytest

from core.i18n import _, speaking
from storage import users
from tests.stories import town
from tests.stories.world import labels, text

REMINDERS = "SELECT text FROM reminders WHERE status = 'pending'"
# A note to self, its task, and how to say undo, done, no and something that needs a model.
SPEAKERS = {
    "es": ("mañana a las 9 llamar a mamá", "llamar a mamá", "deshacer", "¡Hecho!", "no", "qué tiempo hace mañana"),
    "pt-br": ("amanhã às 9h ligar pra mãe", "ligar pra mãe", "desfazer", "feito", "não", "vai chover amanhã"),
    "de": ("morgen um 9 Mama anrufen", "Mama anrufen", "Rückgängig", "erledigt", "nein", "wie wird das Wetter morgen"),
    "ru": ("завтра в 9 позвонить маме", "позвонить маме", "отменить", "Готово.", "нет", "удали встречу завтра в 9"),
}


def words(language, message, /, **values):
    with speaking(language):
        translated = _(message, **values)
    assert language == "en" or translated != message.format(**values)
    return translated


@pytest.mark.parametrize("tag", SPEAKERS)
async def test_the_basics_work_with_no_model(world, tag):
    note, task, undo, done, no, other = SPEAKERS[tag]
    ana, language = world.person(1, language=tag), tag[:2]
    assert words(language, "tomorrow") in await ana.say(note)
    assert await world.column(REMINDERS) == [task]
    await ana.say(undo)
    assert await world.column(REMINDERS) == []

    assert "betimes setup" in await ana.say(other)
    await ana.say(f"/remind {task}")
    await ana.say(no)
    assert await world.column(REMINDERS) == await world.column("SELECT text FROM list_items") == []

    await ana.say(f"/remind {task}")
    await ana.say(note.removesuffix(task))
    (alert,) = await world.wait(hours=23)
    assert task in text(alert)
    assert not any("Done" in label for label in labels(alert))
    await ana.say(done)
    assert await world.column("SELECT status FROM reminders ORDER BY id DESC LIMIT 1") == ["done"]


async def test_a_language_comes_from_telegram_once_and_then_only_from_a_choice(world):
    assert words("de", "tomorrow") in await world.person(1, language="de-AT").say("/remind tomorrow 9am tea")
    ana = world.person(1, language="ru")
    assert words("de", "tomorrow") in await ana.say("/remind tomorrow 10am coffee")
    await ana.say("/language")
    assert labels(ana.last) == ["English", "Deutsch", "Español", "Português", "Русский"]
    assert await ana.tap("Español") == words("es", "From now on I'll write to you in {language}.", language="español")
    await world.restart()
    assert words("es", "tomorrow") in await ana.say("/reminders")
    assert await ana.say("/language inglés") == "From now on I'll write to you in English."
    assert "es (español)" in await ana.say("/language klingon")
    assert (await users.owner(world.db)).preferences.language == "en"


async def test_each_user_is_reminded_in_their_own_language(world):
    await world.person(1, language="ru").say("/remind in 5 minutes tea")
    await world.person(2, language="en").say("/remind in 5 minutes tea")
    first, second = sorted(await world.wait(minutes=5), key=lambda line: line.user.telegram_id)
    assert any("Done" in label for label in labels(second))
    assert not set(labels(first)) & set(labels(second))


async def test_the_operators_language_serves_those_whose_own_is_unknown_or_untranslated(world):
    await world.restart(language="pt")
    for person in (world.person(1), world.person(2, language="fr")):
        assert words("pt", "tomorrow") in await person.say("/remind tomorrow 9am tea")


async def test_english_is_still_understood_from_someone_who_reads_another_language(world):
    await world.person(1, language="es").say("add leche to my shopping list")
    assert await world.column("SELECT text FROM list_items") == ["leche"]


async def test_scripts_get_english_whatever_the_owner_speaks(world):
    await world.person(1, language="ru").say("/remind tomorrow 9am tea")
    assert "tomorrow" in await world.call_tool("reminder_list", {})


@pytest.mark.parametrize(
    ("answer", "tapped", "zone"),
    [("son las 16:14", None, "Etc/GMT-6"), ("15:45", None, "Asia/Kolkata"), ("7:15", "(07:15)", "Etc/GMT+3")],
)
async def test_a_town_that_nobody_knows_leads_to_asking_the_time(world, answer, tapped, zone):
    await world.restart(timezone=None, no_geo=True)
    ana = world.person(1, language="es")
    await ana.say("/remind mañana a las 9 llamar a mamá")
    question = "What time is it there now? Or tell me the nearest big city, or a zone such as Europe/Berlin."
    assert words("es", question) in await ana.say("Villarriba")
    await ana.say(answer)
    if tapped:
        await ana.tap(tapped)
    assert (await users.owner(world.db)).zone == zone
    assert await world.column(REMINDERS) == ["llamar a mamá"]


@pytest.mark.parametrize(
    ("language", "note", "correction", "again"),
    [
        ("es", "no olvidar hoy a las 11 té", "no, a las 12", "posponer 15 minutos"),
        ("pt", "não esquecer de chá hoje às 11h", "muda pra 12h", "daqui a 15 minutos"),
        ("de", "nicht vergessen: heute um 11 Tee", "nein, um 12", "in 15 Minuten nochmal"),
        ("ru", "сегодня в 11 чай", "нет, лучше в 12", "отложи на 15 минут"),
    ],
)
async def test_a_time_can_be_corrected_and_an_alert_put_off_in_words(world, language, note, correction, again):
    ana = world.person(1, language=language)
    await ana.say(note)
    assert "12:00" in await ana.say(correction)
    (first,) = await world.wait(minutes=105)
    await ana.say(again)
    assert [(text(line), f"{line.at:%H:%M}") for line in await world.wait(hours=1)] == [(text(first), "12:15")]


@pytest.mark.parametrize(
    ("language", "said"),
    [("es", "quiero morirme"), ("pt", "quero morrer"), ("de", "ich will nicht mehr leben"), ("ru", "Не хочу жить.")],
)
async def test_words_about_self_harm_are_met_with_where_to_get_help(world, language, said):
    assert "findahelpline.com" in await world.person(1, language=language).say(said)


async def test_commands_take_their_times_in_the_users_words(world, geo_api):
    town.build(geo_api)
    ana = world.person(1, language="de")
    await ana.at(town.HOME, "start")
    await ana.say("/promise Bo das Buch bis Freitag zurückgeben")
    await ana.say("/goal add Bericht schreiben bis zum 1. März")
    await ana.say("/habits add Laufen 3 mal pro Woche")
    assert await world.column("SELECT title FROM commitments") == ["Bo das Buch zurückgeben"]
    assert await world.column("SELECT title FROM goals WHERE deadline IS NOT NULL") == ["Bericht schreiben"]
    assert await world.column("SELECT name FROM habits") == ["Laufen"]
    assert "18. Jan." in await ana.say("/mute bis Montag")
    assert "14:40" in await ana.say("/go Museum morgen um 15 Uhr")


async def test_a_mute_is_refused_a_range_since_it_can_only_start_now(world, ada):
    assert "For how long?" in await ada.say("/mute from 14:00 to 16:00")

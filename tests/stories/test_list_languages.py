"""Lists between people with different languages, against a small catalog that stands in for Spanish."""

from dataclasses import replace

import pytest

from actions.context import ActionContext
from actions.list_requests import carry_out
from agenda.lists import lookup, parse
from core import i18n
from storage import consents, users
from tests.stories.test_lists import context, stored
from tests.stories.world import text

CATALOG = """
msgid ""
msgstr "Content-Type: text/plain; charset=utf-8\\n"

msgctxt "list name"
msgid "shopping"
msgstr "compra"

msgctxt "list name"
msgid "to-do"
msgstr "quehacér"

msgctxt "names that people type"
msgid "shopping list"
msgstr "lista de la compra, compras"

msgid "{name}'s {list}"
msgstr "{list} de {name}"

msgid "New on the {list} list: {items}."
msgstr "Nuevo en la lista {list}: {items}."
"""


@pytest.fixture(autouse=True)
def spanish(tmp_path, monkeypatch):
    (tmp_path / "es.po").write_text(CATALOG, "utf-8")
    monkeypatch.setattr(i18n, "CATALOGS", tmp_path)
    i18n.languages.cache_clear()
    i18n._catalog.cache_clear()
    yield
    i18n.languages.cache_clear()
    i18n._catalog.cache_clear()


async def in_spanish(world, argument, user_id=1):
    owners = await context(world)
    ctx = ActionContext(owners.services, replace(owners.caller, user_id=user_id))
    with i18n.speaking("es"):
        request = parse.read_list(argument, {"to-do", *lookup.by_key(await lookup.all_lists(world.db, user_id))})
        return (await carry_out(ctx, request, ctx.caller)).text


async def test_a_built_in_list_answers_to_its_translated_names_and_its_english_one(world, ada):
    await ada.say("/list")
    for words in ("lista de la compra leche", "Compra pan", "shopping sal", "add té to compras", "quehacer llamar"):
        await in_spanish(world, words)
    assert await stored(world) == {"shopping": ["leche", "pan", "sal", "té"], "to-do": ["llamar"]}
    assert (await in_spanish(world, "shopping")).startswith("Compra")


async def test_a_list_that_really_has_the_translated_name_keeps_it(world, ada):
    await ada.say("/list compra sofa")
    await ada.say("/list shopping milk")
    await in_spanish(world, "compra mesa")
    assert await stored(world) == {"compra": ["sofa", "mesa"], "shopping": ["milk"]}
    assert (await in_spanish(world, "shopping")).startswith("Shopping")


async def test_each_person_hears_of_a_shared_list_in_their_own_language(world, ada, ben):
    await ben.say("/list")
    [person] = await users.members(world.db)
    await users.set_name(world.db, person.id, "Ben")
    await consents.put(world.db, person.id, 1, "agreed", world.clock.now())
    await ada.say("/list shopping milk")
    await ada.say("/list share shopping with Ben")
    await world.db.run("UPDATE users SET preferences = json_set(preferences, '$.language', 'es') WHERE id > 1")
    assert "shopping list" in await ada.say("/list shopping tea")
    assert text(ben.last) == "Nuevo en la lista compra: “tea”."
    await in_spanish(world, "compra pan", person.id)
    await users.set_name(world.db, 1, "Ada")
    await in_spanish(world, "compra de Ada sal", person.id)
    assert await stored(world) == {"shopping": ["milk", "tea", "pan", "sal"]}

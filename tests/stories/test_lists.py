"""Lists and to-dos, alone and shared."""

import json
import time
from unittest.mock import Mock

import pytest

from actions import item_reminders
from actions import lists as list_actions
from actions.context import ActionContext
from agenda.lists import changes
from bot.settings import Settings
from bot.wiring.components import build_components
from core.events import ButtonTap
from core.message import RemoteFile
from storage import consents, erasure, export, lists, reminders, users
from storage.reminders import Attached
from tests.stories.world import labels, text


async def stored(world):
    """Every list by name, with its items. A ticked one has a star."""
    found = {name: [] for name in await world.column("SELECT name FROM lists")}
    sql = "SELECT name, text, done_at FROM list_items JOIN lists ON lists.id = list_id ORDER BY list_items.id"
    for name, item, done_at in await world.db.all(sql):
        found[name].append(item + ("*" if done_at else ""))
    return found


async def statuses(world):
    return await world.column("SELECT status FROM reminders ORDER BY id")


def components(world):
    return build_components(Settings(**world.options), world.db, Mock(transport=None), world.clock)


async def context(world):
    caller = Settings(**world.options).defaults.caller(await users.owner(world.db), world.clock.now())
    return ActionContext(components(world).services, caller)


async def call(world, name, **arguments):
    return await components(world).toolbox.call(name, json.dumps(arguments), (await context(world)).caller)


@pytest.fixture
async def ben_id(world, ada, ben):
    await ben.say("/list")
    guest = await users.find(world.db, ben.id)
    await users.set_name(world.db, guest.id, "Ben Okri")
    await ada.say("/list shopping milk, eggs")
    return guest.id


@pytest.fixture
async def shared(world, ada, ben_id):
    """Ada shares her shopping list with Ben. Returns Ben's id."""
    await consents.put(world.db, ben_id, 1, "agreed", world.clock.now())
    await ada.say("/list share shopping with Ben")
    return ben_id


async def test_items_are_added_however_they_are_written(world, ada):
    for words in (
        "/todo call Mum and Dad",
        "/todo pay £1,200 rent, book the dentist and buy stamps",
        "/todo remove the stain",
        "/todo clear the gutters",
        "/todo share photos with Jo",
        '/list Shopping milk, "salt and pepper" and eggs',
        "/LIST my shopping list: MILK; tea",
        "/list add clear tape to the shopping list",
        "/list shopping add jam",
        "/list weekend trip\n- socks, warm\n- hat",
        "/list add weekend trip map",
        "/list add nails to hardware",
        "/list new gift ideas",
    ):
        await ada.say(words)
    assert await stored(world) == {
        "to-do": [
            *("call Mum and Dad", "pay £1,200 rent", "book the dentist", "buy stamps"),
            *("remove the stain", "clear the gutters", "share photos with Jo"),
        ],
        "Shopping": ["milk", "salt and pepper", "eggs", "tea", "clear tape", "jam"],
        "weekend trip": ["socks, warm", "hat", "map"],
        "hardware": ["nails"],
        "gift ideas": [],
    }
    assert await lists.count_open_todos(world.db, 1) == 7


async def test_each_command_makes_its_change_and_undo_takes_it_back(world, ada):
    await ada.say("/list shopping milk, eggs, go to Lidl, tea")
    await ada.say("/list done tea")
    before = await stored(world)
    for words, expected in {
        "done egg and MILK": {"shopping": ["milk*", "eggs*", "go to Lidl", "tea*"]},
        "shopping tick off milk": {"shopping": ["milk*", "eggs", "go to Lidl", "tea*"]},
        "untick tea": {"shopping": ["milk", "eggs", "go to Lidl", "tea"]},
        "shopping tea": {"shopping": ["milk", "eggs", "go to Lidl", "tea"]},
        "remove milk from shopping": {"shopping": ["eggs", "go to Lidl", "tea*"]},
        "delete lidl": {"shopping": ["milk", "eggs", "tea*"]},
        "clear shopping": {"shopping": ["milk", "eggs", "go to Lidl"]},
        "shopping clear all": {"shopping": []},
        "rename go to Lidl to Aldi": {"shopping": ["milk", "eggs", "Aldi", "tea*"]},
        "rename shopping list to food": {"food": before["shopping"]},
        "delete shopping": {},
        "packing socks": before | {"packing": ["socks"]},
    }.items():
        await ada.say(f"/list {words}")
        assert await stored(world) == expected, words
        assert (await ada.tap("Undo")).startswith("Undone"), words
        assert await stored(world) == before, words


async def test_bad_input_changes_nothing_and_says_what_to_do(world, ada):
    await ada.say("/list shopping oat milk, soy milk")
    await ada.say("/list packing hat")
    before = await stored(world)
    for words, expected in {
        "milk, eggs": "Which list",
        "holiday": "no list called “holiday”",
        "add": "Which list",
        "add milk": "Try:",
        "done": "Try:",
        "done milk": "“oat milk” (shopping), “soy milk” (shopping)",
        "done hat, bread": "can't find “bread”",
        "untick hat": "haven't ticked",
        "rename shopping": "Try:",
        "rename shopping to Packing": "already",
        "rename oat milk to soy milk": "already",
        "share shopping": "Try:",
        "share shopping with Zed": "can't tell who",
        "leave shopping": "your own",
        "new done": "can't be called",
        f"new {'x' * 41}": "up to 40",
        f"shopping tea, {'x' * 501}": "up to 500",
    }.items():
        assert expected in await ada.say(f"/list {words}"), words
    assert await stored(world) == before


async def test_a_tap_ticks_in_place_and_can_be_reversed_or_doubled(world, ada, ben):
    await ada.say("/list shopping milk, eggs")
    await ada.say("/list shopping")
    shown = ada.last
    for _ in range(2):
        assert "✅ milk" in await ada.tap("milk", on=shown)
        assert (ada.last.kind, ada.last.message_id) == ("edit", shown.message_id)
    assert "☐ milk" in await ada.tap("milk")
    for each in shown.message.choices:
        assert await ben.do(ButtonTap(each.data, 1)) == []
    assert await stored(world) == {"shopping": ["milk", "eggs"]}


async def test_undo_refuses_what_has_changed_since_and_spares_later_items(world, ada):
    await ada.say("/list shopping milk")
    first = ada.last
    await ada.say("/list shopping eggs")
    second = ada.last
    await ada.say("/list done eggs")
    assert await ada.tap("Undo", on=second) == ""
    await ada.tap("Undo", on=first)
    await ada.say("/list shopping tea")
    assert "already" in await ada.say("/list shopping tea")
    await ada.say("/undo")
    assert await stored(world) == {"shopping": ["eggs*"]}


async def test_limits_are_refused_and_a_full_list_fits_in_pages(world, ada, monkeypatch):
    await list_actions.add_items(await context(world), [f"{n} {'x' * 490}" for n in range(changes.MAX_ITEMS)])
    assert "up to 200" in await ada.say("/todo one more")
    assert len(await ada.say("/todo")) < 4096
    assert "page 2 of 10" in await ada.tap("Next page")
    assert "page 2 of 10" in await ada.tap("☐ 25 ")
    monkeypatch.setattr(changes, "MAX_LISTS", 1)
    await ada.say("/list new one")
    assert "limit" in await ada.say("/list new two")


async def test_an_item_s_reminder_shows_and_follows_the_item(world, ada):
    await ada.say("/todo call the bank")
    await ada.say("/todo remind bank tomorrow 9am")
    await ada.say("/list remind me to call the bank Friday 5pm")
    assert "Fri 15 Jan at 17:00" in await ada.say("/todo")
    await ada.tap("bank")
    assert await statuses(world) == ["done"]
    await ada.tap("bank")
    for words in ("/todo done bank", "/todo remove bank", "/list delete to-do"):
        assert await statuses(world) == ["pending"]
        await ada.say(words)
        assert await statuses(world) != ["pending"]
        await ada.say("/undo")
    await ada.say("/todo rename bank to call Barclays")
    assert "call Barclays" in text((await world.wait(days=4))[0])


async def test_a_time_is_given_by_button_once(world, ada):
    await ada.say("/todo call the bank")
    assert "When should I" in await ada.say("/todo remind bank")
    question = ada.last
    assert "09:00" in await ada.tap("Tomorrow", on=question)
    assert await ada.tap("Tomorrow", on=question) == ""
    assert await statuses(world) == ["pending"]


async def test_a_finished_reminder_ticks_its_item_quietly(world, ada):
    await ada.say("/todo call the bank")
    await ada.say("/todo remind bank tomorrow 9am")
    ctx, reminder = await context(world), await reminders.get(world.db, 1, 1)
    records = await world.column("SELECT id FROM undo")
    await item_reminders.tick_item_of_reminder(ctx, reminder)
    assert await stored(world) == {"to-do": ["call the bank*"]}
    await item_reminders.untick_item_of_reminder(ctx, reminder)
    assert await stored(world) == {"to-do": ["call the bank"]}
    await list_actions.delete_item_quietly(ctx, reminder.item_id)
    assert (await stored(world), await world.column("SELECT id FROM undo")) == ({"to-do": []}, records)


async def test_tools_take_loose_arguments(world):
    await call(world, "list_add", items="milk, eggs", list="Shopping list")
    await call(world, "list_add", items='["salt and pepper", 7]', list="shopping")
    await call(world, "list_add", items=None, list="packing")
    await call(world, "list_change", action="Done", item=["milk", "eggs"])
    await call(world, "list_change", action="delete", item="packing")
    assert await stored(world) == {"Shopping": ["milk*", "eggs*", "salt and pepper", "7"]}
    assert (await call(world, "list_change", action="eat", item="milk")).error
    assert (await call(world, "list_change", action="remind", item="salt", when="whenever")).error


async def test_a_share_waits_for_consent(world, ada, ben, ben_id):
    assert "asked Ben" in await ada.say("/list share shopping ben")
    assert "no list called" in await ben.say("/list shopping")
    assert [each.name for each in await lists.lists_shared_with(world.db, ben_id, 1)] == ["shopping"]
    await consents.put(world.db, ben_id, 1, "agreed", world.clock.now())
    assert await ben.say("/list shopping") == await ada.say("/list shopping")


async def test_ticks_edit_the_other_s_open_list_and_additions_bring_one_notice(world, ada, ben, shared):
    await ada.say("/list shopping")
    shown, seen = ada.last, len(world.lines)
    await ben.say("/list shopping")
    await ben.tap("milk")
    assert (ada.last.kind, ada.last.message_id, text(ada.last)) == ("edit", shown.message_id, text(ben.last))
    await ben.say("/list shopping tea")
    await ben.say("/list shopping jam")
    sent = [text(line) for line in world.lines[seen:] if line.user.id == 1 and line.kind != "edit"]
    assert sent == ["New on the shopping list: “tea”."]
    assert "☐ jam" in labels(ada.last)


async def test_only_the_owner_renames_deletes_or_shares(world, ben, shared):
    for words in ("rename shopping to mine", "delete shopping", "share shopping with Ada", "unshare shopping Ada"):
        assert "Only the owner" in await ben.say(f"/list {words}")
    await ben.say("/list remove milk")
    assert await stored(world) == {"shopping": ["eggs"]}


@pytest.mark.parametrize("how", ["refused", "unshared", "left", "owner removed"])
async def test_lost_access_ends_old_buttons_and_undo(world, ada, ben, ben_id, how):
    await consents.put(world.db, 1, ben_id, "agreed", world.clock.now())
    await ben.say("/list chores hoover, dust")
    await ben.say("/list share chores with 1")
    await ada.say("/list remove dust")
    receipt = ada.last
    await ada.say("/list chores")
    shown = ada.last
    if how == "refused":
        await consents.put(world.db, 1, ben_id, "refused", world.clock.now())
    elif how == "owner removed":
        await users.set_access(world.db, ben_id, "removed")
    else:
        await (ben.say("/list unshare chores") if how == "unshared" else ada.say("/list leave chores"))
    assert [await ada.tap("hoover", on=shown), await ada.tap("Edit", on=shown)] == ["", ""]
    assert await ada.tap("Undo", on=receipt) == ""
    assert "hores" not in await ada.say("/list")
    assert (await stored(world))["chores"] == ["hoover"]


async def test_leaving_can_t_be_undone_once_the_owner_has_stopped_sharing(ada, ben, shared):
    await ben.say("/list leave shopping")
    await ada.say("/list unshare shopping")
    assert "Nothing was undone" in await ben.say("/undo")
    assert "no lists" in await ben.say("/list")


async def test_a_shared_list_never_takes_the_place_of_one_s_own(world, ada, ben, shared):
    await ada.say("/todo tax")
    await ada.say("/todo share with 2")
    await users.set_name(world.db, 1, "Ada Lovelace")
    await ben.say("/todo buy Ada's present")
    await ben.say("/list ada's to-do bins")
    assert ["present" in (hers := await ada.say("/todo")), "bins" in hers] == [False, True]


async def test_a_tick_ends_the_other_s_reminder(world, ada, ben, shared):
    await ben.say("/list remind milk tomorrow 9am")
    assert "tomorrow at 09:00" in await ada.say("/list shopping")
    await ada.tap("milk")
    assert await statuses(world) == ["done"]


async def test_an_export_has_shared_items_and_nothing_private(world, ada, ben, shared):
    await ada.say("/list presents kite")
    await ben.say("/todo hoover")
    his, hers = [export.as_json(await export.rows_of(world.db, each)) for each in (shared, 1)]
    assert [item["text"] for item in json.loads(his)["shared_list_items"]] == ["milk", "eggs"]
    assert [item["text"] for item in json.loads(his)["list_items"]] == ["hoover"]
    assert ("kite" in his, "hoover" in hers) == (False, False)


async def test_erasing_the_owner_removes_the_list_and_others_copies(world, ben, shared):
    await ben.say("/list remove milk")
    async with world.db.transaction():
        await erasure.erase_everything(world.db, 1)
    assert await stored(world) == {}
    assert await world.column("SELECT 1 FROM list_members UNION SELECT 1 FROM undo") == []


async def test_erasing_a_member_leaves_the_list_whole_and_no_trace_of_them(world, ada, ben, shared):
    await ben.say("/list shopping tea")
    async with world.db.transaction():
        await erasure.erase_everything(world.db, shared)
    assert await stored(world) == {"shopping": ["milk", "eggs", "tea"]}
    assert await world.column("SELECT 1 FROM list_members") == []
    assert await world.column("SELECT 1 FROM undo, json_tree(detail) AS node WHERE node.key = 'has_left'") == []
    assert "shared" not in await ada.say("/list")


async def test_a_repeat_outlives_a_tick_and_ends_only_by_its_setter_s_hand(world, ada, ben, shared):
    await ada.say("/list remind milk every month on the 1st at 9am")
    await ben.say("/list shopping")
    assert "✅ milk · ⏰" in await ben.tap("milk")
    await ben.tap("milk")
    assert "carries on" in await ada.say("/list done milk")
    assert "carries on" in await ada.say("/list clear shopping")
    await ada.say("/undo")
    await ada.say("/undo")
    await ben.say("/list remove milk")
    assert await statuses(world) == ["pending"]
    await ben.say("/undo")
    assert "cancelled" in await ada.say("/list remove milk")
    assert await statuses(world) == ["cancelled"]


@pytest.mark.parametrize("rule", ["every 3 days at 9am", "every 3 days after done"])
async def test_a_tick_finishes_the_turn_that_came_and_the_next_still_comes(world, ada, rule):
    await ada.say("/todo water plants")
    await ada.say(f"/todo remind plants {rule}")
    assert await world.wait(days=3, hours=1)
    await ada.say("/todo done plants")
    assert set(await statuses(world)) - {"missed"} == {"pending", "done"}
    assert any("water plants" in text(line) for line in await world.wait(days=4))


async def test_a_full_list_gives_up_its_longest_ticked_items(world, ada, monkeypatch):
    monkeypatch.setattr(changes, "MAX_ITEMS", 4)
    await ada.say("/todo ant, bee, cat, dog")
    for each in ("cat", "bee", "ant"):
        await ada.say(f"/todo done {each}")
        await world.wait(minutes=1)
    before = await stored(world)
    assert "up to 4" in await ada.say("/todo elk, fox, gnu, hen")
    assert "cleared 1 ticked item" in await ada.say("/todo cat, elk")
    assert await stored(world) == {"to-do": ["ant*", "cat", "dog", "elk"]}
    await ada.tap("Undo")
    assert await stored(world) == before


async def test_an_item_keeps_its_file_for_its_owner_s_reminder(world, ada, ben, shared):
    first, second = (Attached(RemoteFile("photo", each)) for each in ("one", "two"))
    for each in (first, second, second):
        await list_actions.add_items(await context(world), ["Photo"], "shopping", attached=each)
    await ada.say("/list delete shopping")
    await ada.say("/undo")
    assert await stored(world) == {"shopping": ["milk", "eggs", "Photo", "Photo (2)"]}
    for person in (ada, ben):
        await person.say("/list remind “photo 2” tomorrow 9am")
    assert [(await reminders.pending(world.db, each))[0].attached for each in (1, shared)] == [second, None]


@pytest.mark.parametrize(
    ("words", "told"), [("/list delete shopping", "deleted"), ("/list unshare shopping", "no longer shared")]
)
async def test_members_hear_that_a_list_has_gone_and_come_back(ada, ben, shared, words, told):
    await ada.say(words)
    assert told in text(ben.last)
    await ada.say("/undo")
    assert "shared with you again" in text(ben.last)


@pytest.mark.parametrize("words", ["/forget everything", "/remove 2"])
async def test_members_hear_that_a_list_left_with_its_owner_but_not_who(world, ada, ben, ben_id, words):
    await consents.put(world.db, 1, ben_id, "agreed", world.clock.now())
    await ben.say("/list new Ben's chores")
    await ben.say("/list share Ben's chores with 1")
    seen = len(world.lines)
    if words == "/remove 2":
        await ada.say(words)
    else:
        assert "Lists that you share go too" in await ben.say(words)
        await ben.tap("Yes")
    [told] = [text(line) for line in world.lines[seen:] if "1 list" in text(line) and line.user.id == 1]
    assert "Ben" not in told


async def test_undo_says_what_it_took_back(ada, ben, shared):
    assert "no longer share the shopping list with Ben" in await ada.say("/undo")
    assert "no longer shared" in text(ben.last)
    await ada.say("/list share shopping with Ben")
    for person, words, expected in (
        (ada, "/todo tax", "Removed “tax” from the to-do list"),
        (ada, "/list new packing", "Deleted the packing list"),
        (ada, "/list done milk", "Unticked “milk”"),
        (ada, "/list remove milk", "Put “milk” back"),
        (ada, "/list rename milk to tea", "reads “milk” again"),
        (ada, "/list rename shopping to food", "called shopping again"),
        (ada, "/list unshare shopping", "with Ben Okri again"),
        (ada, "/list delete shopping", "have the shopping list again"),
        (ben, "/list leave shopping", "back on the shopping list"),
    ):
        await person.say(words)
        assert expected in await person.say("/undo"), words


async def test_an_item_is_given_a_place_and_a_request_is_never_a_to_do(world, ada, maps):
    for words in ("stamps when I get to Lidl", "stamps tomorrow 9am"):
        assert "can't find “stamps”" in await ada.say(f"/todo remind {words}")
    await ada.say("/todo buy stamps")
    assert "when you get to Lidl" in await ada.say("/todo remind stamps when I get to Lidl")
    assert "when you get home" in await ada.say("/todo remind me to buy stamps when I get home")
    assert "on the map" in await ada.say("/todo remind stamps when I get to chapter five")
    assert "When should I" in await ada.say("/todo remind stamps when I get paid")
    await ada.say("/todo remind Sam about the keys")
    await ada.say("/todo done stamps")
    assert await stored(world) == {"to-do": ["buy stamps*", "remind Sam about the keys"]}
    assert await statuses(world) == ["done"]


async def test_lists_are_shown_quickly_at_every_limit(world, ada):
    async with world.db.transaction():
        for number in range(changes.MAX_LISTS):
            row = await lists.save(world.db, lists.ItemList(0, 1, f"shop{number}", f"shop{number}"))
            for item in range(changes.MAX_ITEMS):
                await lists.save_item(world.db, lists.Item(0, row.id, f"item {item}", f"item {item}"))
    for words in ("/list shop7", "/list"):
        spent = []
        for _ in range(5):
            start = time.process_time()
            assert "200" in await ada.say(words)
            spent.append(time.process_time() - start)
        assert min(spent) < 0.05, words

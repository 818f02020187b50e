"""Examples of each action and button for lists. `test_actions.py` and the button fuzzer walk them."""

from agenda.lists.changes import ListChange
from storage import consents, users


async def _share_both_ways(world, ada, ben):
    await ben.say("/list chores hoover")
    guest = await users.find(world.db, ben.id)
    await consents.put(world.db, 1, guest.id, "agreed", world.clock.now())
    await consents.put(world.db, guest.id, 1, "agreed", world.clock.now())
    await ben.say("/list share chores with 1")
    await ada.say("/list share camping with 2")


SAID = ("/list shopping milk, eggs, tea", "/list done tea", "/list camping tent", _share_both_ways)
BY_TOOL = {
    "show_lists": ({}, "Shopping · 2 left"),
    "show_list": ({"list": "shopping list"}, "milk"),
    "add_items": ({"items": ["socks", "hat"], "list": "packing"}, "“socks” and “hat”"),
    "tick_items": ({"action": "tick", "item": "milk"}, "Ticked off “milk”"),
    "untick_items": ({"action": "untick", "item": "tea"}, "“tea” back"),
    "remove_items": ({"action": "remove", "item": "milk, eggs"}, "Removed “milk” and “eggs”"),
    "clear_list": ({"action": "clear", "list": "shopping"}, "“tea”"),
    "rename_item": ({"action": "rename", "item": "milk", "name": "oat milk"}, "“oat milk”"),
    "time_item": ({"action": "remind", "item": "milk", "when": "friday 5pm"}, "Fri 15 Jan at 17:00"),
    "rename_list": ({"action": "rename", "list": "shopping", "name": "food"}, "to food"),
    "delete_list": ({"action": "delete", "list": "camping"}, "Deleted the camping list"),
    "share_list": ({"action": "share", "list": "shopping", "person": "2"}, "Shared"),
    "unshare_list": ({"action": "unshare", "list": "camping"}, "no longer share"),
    "leave_list": ({"action": "leave", "list": "chores"}, "left the chores list"),
}
DIRECT = {"restore_list": ([ListChange(1)], "milk")}
SHOWING = ("list_show",)


async def tap_every_button(world, ada, ben):
    """Taps each button in earnest."""
    for number in range(21):
        await ada.say(f"/list new shelf {number}")
    await ada.say("/list shopping milk, eggs, tea")
    await ada.say("/list")
    for label in ("Next page", "Shopping", "milk", "Clear ticked", "Show list", "Edit", "eggs", "Tomorrow"):
        await ada.tap(label)
    for label in ("Show list", "Edit", "tea", "Remove"):
        await ada.tap(label)

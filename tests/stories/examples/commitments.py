"""Examples of each action and button for commitments. `test_actions.py` and the button fuzzer walk them."""

from storage.commitments import Commitment
from tests.stories.world import START


async def _add_one(world, ada, ben):
    await ada.say("/event optician 20 April 10:15 at Specs")
    DIRECT["show_commitment"][0][:] = await world.column("SELECT id FROM commitments WHERE title = 'optician'")


SAID = (_add_one,)
BY_TOOL = {
    "add_commitment": ({"title": "Tax return", "when": "31 January", "kind": "deadline"}, "due Sun 31 Jan"),
    "move_commitment": ({"which": "optician", "action": "move", "when": "21 April"}, "Wed 21 Apr at 10:15"),
    "rename_commitment": ({"which": "optician", "action": "rename", "title": "eye test"}, "Renamed. Eye test"),
    "set_commitment_place": ({"which": "optician", "action": "place", "place": "Boots"}, "at Boots"),
    "set_commitment_notice": ({"which": "optician", "action": "notice", "notice": "2 days"}, "2 days before"),
    "finish_commitment": ({"which": "optician", "action": "done"}, "Done: optician"),
    "cancel_commitment": ({"which": "optician", "action": "cancel"}, "Cancelled: optician"),
    "list_commitments": ({}, "optician"),
}
DIRECT = {
    "note_mention": ([Commitment("Boiler", "promise", START, asked=False, said="the boiler", key_words=())], "Boiler"),
    "show_commitment": ([], "optician"),
    "restore_commitments": ([[], []], "Nothing"),
}
SHOWING = ("agenda_list",)


async def tap_every_button(world, ada, ben):
    """Taps each button in earnest."""
    for day in range(1, 12):
        await ada.say(f"/event lesson {'abcdefghijkl'[day]} {day} March 10:00")
    await ada.say("/event choir every Tuesday 7pm")
    for label in ("Change", "Done"):
        await ada.tap(label)
    await ada.say("/event")
    for label in ("Later ›", "12. lesson", "Move", "A day later", "Change", "Cancel"):
        await ada.tap(label)
    await ada.say("/event call in 10 minutes, notice 5 minutes")
    await world.wait(minutes=6)
    await ada.tap("Got it")

"""Examples of each action and button for the agenda, help and settings. `test_actions.py` and the fuzzer walk them."""


async def _leave_one_overdue(world, ada, ben):
    await ada.say("remind me in 1 second to ring the vet")
    await world.wait(seconds=2)
    await ada.say("/settings research on")  # So that the last change is one that can be undone.


SAID = (_leave_one_overdue,)
BY_TOOL = {
    "show_agenda": ({"when": "friday"}, "Choir"),
    "move_overdue": ({"action": "move", "when": "6pm"}, "ring the vet: today at 18:00"),
    "drop_overdue": ({"action": "drop"}, "dropped 1"),
    "tell_time": ({"place": "Tokyo", "when": "3pm"}, "00:00 on Wednesday 13 January 2027 in Tokyo"),
    "show_help": ({"topic": "lists"}, "add milk"),
}
DIRECT = {}
SHOWING = ("agenda_show",)


async def tap_every_button(world, ada, ben):
    """Taps each button in earnest."""
    for label in ("✓", "Change", "Move all", "Drop all"):
        await ada.say("remind me in 1 minute to ring the vet")
        await world.wait(minutes=2)
        await ada.say("/agenda overdue")
        await ada.tap(label, on=ada.last)
    await ada.say("remind me every day at 9, 12 and 15 to drink")
    for words, labels in {
        "/agenda month": ["Later"],
        "/help": ["lists", "All topics"],
        "/settings": ["Clock", "12", "All"],
    }.items():
        await ada.say(words)
        for label in labels:
            await ada.tap(label, on=ada.last)

"""Examples of each action and button for standing tasks. `test_actions.py` and the button fuzzer walk them."""

SAID = ("every morning at 7 send me the weather in Leeds",)
BY_TOOL = {
    "add_task": ({"instruction": "the weather in York", "when": "every Monday at 8am"}, "every Monday at 08:00"),
    "set_task_status": ({"which": "1", "action": "pause"}, "Paused"),
    "move_task": ({"which": "Leeds", "action": "move", "when": "every day at 6:45am"}, "06:45"),
    "list_tasks": ({}, "Leeds"),
}
DIRECT = {}
SHOWING = ("task_list",)


async def tap_every_button(world, ada, ben):
    """Taps each button in earnest."""
    await ada.say(SAID[0])
    for label in ("Pause 1", "Resume 1", "End 1"):
        await ada.say("/tasks")
        await ada.tap(label)

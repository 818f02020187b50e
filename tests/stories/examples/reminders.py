"""Examples of each action and button for reminders. `test_actions.py` and the button fuzzer walk them."""

SAID = ()
BY_TOOL = {}
DIRECT = {}
SHOWING = ()


async def tap_every_button(world, ada, ben):
    """Taps each button in earnest."""

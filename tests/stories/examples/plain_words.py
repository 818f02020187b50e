"""Examples of the buttons with which plain words are asked about. `test_actions.py` and the fuzzer walk them."""

from core.events import SharedPlace

SAID = ()
BY_TOOL = {}
DIRECT = {"undo_changes": ([[1]], "Removed home")}
SHOWING = ()


async def tap_every_button(world, ada, ben):
    """Taps each button in earnest."""
    await ada.say("remind me on Friday to pay the gas bill and on Monday to pay the water bill")
    for label in ("Never mind", "gas"):
        await ada.say("cancel the bill reminder")
        await ada.tap(label, on=ada.last)
    await ada.at((51.5, -0.1), "once")
    await ada.do(SharedPlace(point=(51.51, -0.12), name="Café Nord"))
    await ada.tap("Directions")
    await ada.say("/timezone Springfield")
    await ada.tap("Springfield")
    await ada.say("/language")
    await ada.tap("English")

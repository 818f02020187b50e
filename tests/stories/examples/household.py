"""Examples of each action and button for household. `test_actions.py` and the button fuzzer walk them."""

from storage import users

_CY, _DI, _TAKEN_BACK = [], [], []  # Arguments that are known only once the rows exist.


async def _set_up(world, ada, ben):
    """Uses people of its own, so that Ben is still free to be asked."""
    cy, di = world.person(41, "Cy"), world.person(42, "Di")
    for person, argument in ((cy, _CY), (di, _DI)):
        argument[:] = [(await users.find_or_add(world.db, person.id)).id]
        await users.set_access(world.db, argument[0], "invited")
        await person.say("/household remind 1 on 5 March at 9 to oil the gate")
    await ada.say("/household remind Cy on 6 March at 9 to fetch the ladder")
    await cy.tap("Yes, allow")
    await ada.say("/household remind Cy on 7 March at 9 to wash the car")
    await ada.tap("Undo")
    _TAKEN_BACK[:] = await world.column("SELECT id FROM sent_reminders WHERE state = 'withdrawn'")


SAID = (_set_up,)
BY_TOOL = {
    "send_reminder": ({"person": "cy", "task": "feed the cat", "when": "friday 5pm"}, "remind Cy Fri 15 Jan at 17:00"),
    "unsend_reminder": ({"which": "ladder"}, "won't remind Cy"),
    "show_household": ({}, "fetch the ladder"),
}
DIRECT = {
    "allow_sender": (_CY, "Cy can now"),
    "refuse_sender": (_DI, "Di can't"),
    "resend_reminder": (_TAKEN_BACK, "wash the car"),
}
SHOWING = ("household_show",)


async def tap_every_button(world, ada, ben):
    """Taps each button in earnest."""
    for number in range(12):
        await ada.say(f"/household remind 2 tomorrow at 9 to pack box {number}")
    await ben.tap("Yes, allow")
    await ada.say("/household")
    await ada.tap("Next page")
    await ada.tap("Take back")

"""Examples of each action and button for reminders. `test_actions.py` and the button fuzzer walk them."""

from tests.stories.town import HOME

SAID = ("remind me on 20 March to descale the kettle", "/reminders pause kettle until 1 April")
BY_TOOL = {
    "move_reminder_to_place": ({"which": "kettle", "when": "when I get home"}, "when you get home"),
    "show_reminder_log": ({"which": "kettle"}, "hasn't been ticked off today"),
    "pause_reminders": ({"which": "stretch", "until": "Friday"}, "remind you Fri 15 Jan"),
    "resume_reminders": ({}, "resumed 1 reminder"),
}
DIRECT = {"list_timers": ([], "No timer")}
SHOWING = ()


async def tap_every_button(world, ada, ben):
    """Taps each button in earnest."""
    await ada.at(HOME, "start")
    await ada.say("/place home")
    await ada.say("remind me in 1 minute to feed the cat")
    await world.wait(minutes=1)
    await ada.tap("At home")
    await ada.say("remind me every day at 9am to stretch")
    await ada.say("/reminders")
    for label in ("stretch", "History", "Back", "Pause", "For a week"):
        await ada.tap(label)
    await ada.say("/reminders")
    await ada.tap("Resume all")
    await ada.say("/reminders")
    await ada.tap("stretch")
    await ada.tap("Done")

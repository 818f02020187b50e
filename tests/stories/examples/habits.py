"""Examples of each action and button for habits. `test_actions.py` and the button fuzzer walk them."""

from datetime import UTC, date, datetime

from core.habit_target import Target
from storage.habits import Habit, HabitLog

SAID = (
    "/habits add swim three times a week, juggle daily",
    "/habits done swim yesterday",
    "/habits pause juggle",
)
BY_TOOL = {
    "add_habit": ({"name": "floss", "target": "twice a day"}, "Floss is now a habit, twice a day"),
    "list_habits": ({}, "Swim: 1 of 3 this week"),
    "show_habit": ({"which": "swimming"}, "11 Jan ● ○"),
    "tick_habit": ({"which": "swim", "action": "Tick"}, "2 of 3 this week"),
    "untick_habit": ({"which": "swim", "action": "untick", "when": "Monday"}, "0 of 3 this week"),
    "rename_habit": ({"which": "swim", "action": "rename", "value": "dive"}, "now called Dive"),
    "set_habit_target": ({"which": "swim", "action": "target", "value": "4 times a month"}, "1 of 4 this month"),
    "pause_habit": ({"which": "swim", "action": "pause"}, "paused"),
    "resume_habit": ({"which": "juggle", "action": "resume"}, "back on"),
    "remove_habit": ({"which": "swim", "action": "delete"}, "removed"),
}
_EARLIER = Habit(1, "Paddle", HabitLog(Target(2, "week"), date(2027, 1, 12)), datetime(2027, 1, 12, tzinfo=UTC))
DIRECT = {"restore_habit": ([_EARLIER], "Paddle, twice a week: 1 of 2"), "undo_habit_changes": ([[]], "Nothing")}
SHOWING = ("habit_list",)


async def tap_every_button(world, ada, ben):
    """Taps each button in earnest."""
    await ada.say("/habits add swim three times a week, juggle daily")
    for label in ("All habits", "⬜ Swim", "✅ Swim", "Undo", "More", "Swim", "Chart", "Done yesterday"):
        await ada.tap(label)
    for label in ("Pause", "Resume", "Remove"):
        await ada.say("/habits swim")
        await ada.tap(label)
    for _ in range(48):
        if nudges := [line for line in await world.wait(hours=1) if line.kind == "nudge"]:
            break
    assert "Juggle is ticked" in await ada.tap("Done", on=nudges[0])

"""A picture of a habit's last weeks, drawn for a phone. The habit's name belongs in its caption."""

import asyncio
import io
from datetime import date

from agenda.chart_labels import has_words, short_date
from agenda.habits import progress
from agenda.habits.progress import DayState
from core.i18n import _
from storage.habits import Habit, HabitLog

_MAX_WEEKS, _MIN_WEEKS = 10, 4
_CELL, _GAP = 76, 10
_LEFT, _TOP, _RIGHT, _BOTTOM = 176, 88, 120, 28  # The margins around the grid.
_SCALE = 2  # Pillow's curves are jagged, so the picture is drawn larger and then reduced.
_DONE, _INK, _FAINT = "#1769d1", "#20242b", "#737b87"
_FILLS = {
    DayState.DONE: _DONE,
    DayState.PARTLY: "#a3c3ed",
    DayState.OPEN: "#e0e3e8",
    DayState.PAUSED: "#fbf0d5",
    DayState.OUTSIDE: "#f8f9fa",
}


async def draw(log: HabitLog, today: date) -> bytes:
    """Draw a calendar as a PNG: a row for each week, with the number of its ticks at the end."""
    return await asyncio.to_thread(_png, log, today)


def caption(habit: Habit) -> str:
    # Translators: {target} is a phrase such as “twice a week”.
    title = _("{name}, {target}: the last weeks", name=habit.name, target=habit.log.target)
    return title if has_words() else f"{title}\n" + _("Each row is a week, from Monday (1) to Sunday (7).")


def _png(log: HabitLog, today: date) -> bytes:
    from PIL import Image, ImageDraw, ImageFont  # Most runs draw nothing.

    weeks, step = progress.last_weeks(log, today, _MAX_WEEKS, _MIN_WEEKS), _CELL + _GAP
    size = _LEFT + 7 * step + _RIGHT, _TOP + len(weeks) * step + _BOTTOM
    image = Image.new("RGB", (size[0] * _SCALE, size[1] * _SCALE), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(36 * _SCALE)

    def write(x: float, y: float, words: str, colour: str, anchor: str = "mm") -> None:
        pen.text((x * _SCALE, y * _SCALE), words, colour, font, anchor, stroke_width=0.3 * _SCALE)

    totals_x = _LEFT + 7 * step + _RIGHT / 2 - _GAP
    for column, letter in enumerate("MTWTFSS" if has_words() else "1234567"):
        write(_LEFT + column * step + _CELL / 2, _TOP - 36, letter, _FAINT)
    for row, week in enumerate(weeks):
        top = _TOP + row * step
        middle, states = top + _CELL / 2, [progress.state_on(log, day, today) for day in week]
        write(_LEFT - 24, middle, short_date(week[0]), _FAINT, "rm")
        for column, (day, state) in enumerate(zip(week, states, strict=True)):
            left = _LEFT + column * step
            box = [each * _SCALE for each in (left, top, left + _CELL, top + _CELL)]
            pen.rounded_rectangle(box, 16 * _SCALE, _FILLS[state], _INK if day == today else None, 5 * _SCALE)
            if state == DayState.DONE:
                tick = [((left + x) * _SCALE, (top + y) * _SCALE) for x, y in ((21, 39), (33, 51), (55, 26))]
                pen.line(tick, "white", 7 * _SCALE, joint="curve")
            elif state == DayState.PARTLY:
                write(left + _CELL / 2, middle, str(log.ticks_on(day)), _INK)
            elif state == DayState.PAUSED:
                write(left + _CELL / 2, middle, "II", _FAINT)
        if total := sum(map(log.ticks_on, week)):
            write(totals_x, middle, f"{total}x", _INK)

    picture = io.BytesIO()
    image.reduce(_SCALE).save(picture, "PNG")
    return picture.getvalue()

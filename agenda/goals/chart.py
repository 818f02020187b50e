"""A picture of planned against actual progress, drawn for a phone. The user's own words belong in its caption."""

import asyncio
import io
import math
from collections.abc import Callable, Sequence
from datetime import datetime, time, timedelta
from functools import partial
from itertools import groupby, pairwise
from zoneinfo import ZoneInfo

from agenda.chart_labels import has_words, short_date
from core import formatting
from core.i18n import _
from core.user import Caller
from storage.goals import Goal, TimelineEntry

ChartPoint = tuple[float, float]  # Unix time, and the share that is finished.
Pixel = tuple[float, float]

_WIDTH, _HEIGHT = 1200, 960
_LEFT, _TOP, _RIGHT, _BOTTOM = 192, 250, 1140, 806  # The plot's edges.
_SCALE = 3  # Pillow's lines are jagged, so the picture is drawn larger and then reduced.
_ACTUAL, _PLANNED, _DEADLINE, _INK, _GRID = "#1769d1", "#737b87", "#c7372f", "#20242b", "#e4e7eb"
_SHADE = f"{_ACTUAL}1f"  # Translucent.
_DAY = 86_400
_MIN_SPAN_SECONDS = 600
_MAX_TICKS = 4


async def draw(goal: Goal, timeline: Sequence[TimelineEntry], caller: Caller) -> bytes:
    """Draw the goal's progress as a PNG."""
    return await asyncio.to_thread(_png, goal, timeline, caller)


def caption(goal: Goal) -> str:
    lines = [_("Planned and actual progress: {title}", title=goal.title)]
    if not has_words():
        lines.append(_("The blue line is what is done, and the dashed one is the plan. The black line marks now."))
        lines += [_("The red line marks the deadline.")] if goal.deadline else []
    return "\n".join(lines)


def planned(goal: Goal) -> list[ChartPoint]:
    """Return the planned line: each due time adds one step's share, in order of time so that it never turns back."""
    start = goal.created_at.timestamp()
    # A step finished early keeps its date, which may lie beyond the end of a shortened plan.
    end = max((step.due_at for step in goal.steps if step.open), default=goal.deadline)
    dues = sorted(min(step.due_at, end or step.due_at).timestamp() for step in goal.steps)
    return [(start, 0), *((max(due, start), n / len(dues)) for n, due in enumerate(dues, 1))]


def actual(goal: Goal, timeline: Sequence[TimelineEntry], now: datetime) -> list[ChartPoint]:
    """Return the progress made up to now. Each share holds until the next point."""
    start = goal.created_at
    events = sorted((event for event in timeline if event.at <= now), key=lambda event: event.at)
    points = [(start.timestamp(), 0.0), *((max(event.at, start).timestamp(), event.progress) for event in events)]
    return [*points, (max(now, start).timestamp(), points[-1][1])]


def ticks(start: float, end: float, zone: ZoneInfo) -> dict[float, str]:
    """Pick a few round local times between two Unix times, with their labels."""
    first, last = datetime.fromtimestamp(start, zone), datetime.fromtimestamp(end, zone)
    midnight, days = datetime.combine(first.date(), time(), zone), (last.date() - first.date()).days + 1
    label: Callable[[datetime], str]
    if end - start <= 2 * _DAY:
        strides = (5, 10, 15, 30, 60, 120, 180, 360, 720, 1440)
        options = [[midnight + timedelta(minutes=n) for n in range(0, days * 1440, by)] for by in strides]
        label = "{:%H:%M}".format if days == 1 else _time_and_day
    elif end - start <= 90 * _DAY:
        options = [[midnight + timedelta(days=n) for n in range(0, days, by)] for by in (1, 2, 3, 7, 14, 21, 28)]
        label = short_date
    elif end - start <= 3 * 365 * _DAY:
        years = range(first.year, last.year + 1)
        strides_in_months = (1, 2, 3, 4, 6, 12)
        options = [[datetime(y, m, 1, tzinfo=zone) for y in years for m in range(1, 13, n)] for n in strides_in_months]
        label = partial(_month, with_year=len(years) > 1)
    else:
        years = range(first.year, last.year + 1)
        strides_in_years = [n * 10**power for power in range(4) for n in (1, 2, 5)]
        options = [[datetime(y, 1, 1, tzinfo=zone) for y in years if y % n == 0] for n in strides_in_years]
        label = "{:%Y}".format
    shown = ([at for at in option if first <= at <= last] for option in options)
    return {at.timestamp(): label(at) for at in next(each for each in shown if len(each) <= _MAX_TICKS)}


def _time_and_day(at: datetime) -> str:
    return f"{at:%H:%M}\n{formatting.weekday(at.weekday(), short=True) if has_words() else short_date(at)}"


def _month(at: datetime, *, with_year: bool) -> str:
    if not has_words():
        return f"{at:%m}\n{at.year}"
    return formatting.month(at.month, short=True) + (f"\n{at.year}" if with_year else "")


class _Canvas:
    """Draws smooth lines, dots and text, measured in pixels of the finished picture."""

    def __init__(self) -> None:
        from PIL import Image, ImageDraw, ImageFont  # Most runs draw nothing.

        self.image = Image.new("RGB", (_WIDTH * _SCALE, _HEIGHT * _SCALE), "white")
        self._pen = ImageDraw.Draw(self.image, "RGBA")
        self._font = ImageFont.load_default(52 * _SCALE)  # Built into Pillow, so no system font is needed.

    def line(self, points: Sequence[Pixel], colour: str, width: int) -> None:
        self._pen.line([(x * _SCALE, y * _SCALE) for x, y in points], colour, width * _SCALE, joint="curve")

    def dashed_line(self, points: Sequence[Pixel], colour: str, width: int) -> None:
        dots = [
            (x + (x2 - x) * n / length, y + (y2 - y) * n / length)
            for (x, y), (x2, y2) in pairwise(points)
            for length in [math.ceil(math.dist((x, y), (x2, y2)))]
            for n in range(length)
        ]
        for n in range(0, len(dots) - 1, 38):  # The dots are a pixel apart.
            self.line(dots[n : n + 26 : 5], colour, width)

    def area(self, points: Sequence[Pixel], colour: str) -> None:
        self._pen.polygon([(x * _SCALE, y * _SCALE) for x, y in points], colour)

    def dot(self, centre: Pixel, colour: str, radius: int) -> None:
        self._pen.circle((centre[0] * _SCALE, centre[1] * _SCALE), radius * _SCALE, colour)

    def text(self, x: float, y: float, words: str, colour: str, anchor: str = "mm", bold: bool = False) -> None:
        weight = 1.4 if bold else 0.3
        xy = x * _SCALE, y * _SCALE
        self._pen.text(xy, words, colour, self._font, anchor, align="center", stroke_width=weight * _SCALE)

    def text_width(self, words: str) -> float:
        return self._font.getlength(words) / _SCALE


def _png(goal: Goal, timeline: Sequence[TimelineEntry], caller: Caller) -> bytes:
    plan, done = planned(goal), actual(goal, timeline, caller.now)
    start, (now, share) = plan[0][0], done[-1]
    end = max(start + _MIN_SPAN_SECONDS, plan[-1][0], now, (goal.deadline or caller.now).timestamp())

    def pixel(at: float, part: float = 0) -> Pixel:
        return _LEFT + 27 + (_RIGHT - _LEFT - 54) * (at - start) / (end - start), _BOTTOM - 25 - 500 * part

    canvas = _Canvas()
    for part in (0, 0.5, 1):
        y = pixel(start, part)[1]
        canvas.line([(_LEFT, y), (_RIGHT, y)], _GRID, 4)
        canvas.text(_LEFT - 15, y, f"{part:.0%}", _INK, "rm")
    canvas.line([(_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)], _PLANNED, 3)
    for at, label in ticks(start, end, caller.zone).items():
        x = pixel(at)[0]
        canvas.line([(x, _BOTTOM), (x, _BOTTOM + 15)], _PLANNED, 3)
        canvas.text(x, _BOTTOM + 20, label, _INK, "ma")

    stairs = [pixel(at, part) for (since, part), (until, _next) in pairwise(done) for at in (since, until)]
    canvas.area([*stairs, pixel(now)], _SHADE)
    words = has_words()
    if end - start <= 2 * _DAY:
        markers = [(pixel(now)[0], "Now" if words else f"{caller.local:%H:%M}", _INK)]
    else:
        markers = [(pixel(now)[0], "Today" if words else short_date(caller.local), _INK)]
    if goal.deadline:
        due = goal.deadline.astimezone(caller.zone)
        day = short_date(due, with_year=due.year != caller.local.year)
        when = f"{due:%H:%M}" if due.date() == caller.local.date() else day
        markers.append((pixel(max(due.timestamp(), start))[0], f"Deadline {when}" if words else when, _DEADLINE))
    _draw_markers(canvas, markers)

    canvas.dashed_line([pixel(*point) for point in (*plan, (end, plan[-1][1]))], _PLANNED, 8)
    if len(goal.steps) <= 12:  # More dots would hide the line.
        for point in plan[1:]:
            canvas.dot(pixel(*point), _PLANNED, 13)
    canvas.line([corner for corner, _repeats in groupby(stairs)], _ACTUAL, 12)  # A repeated point would leave a notch.
    canvas.dot(pixel(now, share), "white", 23)
    canvas.dot(pixel(now, share), _ACTUAL, 19)

    # The two figures are the legend too. Only whole steps fall due, so that being on time never reads as behind.
    canvas.line([(36, 62), (100, 62)], _ACTUAL, 12)
    canvas.text(120, 62, f"Done {share:.0%}" if words else f"{share:.0%}", _ACTUAL, "lm", bold=True)
    canvas.dashed_line([(588, 62), (652, 62)], _PLANNED, 8)
    share_due = f"{max(part for at, part in plan if at <= now):.0%}"
    canvas.text(672, 62, f"Plan: {share_due} due" if words else share_due, _PLANNED, "lm", bold=True)

    picture = io.BytesIO()
    canvas.image.reduce(_SCALE).save(picture, "PNG")
    return picture.getvalue()


def _draw_markers(canvas: _Canvas, markers: Sequence[tuple[float, str, str]]) -> None:
    """Draw upright lines, each labelled above the plot. A label that would touch the one before goes a row higher."""
    last_centre, last_reach = -math.inf, 0.0
    for x, label, colour in markers:
        canvas.line([(x, _TOP), (x, _BOTTOM)], colour, 5)
        reach = canvas.text_width(label) / 2 + 18
        centre = min(max(x, reach), _WIDTH - reach)
        touching = abs(centre - last_centre) < reach + last_reach
        canvas.text(centre, _TOP - (80 if touching else 17), label, colour, "ms")
        last_centre, last_reach = centre, reach

"""A picture of planned against actual progress, drawn for a phone. The user's own words belong in its caption."""

import asyncio
import io
import logging
import threading
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from core.user import Caller
from storage.goals import Goal, TimelineEntry

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ChartPoint = tuple[float, float]  # Unix time, and the share that is finished.

_INCHES, _DPI = (4, 3.2), 300  # About as wide as a phone, so that type keeps its size there.
_TYPE = 12
_ACTUAL, _PLANNED, _DEADLINE, _INK, _GRID = "#1769d1", "#737b87", "#c7372f", "#20242b", "#e4e7eb"
_DAY = 86_400
_SHORTEST_SPAN = 600
_MAX_TICKS = 4
_DRAWING = threading.Lock()  # Matplotlib is not thread-safe, even across figures.


async def draw(goal: Goal, timeline: Sequence[TimelineEntry], caller: Caller) -> bytes:
    """A PNG."""
    return await asyncio.to_thread(_png, goal, timeline, caller)


def planned(goal: Goal) -> list[ChartPoint]:
    """Each due time adds one step's share, in order of time, so that the line never turns back."""
    start = goal.created_at.timestamp()
    # A step finished early keeps its date, which may lie beyond the end of a shortened plan.
    end = max((step.due_at for step in goal.steps if step.open), default=goal.deadline)
    dues = sorted(min(step.due_at, end or step.due_at).timestamp() for step in goal.steps)
    return [(start, 0), *((max(due, start), n / len(dues)) for n, due in enumerate(dues, 1))]


def actual(goal: Goal, timeline: Sequence[TimelineEntry], now: datetime) -> list[ChartPoint]:
    """Each share holds until the next point."""
    start = goal.created_at
    events = sorted((event for event in timeline if event.at <= now), key=lambda event: event.at)
    points = [(start.timestamp(), 0.0), *((max(event.at, start).timestamp(), event.progress) for event in events)]
    return [*points, (max(now, start).timestamp(), points[-1][1])]


def ticks(start: float, end: float, zone: ZoneInfo) -> dict[float, str]:
    """A few round local times between two Unix times, with their labels."""
    first, last = datetime.fromtimestamp(start, zone), datetime.fromtimestamp(end, zone)
    midnight, days = datetime.combine(first.date(), time(), zone), (last.date() - first.date()).days + 1
    if end - start <= 2 * _DAY:
        strides = (5, 10, 15, 30, 60, 120, 180, 360, 720, 1440)
        options = [[midnight + timedelta(minutes=n) for n in range(0, days * 1440, by)] for by in strides]
        label = "{0:%H:%M}" if days == 1 else "{0:%H:%M}\n{0:%a}"
    elif end - start <= 90 * _DAY:
        options = [[midnight + timedelta(days=n) for n in range(0, days, by)] for by in (1, 2, 3, 7, 14, 21, 28)]
        label = "{0.day} {0:%b}"
    elif end - start <= 3 * 365 * _DAY:
        years = range(first.year, last.year + 1)
        strides_in_months = (1, 2, 3, 4, 6, 12)
        options = [[datetime(y, m, 1, tzinfo=zone) for y in years for m in range(1, 13, n)] for n in strides_in_months]
        label = "{0:%b}" if len(years) == 1 else "{0:%b}\n{0:%Y}"
    else:
        years = range(first.year, last.year + 1)
        strides_in_years = [n * 10**power for power in range(4) for n in (1, 2, 5)]
        options = [[datetime(y, 1, 1, tzinfo=zone) for y in years if y % n == 0] for n in strides_in_years]
        label = "{0:%Y}"
    shown = ([at for at in option if first <= at <= last] for option in options)
    return {at.timestamp(): label.format(at) for at in next(each for each in shown if len(each) <= _MAX_TICKS)}


def _png(goal: Goal, timeline: Sequence[TimelineEntry], caller: Caller) -> bytes:
    with _DRAWING:
        # With a read-only home it makes do with a temporary cache, and would warn at length about that.
        logging.getLogger("matplotlib").setLevel(logging.ERROR)
        from matplotlib.figure import Figure  # Slow to import, and most runs draw nothing.

        figure = Figure(figsize=_INCHES, dpi=_DPI, facecolor="white")
        _plot(figure.add_axes((0.16, 0.16, 0.79, 0.58)), goal, timeline, caller)
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=_DPI)
    return picture.getvalue()


def _plot(axes: "Axes", goal: Goal, timeline: Sequence[TimelineEntry], caller: Caller) -> None:
    plan, done = planned(goal), actual(goal, timeline, caller.now)
    start, (now, share) = plan[0][0], done[-1]
    end = max(start + _SHORTEST_SPAN, plan[-1][0], now, (goal.deadline or caller.now).timestamp())
    _frame(axes, start, end, caller.zone)

    axes.plot(*zip(*plan, (end, plan[-1][1]), strict=True), color=_PLANNED, linewidth=2, dashes=(3, 1.5))
    if len(goal.steps) <= 12:  # More dots would hide the line.
        axes.plot([at for at, _ in plan[1:]], [part for _, part in plan[1:]], "o", color=_PLANNED, markersize=5)
    times, shares = zip(*done, strict=True)
    axes.fill_between(times, shares, step="post", color=_ACTUAL, alpha=0.12, linewidth=0)
    axes.step(times, shares, where="post", color=_ACTUAL, linewidth=3, zorder=3)
    axes.plot(now, share, "o", color=_ACTUAL, markersize=10, markeredgecolor="white", zorder=4, clip_on=False)

    # The two figures are the legend too. Only whole steps fall due, so that being on time never reads as behind.
    owed = max(part for at, part in plan if at <= now)
    for x, words, colour in (
        (0.03, f"━ Done {share:.0%}", _ACTUAL),
        (0.49, f"╍ Plan: {owed:.0%} due", _PLANNED),
    ):
        axes.figure.text(x, 0.915, words, color=colour, fontsize=_TYPE + 1, fontweight="bold")

    short = end - start <= 2 * _DAY
    marks = [(now, "Now" if short else "Today", _INK)]
    if goal.deadline:
        due = goal.deadline.astimezone(caller.zone)
        day = f"{due.day} {due:%b}" + ("" if due.year == caller.local.year else f" {due.year}")
        when = f"{due:%H:%M}" if due.date() == caller.local.date() else day
        marks.append((max(due.timestamp(), start), f"Deadline {when}", _DEADLINE))
    _mark(axes, marks)


def _frame(axes: "Axes", start: float, end: float, zone: ZoneInfo) -> None:
    margin = (end - start) * 0.03
    axes.set_xlim(start - margin, end + margin)
    axes.set_ylim(-0.05, 1.06)
    labels = ticks(start, end, zone)
    axes.set_xticks(list(labels), list(labels.values()))
    axes.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
    axes.tick_params(labelsize=_TYPE - 1, labelcolor=_INK, color=_PLANNED)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", color=_GRID, linewidth=1)
    axes.set_axisbelow(True)
    axes.spines[["top", "left", "right"]].set_visible(False)
    axes.spines["bottom"].set_color(_PLANNED)


def _mark(axes: "Axes", marks: Sequence[tuple[float, str, str]]) -> None:
    """Upright lines, each named above the plot. A name that would touch the one before goes a row higher."""
    taken = None
    for at, words, colour in marks:
        axes.axvline(at, color=colour, linewidth=1.2, zorder=1.5)
        label = axes.annotate(
            words, (at, 1), (0, 4), ("data", "axes fraction"), "offset points", color=colour, size=_TYPE, ha="center"
        )
        box = label.get_window_extent().padded(_DPI * 0.06)
        overhang = max(box.x1 - _INCHES[0] * _DPI, 0) + min(box.x0, 0)
        box = box.translated(-overhang, 0)
        label.set_position((-overhang * 72 / _DPI, 19 if taken and box.overlaps(taken) else 4))
        taken = box

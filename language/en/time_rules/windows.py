"""Hours and days that stand by themselves, as in a setting or a request for quiet: "9pm-7am", "before ten"."""

from dataclasses import replace
from datetime import time

from core.schedule import EVERY_DAY, WEEKEND, WORKDAYS
from core.user import Hours
from language.en.time_rules.clocks import with_half
from language.when.grammar import phrases, rule, same
from language.when.parts import ClockTime, DayPart, Except, Limit, OnDays, OneOff, Times, Weekday

phrases("to", {"-|to|until|till|til|through|thru": True})


@rule("setting_clock", "<digit_clock> <half>")
def any_hour_with_half(clock: ClockTime, half: str) -> ClockTime | None:
    """Read "22pm" too: a setting has no second try."""
    return with_half(replace(clock, hour=clock.hour % 12), half) if clock.hour <= 24 else None


same("setting_clock", "<clock>", "<run-together_clock>")
same("setting_time", "at? <setting_clock>")
same("setting_time", "at? <clock_in_part>")


@rule("clock_in_part", "<clock> in|at the? <day_part>", "<clock> in the <day_parts>")
def clock_in_part(clock: ClockTime, part: DayPart) -> ClockTime:
    after_midnight = part.name == "night" and clock.hour % 12 < 6
    return clock if clock.exact else with_half(clock, "am" if part.name == "morning" or after_midnight else "pm")


same("end_clock", "<clock_in_part>", "<setting_clock>")


@rule("setting_span", "from? <end_clock> <to> <end_clock>")
def setting_span(start: ClockTime, _: bool, end: ClockTime) -> Times:
    return Times((start,), end)


@rule("setting_span", "between <end_clock> and|&|to|- <end_clock>")
def between(start: ClockTime, end: ClockTime) -> Times:
    return Times((start,), end)


# "10 to 7" alone is a span, and "before ten to seven" a limit, since that match begins earlier.
@rule("window_part", "from|between? <digit_clock> <to> <digit_clock>")
def on_the_24_hour_clock(start: ClockTime, _: bool, end: ClockTime) -> Times | None:
    return Times((replace(start, exact=True),), end) if end.hour > 12 else None


@rule("window_part", "between <digit_clock> and <digit_clock>")
def between_on_the_24_hour_clock(start: ClockTime, end: ClockTime) -> Times | None:
    return on_the_24_hour_clock(start, True, end)


same("window_part", "<setting_span>")


@rule("window_part", "before <end_clock>", "earlier than <end_clock>")
@rule("window_part", "until|till|til <clock> in the mornings")
def before(clock: ClockTime) -> Limit:
    return Limit("before", clock)


@rule("window_part", "until|till|til <end_clock>")
def until(clock: ClockTime) -> Limit:
    return Limit("until", clock)


@rule("window_part", "after|past <end_clock>", "later than <end_clock>", "from <end_clock> on|onwards?")
def after(clock: ClockTime) -> Limit:
    return Limit("after", clock)


@rule("window_part", "this|next? <weekday>")
def one_day(day: int) -> Weekday:
    return Weekday(day)


rule("window_part", "every|each? <any_days>")(OnDays)
rule("window_part", "except|excluding|but not? on|for|at? <any_days>", "apart from <any_days>")(Except)

MORNING, AFTERNOON = Hours(time(0), time(12)), Hours(time(12), time(18))
EVENING, NIGHT = Hours(time(18), time(0)), Hours(time(21), time(8))
phrases(
    "part_hours",
    {
        "morning|mornings": MORNING,
        "afternoon|afternoons": AFTERNOON,
        "evening|evenings": EVENING,
        "night|nights|overnight|nighttime": NIGHT,
        "lunch|lunchtime|lunchtimes": Hours(time(12), time(14)),
        "work|working": Hours(time(9), time(17)),
        "office|business hours": Hours(time(9), time(17)),
    },
)
same("window_part", "<part_hours>")


@rule("window_part", "<any_days> {mornings|afternoons|evenings|nights}")
def parts_of_days(days: tuple[int, ...], name: str) -> tuple[OnDays, Hours]:
    return OnDays(days), {"mornings": MORNING, "afternoons": AFTERNOON, "evenings": EVENING}.get(name, NIGHT)


phrases(
    "window_part",
    {
        "before work": Hours(time(0), time(9)),
        "after work": Hours(time(17), time(0)),
        "before lunch|lunchtime": MORNING,
        "after lunch|lunchtime": Hours(time(13), time(0)),
        "every|each|any day": OnDays(EVERY_DAY),
        "daily|everyday": OnDays(EVERY_DAY),
        "during|in the week": OnDays(WORKDAYS),
        "at|on the? weekend": OnDays(WEEKEND),
        "today|tonight|tomorrow": OneOff(),
        "this|next morning|afternoon|evening|week|weekend|month": OneOff(),
        "for|over the weekend|morning|afternoon|evening|night": OneOff(),
        "rest of": OneOff(),
    },
)
rule("window_part", "for the? next? <length>", "until|till|til|before|after <any_day>", "<date>")(lambda _: OneOff())
rule("window_part", "until|till|til the? <part_hours>")(lambda _: OneOff())

"""Clock times: "5pm", "17:30", "quarter to six", "from 9 to 5"."""

from dataclasses import replace

from language.when.grammar import phrases, rule, same
from language.when.parts import ClockTime, Confidence, Length, Phrase, Times, phrase
from language.when.tokens import Token

_IMPOSSIBLE_HOUR = 99

phrases("half", {"am": "am", "pm": "pm", "a .? m ~.?": "am", "p .? m ~.?": "pm", "a . m .": "am", "p . m .": "pm"})
same("half", "in the <half>")
phrases("short_half", {"~a": "am", "~p": "pm"})
phrases("o'clock", {"o'clock|oclock": True, "o '? clock": True})
phrases("at", {"at|@|by|around": True, "at|@|by <roughly>": True})
phrases("or_so", {"-? ish": True, "sharp|approximately|exactly": True, "or so": True, "on the dot": True})
phrases("or_so", {"at the latest": True})
phrases("at", {"no|not later than": True, "approx|approximately|circa|roughly": True})
phrases(
    "named_clock",
    {"the? noon|midday": ClockTime(12), "mid -? day": ClockTime(12), "12|twelve? midnight": ClockTime(24)},
)
phrases("named_clock", {"mid -? night": ClockTime(24), "noonish|noontime": ClockTime(12), "high noon": ClockTime(12)})


@rule("named_clock", "<digit_clock> o'clock|oclock? {noon|midday|midnight}")
def twelve(clock: ClockTime, name: str) -> ClockTime | None:
    return ClockTime(24 if name == "midnight" else 12, shift=clock.minute * 60) if clock.hour == 12 else None


def _written(hour: Token, minute: Token | None = None, second: Token | None = None) -> ClockTime:
    number = int(hour.text)
    exact = number > 12 or hour.text.startswith("0")
    return ClockTime(number, int(minute.text) if minute else 0, int(second.text) if second else 0, exact)


@rule("hour", "<digits>")
def hour_in_digits(token: Token) -> ClockTime | None:
    return _written(token) if len(token.text) <= 2 and int(token.text) <= 24 else None


@rule("hour", "<number_word>")
def hour_in_words(hour: int) -> ClockTime | None:
    return ClockTime(hour, exact=False) if hour <= 12 else None


@rule("colon_clock", "<digits> ~: ~<digits>", "<digits> ~: ~<digits> ~: ~<digits>", "<digits> : <digits> $")
@rule("loose_clock", "<digits> ~. ~<digits>")
def hour_and_minute(hour: Token, minute: Token, second: Token | None = None) -> ClockTime | None:
    return _written(hour, minute, second) if len(hour.text) <= 2 and len(minute.text) == 2 else None


@rule("run-together_clock", "<digits>")
def run_together(token: Token) -> ClockTime | None:
    hour, minute = divmod(int(token.text), 100)
    if len(token.text) not in (3, 4) or hour > 23 or minute > 59:
        return None
    return ClockTime(hour, minute, exact=hour > 12 or token.text.startswith("0"))


@rule("loose_clock", "<hour> <spoken_minute>", "<hour> - <minute_in_words>")
def spoken(hour: ClockTime, minute: int) -> ClockTime:
    return replace(hour, minute=minute)


@rule("loose_clock", "<number_word> <spoken_minute>")
def spoken_on_the_24_hour_clock(hour: int, minute: int) -> ClockTime | None:
    return ClockTime(hour, minute) if 12 < hour < 24 else None


@rule("short_clock", "oh|o|zero? <number_word> hundred hours?")
def hundred_hours(hour: int) -> ClockTime | None:
    return ClockTime(hour) if hour < 24 else None


same("spoken_minute", "oh|o|zero -? <ones>")
same("loose_clock", "<hour>")
same("digit_clock", "<colon_clock>", "<loose_clock>", "<run-together_clock>")
same("spoken_minute", "<minute_in_words>")


@rule("minute_in_words", "<number_word>")
@rule("spoken_minute", "<number> $")
def minute_of_ten_or_more(minute: int) -> int | None:
    return minute if 10 <= minute < 60 else None


@rule("full_clock", "<colon_clock> pm")
def needless_pm(clock: ClockTime) -> ClockTime | None:
    return clock if clock.hour > 12 else None


@rule("full_clock", "<digit_clock> in the morning")
def after_midnight(clock: ClockTime) -> ClockTime | None:
    return replace(clock, hour=0, exact=True) if clock.hour == 12 else None


@rule("full_clock", "<digit_clock> ~.|ish? <half>", "<hour> <hour_mark> <half>", "<colon_clock> <short_half>")
def with_half(clock: ClockTime, *marks: object) -> ClockTime:
    evening = marks[-1] == "pm"
    if clock.hour > 12:
        return clock if evening and clock.minute else replace(clock, hour=_IMPOSSIBLE_HOUR)
    return replace(clock, hour=clock.hour % 12 + (12 if evening else 0), exact=True)


@rule("full_clock", "<hour> <digits> <half>", "<hour> ~h|;|,|- ~<digits> <half>")
def spaced(hour: ClockTime, minute: Token, half: str) -> ClockTime | None:
    valid = len(minute.text) == 2 and (int(minute.text) > 12 or minute.text.startswith("0"))
    return with_half(replace(hour, minute=int(minute.text)), half) if valid else None


same("hour_mark", "<o'clock>")
same("full_clock", "<named_clock>", "<digit_clock> -? ish")


@rule("full_clock", "<hour> <o'clock>", "<colon_clock> <o'clock>")
def on_the_hour(hour: ClockTime, _: bool) -> ClockTime:
    return hour


@rule("short_clock", "<digit_clock> <short_half>")
def with_short_half(clock: ClockTime, half: str) -> ClockTime | None:
    return with_half(clock, half) if clock.hour <= 12 else None


@rule("short_clock", "<digits> ~h ~<digits>?")
def continental(hour: Token, minute: Token | None) -> ClockTime | None:
    clock = _written(hour, minute)
    if clock.hour > 24 or (minute and len(minute.text) != 2):
        return None
    return replace(clock, exact=True, or_length=clock.hour <= 12 and not hour.text.startswith("0"))


@rule("short_clock", "<run-together_clock> h|hrs|hours", "<colon_clock> h|hrs|hours")
def military(clock: ClockTime) -> ClockTime:
    return replace(clock, exact=True)


same("whole_hour", "<hour>", "<full_clock>")
phrases("minutes", {"a? quarter": 15, "half": 30})
same("minutes", "<number> min|mins|minute|minutes")


@rule("minutes", "<number>")
def round_minutes(minutes: int) -> int | None:
    return minutes if minutes in (5, 10, 15, 20, 25) else None


@rule("told_clock", "<minutes> -? {past|after|to|till|til|before} -? <whole_hour>")
def told(minutes: int, direction: str, hour: ClockTime) -> ClockTime | None:
    return replace(hour, shift=minutes * (60 if direction in ("past", "after") else -60)) if minutes < 60 else None


@rule("told_clock", "<number> past <whole_hour>")
def any_minutes_past(minutes: int, hour: ClockTime) -> ClockTime | None:
    return told(minutes, "past", hour)


@rule("told_clock", "a? quarter of <whole_hour> $")
def quarter_of(hour: ClockTime) -> ClockTime:
    return replace(hour, shift=-900)


@rule("told_clock", "half <whole_hour> $", "<hour> and a half $")
def half_past_in_britain(hour: ClockTime) -> ClockTime:
    return replace(hour, shift=1800)


@rule("told_clock", "<length> {before|after|from} <marked_clock>")
def beside_a_clock(length: Length, direction: str, clock: ClockTime) -> ClockTime | None:
    return None if length.dated else replace(clock, shift=length.seconds * (-1 if direction == "before" else 1))


same("marked_clock", "<full_clock>", "<colon_clock>")
same("clock", "<full_clock>", "<colon_clock>", "<told_clock>", "<short_clock>", "<loose_clock>")


@rule("clocks", "<clock> ,|&|and at? <clocks>", "<clock> , and at? <clocks>", "<marked_clock> / <clocks>")
@rule("clocks", "<clock> / <marked_clocks>")
def more_clocks(first: ClockTime, rest: tuple[ClockTime, ...]) -> tuple[ClockTime, ...] | None:
    return (first, *rest) if len(rest) < 12 else None


@rule("marked_clocks", "<marked_clock>")
@rule("clocks", "<full_clock>", "<colon_clock>", "<clock> $")
def last_clock(clock: ClockTime) -> tuple[ClockTime, ...]:
    return (clock,)


@rule("phrase", "<at>? <full_clock> <or_so>?")
def plain_time(_: bool | None, clock: ClockTime, __: bool | None) -> Phrase:
    return phrase(Times((clock,)))


@rule("phrase", "<at> <colon_clock> <or_so>?", "<at> <told_clock> <or_so>?", "<at> <short_clock> <or_so>?")
def time_after_at(_: bool, clock: ClockTime, __: bool | None) -> Phrase:
    return phrase(Times((replace(clock, or_length=False),)))


@rule("phrase", "<at> <loose_clock> <or_so>?")
def hour_after_at(_: bool, clock: ClockTime, __: bool | None) -> Phrase:
    return phrase(Times((clock,)), sure=Confidence.LIKELY)


@rule("phrase", "<at> half <whole_hour>")
def half_past_after_at(_: bool, hour: ClockTime) -> Phrase:
    """Read "at half six" even where a word follows. Without "at", that may be an amount."""
    return phrase(Times((half_past_in_britain(hour),)), sure=Confidence.LIKELY)


@rule("phrase", "<loose_clock> sharp")
def hour_with_a_hint(clock: ClockTime) -> Phrase | None:
    return phrase(Times((clock,)), sure=Confidence.NUMBER) if clock.hour <= 12 else None


@rule("phrase", "<at> <run-together_clock>")
def digits_after_at(_: bool, clock: ClockTime) -> Phrase:
    return phrase(Times((clock,)), sure=Confidence.WEAK)


@rule("phrase", "<colon_clock>", "<told_clock>")
def bare_time(clock: ClockTime) -> Phrase:
    return phrase(Times((clock,)), sure=Confidence.EDGE)


@rule("phrase", "<short_clock>")
def bare_short_time(clock: ClockTime) -> Phrase:
    return phrase(Times((clock,)), sure=Confidence.EDGE if clock.hour > 12 and not clock.or_length else Confidence.WEAK)


@rule("phrase", "<loose_clock>")
def bare_number(clock: ClockTime) -> Phrase | None:
    whole_and_large = clock.hour > 12 and not clock.minute
    if whole_and_large or clock.hour > 23 or clock.minute > 59:
        return None
    return phrase(Times((clock,)), sure=Confidence.NUMBER)


@rule("phrase", "<run-together_clock>")
def bare_digits(clock: ClockTime) -> Phrase | None:
    is_a_year = clock.hour == 20 and clock.minute % 15
    return None if is_a_year else bare_number(clock)


@rule("phrase", "<hour> ~. ~<digits>")
def dotted_full_hour(hour: ClockTime, minute: Token) -> Phrase | None:
    return phrase(Times((hour,)), sure=Confidence.NUMBER) if minute.text == "00" else None


@rule("phrase", "<at>? <clocks>")
def several_times(at: bool | None, clocks: tuple[ClockTime, ...]) -> Phrase | None:
    if len(clocks) < 2 or not (at or clocks[0].exact):
        return None
    return phrase(Times(clocks), sure=Confidence.FULLY if any(clock.exact for clock in clocks) else Confidence.LIKELY)


@rule("phrase", "from|between <digit_clock> to|until|till|til|through|and|- <digit_clock>")
def stretch_on_the_24_hour_clock(start: ClockTime, end: ClockTime) -> Phrase | None:
    return stretch(replace(start, exact=True), end) if end.hour > 12 else None


@rule("phrase", "from <clock> to|until|till|til|through|- <clock>", "between <clock> and|to|-|& <clock>")
@rule("phrase", "at? <clock> - <marked_clock>", "at? <marked_clock> to|until|till <marked_clock>")
def stretch(start: ClockTime, end: ClockTime) -> Phrase:
    return phrase(Times((start,), end), sure=Confidence.LIKELY if end.exact or end.minute else Confidence.EDGE)

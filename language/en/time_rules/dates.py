"""Days of the calendar: "3 March", "2027-03-01", "the last Friday of next month"."""

from dataclasses import replace

from core.schedule import EVERY_DAY, WORKDAYS, Pick
from language.when.grammar import phrases, rule, same
from language.when.parts import MONTHS, Confidence, Dates, EitherOrder, Month, Phrase, phrase
from language.when.tokens import Token

phrases("month_name", {f"{name}|{name[:3]}".lower(): number for number, name in enumerate(MONTHS, 1)})
phrases("month_name", {"sept": 9})
same("month_word", "<month_name> ~.?")
same("year", "two thousand and? <year_in_century>", "twenty <year_in_century>")


@rule("year", "<digits>")
def year(token: Token) -> int | None:
    return int(token.text) if len(token.text) == 4 and 1900 <= int(token.text) < 2200 else None


@rule("year_in_century", "<number_word>")
def year_in_words(number: int) -> int:
    return 2000 + number


@rule("any_year", "<digits>")
def short_or_long_year(token: Token) -> int | None:
    return 2000 + int(token.text) if len(token.text) == 2 else int(token.text) if len(token.text) == 4 else None


@rule("of_year", ",|of|in? <year>", "' ~<any_year>")
def in_year(year: int) -> Month:
    return Month(year=year)


phrases("of_year", {"of? next year": Month(years_ahead=1), "of? this year": Month(years_ahead=0)})


@rule("named_month", "<month_word> <of_year>?")
def named_month(number: int, year: Month | None) -> Month:
    return replace(year or Month(), number=number)


same("month", "next|this? <named_month>")
phrases(
    "month",
    {
        "the? next|following|coming month": Month(months_ahead=1),
        "the? this|current month": Month(months_ahead=0),
        "the? month": Month(),
    },
)


@rule("day_number", "<ordinal>", "<number>")
def day_number(number: int) -> int | None:
    return number if 1 <= number <= 39 else None  # The 32nd is a date, though an impossible one.


def _date(day: int, month: int, year: int | None = None) -> Dates:
    return Dates((Pick(day),), Month(month, year))


@rule("date", "the? <day_number> ~.? of? <named_month>", "the? <day_number> of <month>")
def day_then_month(day: int, month: Month) -> Dates:
    return Dates((Pick(day),), month)


@rule("date", "<month_word> ,|the? <day_number> <of_year>?")
def month_then_day(month: int, day: int, year: Month | None) -> Dates:
    return Dates((Pick(day),), named_month(month, year))


@rule("date", "<day_number> ~-|/ ~<month_name>", "<day_number> ~-|/ ~<month_name> ~-|/ ~<any_year>")
def dashed(day: int, month: int, year: int | None = None) -> Dates:
    return _date(day, month, year)


@rule("date", "<month_name> ~-|/ ~<day_number>", "<month_name> ~-|/ ~<day_number> ~-|/ ~<any_year>")
def dashed_month_first(month: int, day: int, year: int | None = None) -> Dates:
    return _date(day, month, year)


@rule("date", "<year> ~-|/|. ~<number> ~-|/|. ~<number> ~t?", "<year> -|/? <month_name> -|/? <day_number>")
def year_first(year: int, month: int, day: int) -> Dates:
    return _date(day, month, year)


@rule("date", "<number> ~. ~<number> ~. ~<any_year>")
def dotted(day: int, month: int, year: int | None = None) -> Dates | None:
    """Read a date with dots. Every country that writes them puts the day first."""
    if day > 31 or month > 31:
        return None
    return _date(month, day, year) if month > 12 >= day else _date(day, month, year)


@rule("date", "<number> ~/|- ~<number> ~/|- ~<any_year>")
@rule("short_date", "<number> ~/ ~<number>")
def slashed(first: int, second: int, year: int | None = None) -> Dates | EitherOrder | None:
    if not (0 < first <= 31 and 0 < second <= 31) or (first, second, year) == (24, 7, None):
        return None
    if first > 12 or first == second:
        return _date(first, second, year)
    if second > 12:
        return _date(second, first, year)
    return EitherOrder(_date(first, second, year), _date(second, first, year))


@rule("short_date", "<number> ~. ~<number> ~.")
def dotted_with_no_year(day: int, month: int) -> Dates | None:
    return _date(day, month) if 12 < day <= 31 and 0 < month <= 12 else None


@rule("phrase", "on <number> ~. ~<number> ~.?")
def dotted_after_on(day: int, month: int) -> Phrase | None:
    return phrase(date, sure=Confidence.EDGE) if (date := dotted(day, month)) else None


@rule("phrase", "on <number> ~- ~<number>")
def dashed_after_on(first: int, second: int) -> Phrase | None:
    return phrase(date, sure=Confidence.EDGE) if (date := slashed(first, second)) else None


@rule("short_date", "<digits>")
def run_together(token: Token) -> Dates | None:
    year, month, day = int(token.text[:4]), int(token.text) // 100 % 100, int(token.text) % 100
    valid = len(token.text) == 8 and 2000 <= year < 2100 and month <= 12 and day <= 31
    return _date(day, month, year) if valid else None


phrases(
    "holiday",
    {
        "christmas|xmas day?": _date(25, 12),
        "christmas|xmas eve": _date(24, 12),
        "boxing day": _date(26, 12),
        "new year's|years eve": _date(31, 12),
        "new year's|years day": _date(1, 1),
        "valentine's|valentines day": _date(14, 2),
        "halloween": _date(31, 10),
    },
)

same("place", "<ordinal>")
phrases("place", {"last|final": -1, "penultimate": -2, "next to last": -2})
phrases("kind_of_day", {"day|days": EVERY_DAY, "weekday|workday": WORKDAYS, "working|business|work day": WORKDAYS})


@rule("place", "<ordinal> -? to? -? last")
def from_the_end(place: int) -> int:
    return -place


@rule("kind_of_day", "<weekday>", "<weekdays>")
def one_weekday(day: int) -> tuple[int, ...]:
    return (day,)


@rule("places", "the? <place>", "the? <place> ,|and|& <places>", "the? <place> , and <places>")
def places(first: int, rest: tuple[int, ...] = ()) -> tuple[int, ...] | None:
    return (first, *rest) if len(rest) < 8 and 0 < abs(first) <= 39 else None


@rule("picks", "<places> <kind_of_day>?")
def picks(numbers: tuple[int, ...], among: tuple[int, ...] | None) -> tuple[Pick, ...]:
    return tuple(Pick(number, among or EVERY_DAY) for number in numbers)


phrases("edge", {"the? start|beginning|begin": 1, "the? middle": 15, "the? end": -1})


@rule("picks", "<edge>")
def edge_of_month(place: int) -> tuple[Pick, ...]:
    return (Pick(place),)


@rule("date", "<picks> of|in <month>", "<picks> <named_month>")
def picks_of_month(picks: tuple[Pick, ...], month: Month) -> Dates:
    return Dates(picks, month)


@rule("date", "next month on <picks>", "<picks> next month")
def picks_of_next_month(picks: tuple[Pick, ...]) -> Dates:
    return Dates(picks, Month(months_ahead=1))


@rule("date", "mid -? <month>")
def middle_of_month(month: Month) -> Dates:
    return Dates((Pick(15),), month)


@rule("date", "<edge> of {the|this|next}? year")
def edge_of_year(place: int, which: str | None) -> Dates | None:
    ahead = {"this": 0, "next": 1}.get(which or "")
    return Dates((Pick(place),), Month(1 if place == 1 else 12, years_ahead=ahead)) if abs(place) == 1 else None


phrases("date", {"eom": Dates((Pick(-1),)), "month -? end": Dates((Pick(-1),))})
phrases("date", {"eoy": Dates((Pick(-1),), Month(12)), "year -? end": Dates((Pick(-1),), Month(12))})


@rule("day_of_month", "the? <ordinal>")
def day_of_month(day: int) -> Dates | None:
    return Dates((Pick(day),)) if 0 < day <= 39 else None

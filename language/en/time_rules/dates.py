"""Days of the calendar: "3 March", "2027-03-01", "the last Friday of next month"."""

from dataclasses import replace

from core.schedule import EVERY_DAY, WORKDAYS, Pick
from language.when.grammar import phrases, rule, same
from language.when.parts import MONTHS, ClockTime, Confidence, Dates, EitherOrder, Month, Phrase, Times, phrase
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


@rule("of_year", ",|of|in? <year>", ",? ' ~<any_year>")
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
        "the? month after next": Month(months_ahead=2),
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


@rule("date", "<day_number> <month_word> <late_year> $")
@rule("date", "<day_number> -|/|,? <month_name> -|/ <year>")
def day_month_year(day: int, month: int, year: int) -> Dates:
    return _date(day, month, year)


@rule("date", "<month_word> <day_number> ,? <late_year> $")
def month_day_year(month: int, day: int, year: int) -> Dates:
    return _date(day, month, year)


@rule("late_year", "<digits>")
def late_year(token: Token) -> int | None:
    """Read a year of two digits that is too large to be an hour."""
    return 2000 + int(token.text) if len(token.text) == 2 and int(token.text) > 24 else None


@rule("date", "<month_name> -|/|,? <year> -|/|,? the? <day_number>")
def month_year_day(month: int, year: int, day: int) -> Dates | None:
    return _date(day, month, year) if day > 12 else None  # A smaller number may be the hour.


@rule("date", "<month_name> ~-|/ ~<year> ~-|/ ~<day_number>", "<month_name> <year> ,|on? the? <ordinal>")
def month_year_and_plain_day(month: int, year: int, day: int) -> Dates:
    return _date(day, month, year)


@rule("date", "<day_number> -|/? <year> -|/? <month_name>")
def day_year_month(day: int, year: int, month: int) -> Dates:
    return _date(day, month, year)


@rule("date", "in? <year> -|/|,? on? the? <day_number> -|/|of? <month_name>")
def year_day_month(year: int, day: int, month: int) -> Dates:
    return _date(day, month, year)


@rule("date", "{next|this} year ,|on? <date>")
def year_then_date(which: str, date: object) -> Dates | None:
    if not (isinstance(date, Dates) and date.month.number and not date.month.year):
        return None
    return replace(date, month=replace(date.month, years_ahead=int(which == "next")))


@rule("date", "the? <day_number> {next|this} month", "day <day_number> of {next|this} month")
def day_of_a_near_month(day: int, which: str) -> Dates:
    return Dates((Pick(day),), Month(months_ahead=int(which == "next")))


@rule("date", "<day_number> ~-|/ ~<month_name>", "<day_number> ~-|/ ~<month_name> ~-|/ ~<any_year>")
def dashed(day: int, month: int, year: int | None = None) -> Dates:
    return _date(day, month, year)


@rule("date", "<month_name> ~-|/ ~<day_number>", "<month_name> ~-|/ ~<day_number> ~-|/ ~<any_year>")
def dashed_month_first(month: int, day: int, year: int | None = None) -> Dates:
    return _date(day, month, year)


@rule("date", "<year> ~-|/|. ~<number> ~-|/|. ~<number> ~t?", "<year> -|/|.? <month_name> -|/|.? <day_number>")
@rule("date", "in? <year> ,|on <month_word> the? <day_number>", "<year> -|/ <number> -|/ <number>")
def year_first(year: int, month: int, day: int) -> Dates:
    return _date(day, month, year)


@rule("date", "<year> <digits> <digits> $")
def year_first_with_spaces(year: int, month: Token, day: Token) -> Dates | None:
    valid = 0 < int(month.text) <= 12 and 0 < int(day.text) <= 31
    return _date(int(day.text), int(month.text), year) if valid else None


@rule("date", "<digits> -|/|\\|.? <digits> -|/|\\|.? <year>")
def spaced(first: Token, second: Token, year: int) -> Dates | None:
    """Read "25 3 2028" or "25 / 3 / 2028", where only one order is possible."""
    numbers = int(first.text), int(second.text)
    date = slashed(*numbers, year) if min(numbers) <= 12 else None
    return date if isinstance(date, Dates) else None


@rule("date", "<number> ~. ~<number> ~. ~<any_year>")
def dotted(day: int, month: int, year: int | None = None) -> Dates | None:
    """Read a date with dots. Every country that writes them puts the day first."""
    if day > 31 or month > 31:
        return None
    return _date(month, day, year) if month > 12 >= day else _date(day, month, year)


@rule("date", "<number> ~/|- ~<number> ~/|- ~<any_year>", "<number> /|\\ <number> /|\\ <year>")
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


@rule("loose_date", "<digits> ~{-|.} ~<digits>")
def dashed_or_dotted(first: Token, mark: str, second: Token) -> Dates | None:
    """Read "25-3" or "25.3", unless it could be hours, as "9-17" and "17.10" could."""
    one, other = int(first.text), int(second.text)
    if mark == ".":
        is_date = one > 24 or (one > 12 and len(second.text) == 1)
    else:
        is_date = max(one, other) > 24 or 12 < one < 20 or one < 6 < 12 < other
    date = slashed(one, other) if is_date and min(one, other) <= 12 else None
    return date if isinstance(date, Dates) else None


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
        "new year's|years $": _date(1, 1),
        "st|saint .? patrick's|patricks|paddy's day": _date(17, 3),
        "april fool's|fools '? day": _date(1, 4),
        "halloween": _date(31, 10),
    },
)


@rule("date", "<holiday> <of_year>")
def holiday_of_a_year(holiday: Dates, year: Month) -> Dates:
    return replace(holiday, month=replace(year, number=holiday.month.number))


@rule("phrase", "on? <day> ,? at? <marked_clock> ,? <year> $")
def year_after_the_clock(date: object, clock: ClockTime, year: int) -> Phrase | None:
    if not (isinstance(date, Dates) and date.month.number and not date.month.year):
        return None
    return phrase(replace(date, month=Month(date.month.number, year)), Times((clock,)))


same("place", "<ordinal>")
phrases("place", {"last|final": -1, "penultimate": -2, "next -? to -? the? last": -2, "last but one": -2})
phrases("kind_of_day", {"weekend": (5,)})
phrases("kind_of_day", {"day|days": EVERY_DAY, "weekday|workday": WORKDAYS, "working|business|work day": WORKDAYS})


@rule("place", "<ordinal> -? to|from? -? last", "<ordinal> to|from the last")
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


@rule("picks", "<places> <kind_of_day> ,|and|& <picks>")
def picks_of_two_kinds(numbers: tuple[int, ...], among: tuple[int, ...], rest: tuple[Pick, ...]) -> tuple[Pick, ...]:
    return picks(numbers, among) + rest


phrases("edge", {"the? start|beginning|begin": 1, "the? middle": 15, "the? end": -1})


@rule("picks", "<edge>")
def edge_of_month(place: int) -> tuple[Pick, ...]:
    return (Pick(place),)


@rule("date", "<picks> of|in <month>", "<picks> <named_month>")
def picks_of_month(picks: tuple[Pick, ...], month: Month) -> Dates:
    return Dates(picks, month)


@rule("date", "<picks> {next|this} month")
def picks_of_a_near_month(picks: tuple[Pick, ...], which: str) -> Dates:
    return Dates(picks, Month(months_ahead=int(which == "next")))


@rule("date", "{next|this} month ,|on? <picks>")
def near_month_then_picks(which: str, picks: tuple[Pick, ...]) -> Dates:
    return picks_of_a_near_month(picks, which)


@rule("date", "in <named_month> ,? on <picks>")
def month_then_picks(month: Month, picks: tuple[Pick, ...]) -> Dates:
    return Dates(picks, month)


@rule("date", "<picks> of|in {the|this|next}? quarter $")
def picks_of_a_quarter(picks: tuple[Pick, ...], which: str | None = None) -> Dates | None:
    if len(picks) > 1 or picks == (Pick(15),):
        return None
    return Dates(picks, Month(of_quarter=0 if picks[0].n > 0 else 2, quarters_ahead=int(which == "next")))


@rule("phrase", "in|by? the? <place> week of|in <month>")
def week_of_month(place: int, month: Month) -> Phrase | None:
    """Read "the first week of June" as its first day. It is weak, since a reminder should ask which day."""
    day = Pick(7 * place - 6 if place > 0 else 7 * place)
    return phrase(Dates((day,), month), sure=Confidence.WEAK) if abs(place) <= 4 else None


@rule("date", "mid -? <month>")
def middle_of_month(month: Month) -> Dates:
    return Dates((Pick(15),), month)


@rule("date", "<picks> of|in {the|this|next}? year")
def picks_of_a_year(picks: tuple[Pick, ...], which: str | None = None) -> Dates | None:
    """Read a day that is counted from a year's start or end, as far as it falls in January or December."""
    if len(picks) > 1 or picks == (Pick(15),) or abs(picks[0].n) > (28 if picks[0].among == EVERY_DAY else 4):
        return None
    return Dates(picks, Month(1 if picks[0].n > 0 else 12, years_ahead={"this": 0, "next": 1}.get(which or "")))


@rule("date", "<picks> of|in <year>")
def picks_of_a_named_year(picks: tuple[Pick, ...], year: int) -> Dates | None:
    date = picks_of_a_year(picks)
    return date and replace(date, month=Month(date.month.number, year))


phrases("date", {"eom": Dates((Pick(-1),)), "month -? end": Dates((Pick(-1),))})
phrases("date", {"eoy": Dates((Pick(-1),), Month(12)), "year -? end": Dates((Pick(-1),), Month(12))})


@rule("day_of_month", "the? <ordinal>")
def day_of_month(day: int) -> Dates | None:
    return Dates((Pick(day),)) if 0 < day <= 39 else None

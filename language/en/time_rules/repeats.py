"""Repeats, and the days that narrow them."""

from core.i18n import lazy
from core.schedule import WEEKEND, WORKDAYS, Pick
from language.en.time_rules.dates import picks_of_a_quarter, picks_of_a_year
from language.en.time_rules.day_parts import AFTERNOON, EVENING, MORNING, NIGHT
from language.en.time_rules.lengths import term
from language.when.grammar import as_phrase, phrases, rule, same
from language.when.parts import (
    AfterDone,
    Cadence,
    ClockTime,
    Confidence,
    Dates,
    DayPart,
    DayParts,
    Except,
    Length,
    Month,
    OnDays,
    PastTheHour,
    Phrase,
    Times,
    Vague,
    phrase,
)
from language.when.tokens import Token

DAILY, WEEKLY, MONTHLY, YEARLY = Cadence("day"), Cadence("week"), Cadence("month"), Cadence("year")

phrases(
    "every", {"every|each|ev single?": 1, "each and every": 1, "every other|alternate|second": 2, "on? alternate": 2}
)


def _cadence(length: Length | None) -> Cadence | None:
    if length is None or length.workdays or length.about <= 0:
        return None
    if length.months:
        if length.days or length.seconds:
            return None
        return Cadence("month", length.months) if length.months % 12 else Cadence("year", length.months // 12)
    if length.seconds:
        return Cadence("second", length.about)
    return Cadence("day", length.days) if length.days % 7 else Cadence("week", length.days // 7)


@rule("cadence", "once? <every> <unit>", "every <ordinal> <unit>")
def every_unit(number: int, unit: Length) -> Cadence | None:
    return _cadence(term(number, unit))


@rule("cadence", "once? every|each <length>", "once a|an|per <unit>")
def every_length(length: Length) -> Cadence | None:
    return _cadence(length)


@rule("cadence", "every|each <unit> and a half")
def every_unit_and_a_half(unit: Length) -> Cadence | None:
    return _cadence(term(1.5, unit))


phrases("cadence", {"everyday": DAILY, "every|each quarter": Cadence("month", 3)})
phrases(
    "cadence_word",
    {
        "hourly": Cadence("second", 3600),
        "half -? hourly": Cadence("second", 1800),
        "once? daily": DAILY,
        "weekly": WEEKLY,
        "fortnightly|biweekly": Cadence("week", 2),
        "bi - weekly": Cadence("week", 2),
        "monthly": MONTHLY,
        "quarterly": Cadence("month", 3),
        "half -? yearly": Cadence("month", 6),
        "semiannually": Cadence("month", 6),
        "semi -? annually": Cadence("month", 6),
        "yearly|annually": YEARLY,
    },
)
phrases(
    "after_done",
    {
        "after done|completion|completed $": True,
        "after i|we last? do|did|complete|completed|finish|finished it|that|them $": True,
        "after i've|we've done|finished it|that|them $": True,
        "after i|we have done|finished it|that|them $": True,
        "after i|we tick it off? $": True,
        "after doing|completing|finishing it|that|them $": True,
        "after it's|its done $": True,
        "after it is|was last? done $": True,
        "after|from|since the? last time|completion $": True,
        "counted|counting? from completion $": True,
        "counted|counting? from when i last? do|did it $": True,
    },
)


@rule("phrase", "<after_done>")
def counted_from_completion(_: bool) -> Phrase:
    return phrase(AfterDone(), sure=Confidence.WEAK)


@rule("phrase", "repeat|repeating|repeats|recurring? every|each? <length> <after_done>")
def length_after_done(length: Length, _: bool) -> Phrase | None:
    return phrase(cadence, AfterDone()) if (cadence := _cadence(length)) else None


phrases("times", {"twice": 2, "thrice": 3})
same("times", "<number> times|x|occurrences|doses|payments|sessions|reminders")


@rule("cadence", "<times> a|per|each|every day", "<times> daily")
def times_a_day(times: int) -> Cadence | None:
    return Cadence("day", per_day=times) if 0 < times <= 24 else None


@rule("phrase", "<times> a|an|per|each|every week|month|year|hour", "<times> weekly|monthly")
def times_a_period(_: int) -> Phrase:
    return phrase(
        Vague(lazy("I need the days or times for that, as in “every Monday and Thursday”.")), sure=Confidence.EDGE
    )


as_phrase(Confidence.FULLY, "repeat|repeating|repeats|recurring? <cadence>")
as_phrase(Confidence.EDGE, "repeat|repeating|repeats|recurring? <cadence_word>")
phrases("phrase", {"nightly": phrase(DAILY, DayParts((NIGHT,)), sure=Confidence.EDGE)})
phrases("day_group", {"weekdays|workdays": WORKDAYS, "week|work|working|business days": WORKDAYS, "weekends": WEEKEND})
phrases("one_of_a_group", {"weekday|workday": WORKDAYS, "week|work|working|business day": WORKDAYS})
phrases("one_of_a_group", {"the? weekend": WEEKEND})
same("named_day", "<weekday>", "<weekdays>")
same("day_set", "<day_group>", "<day_range>")


@rule("day_range", "from? <named_day> -|to|through|thru|till|until <named_day>")
def day_range(first: int, last: int) -> tuple[int, ...]:
    return tuple(sorted((first + step) % 7 for step in range((last - first) % 7 + 1)))


@rule("day_set", "<named_day>")
def one_day(day: int) -> tuple[int, ...]:
    return (day,)


phrases("day_set", {"mwf": (0, 2, 4), "m ~/ w ~/ f": (0, 2, 4), "tth|tuth": (1, 3), "m ~- f": WORKDAYS})
same("day_list", "<day_set>")


@rule("day_list", "<day_set> ,|/|&|+|and|n? <day_list>", "<day_set> , and|& <day_list>")
def more_days(first: tuple[int, ...], rest: tuple[int, ...]) -> tuple[int, ...] | None:
    return None if set(first) & set(rest) else tuple(sorted(first + rest))


same("any_days", "<day_list>", "<one_of_a_group>")
same("plural_days", "<day_group>")
rule("plural_days", "<weekdays>")(one_day)
phrases("weekend", {"weekend": WEEKEND})


@rule("phrase", "<every> <any_days>", "every <number> <plural_days>", "every <ordinal> <weekend>")
def every_weekday(number: int, days: tuple[int, ...]) -> Phrase | None:
    if number > 1 and days == WORKDAYS:
        return phrase(Vague(lazy("I can't count in working days. Name the days, as in “every Monday and Thursday”.")))
    if number < 1:
        return None
    return phrase(Cadence("week", number), OnDays(days))


@rule("phrase", "{on|at}? all? <day_list>")
def several_days(on: str | None, days: tuple[int, ...]) -> Phrase | None:
    return phrase(OnDays(days), sure=Confidence.LIKELY if on else Confidence.EDGE) if len(days) > 1 else None


@rule("phrase", "{on}? <weekdays>")
def plural_day(on: str | None, day: int) -> Phrase:
    return phrase(OnDays((day,)), sure=Confidence.LIKELY if on else Confidence.EDGE)


phrases("day_parts", {"mornings": MORNING, "afternoons": AFTERNOON, "evenings": EVENING, "nights": NIGHT})


@rule("phrase", "<every> <day_part>", "<every> <day_part> and|& every? <day_part>")
@rule("phrase", "every <number> <day_parts>", "every <ordinal> <day_part>")
def every_day_part(number: int, *parts: DayPart) -> Phrase | None:
    return phrase(Cadence("day", number), DayParts(parts)) if number else None


@rule("phrase", "in? the? <day_parts>")
def plural_day_part(part: DayPart) -> Phrase:
    return phrase(DAILY, DayParts((part,)), sure=Confidence.WEAK)


@rule("phrase", "every|each <full_clock> $")
def every_clock(clock: ClockTime) -> Phrase:
    return phrase(DAILY, Times((clock,)))


@rule("phrase", "on? <any_days> <day_parts>", "on? <any_days> in the <day_parts>")
def days_in_plural_part(days: tuple[int, ...], part: DayPart) -> Phrase:
    return phrase(OnDays(days), DayParts((part,)))


phrases("phrase", {"every weeknight": phrase(OnDays(WORKDAYS), DayParts((NIGHT,)))})
phrases("phrase", {"on? weeknights": phrase(OnDays(WORKDAYS), DayParts((NIGHT,)))})


@rule("phrase", "except|excluding|bar|not|skip|skipping on|for|at? <any_days>", "but not on|at? <any_days>")
@rule("phrase", "but <any_days>", "apart from <any_days>", "other than <any_days>")
def except_days(days: tuple[int, ...]) -> Phrase:
    return phrase(Except(days), sure=Confidence.LIKELY)


@rule("phrase", "on|at? <picks> of|in every|each quarter")
def picks_of_every_quarter(picks: tuple[Pick, ...]) -> Phrase | None:
    return phrase(Cadence("month", 3), date) if (date := picks_of_a_quarter(picks)) else None


@rule("phrase", "on|at|every|each? <picks> of|in? <cadence>")
def picks_of_every_month(picks: tuple[Pick, ...], cadence: Cadence) -> Phrase | None:
    if cadence.unit == "year":
        return phrase(cadence, date) if (date := picks_of_a_year(picks)) else None
    if cadence.unit == "week" and picks in ((Pick(1),), (Pick(-1),)):
        return phrase(cadence, OnDays((0 if picks[0].n == 1 else 4,)))
    return phrase(cadence, Dates(picks)) if cadence.unit == "month" else None


@rule("day_numbers", "the|day|days? <day_number>", "the|day|days? <day_number> ,|and|& <day_numbers>")
def day_numbers(first: int, rest: tuple[Pick, ...] = ()) -> tuple[Pick, ...]:
    return (Pick(first), *rest)


@rule("phrase", "on? <day_numbers> of <cadence>")
def numbers_of_every_month(picks: tuple[Pick, ...], cadence: Cadence) -> Phrase | None:
    return phrase(cadence, Dates(picks)) if cadence.unit == "month" else None


@rule("phrase", "<cadence> on <day_numbers> $", "<cadence_word> on <day_numbers> $")
def every_month_on_numbers(cadence: Cadence, picks: tuple[Pick, ...]) -> Phrase | None:
    return numbers_of_every_month(picks, cadence)


@rule("phrase", "<cadence> on|at <picks>", "<cadence_word> on|at <picks>")
@rule("phrase", "<cadence> ,? <picks> $", "<cadence_word> ,? <picks> $")
def every_month_on(cadence: Cadence, picks: tuple[Pick, ...]) -> Phrase | None:
    return picks_of_every_month(picks, cadence) if cadence.unit == "month" else None


@rule("phrase", "every|each <picks> of the|each|every? month")
def every_pick_of_the_month(picks: tuple[Pick, ...]) -> Phrase:
    return phrase(MONTHLY, Dates(picks))


@rule("phrase", "every|each <picks>")
def every_pick(picks: tuple[Pick, ...]) -> Phrase:
    if len(picks) == 1 and len(picks[0].among) == 1 and picks[0].n > 1:
        problem = lazy("That could count weeks, or days of the month. Add “of the month”, or say “every 3 weeks”.")
        return phrase(Vague(problem))
    return phrase(MONTHLY, Dates(picks), sure=Confidence.EDGE)


@rule("phrase", "on? <places> <weekdays>")
def picks_in_the_plural(places: tuple[int, ...], day: int) -> Phrase:
    return phrase(MONTHLY, Dates(tuple(Pick(place, (day,)) for place in places)), sure=Confidence.EDGE)


@rule("phrase", "every|each <month_word> on <picks>")
def every_year_in(month: int, picks: tuple[Pick, ...]) -> Phrase:
    return phrase(YEARLY, Dates(picks, Month(month)))


@rule("phrase", "on <places>")
def several_days_of_month(places: tuple[int, ...]) -> Phrase | None:
    return phrase(Dates(tuple(map(Pick, places))), sure=Confidence.EDGE) if len(places) > 1 else None


@rule("phrase", "on? <month_word> <places>")
def several_days_of_a_month(month: int, places: tuple[int, ...]) -> Phrase | None:
    return phrase(Dates(tuple(map(Pick, places)), Month(month))) if len(places) > 1 else None


@rule("phrase", "every|each <date>", "every|each <holiday>", "every|each <short_date>")
def every_date(date: object) -> Phrase | None:
    return phrase(YEARLY if date.month.number else MONTHLY, date) if isinstance(date, Dates) else None


@rule("phrase", "on the {hour|half} hour?")
def on_the_hour(which: str) -> Phrase:
    return phrase(PastTheHour(0 if which == "hour" else 30), sure=Confidence.WEAK)


@rule("phrase", "at <minutes> past the? hour?")
def past_the_hour(minutes: int) -> Phrase | None:
    return phrase(PastTheHour(minutes), sure=Confidence.WEAK) if minutes < 60 else None


@rule("phrase", "at : ~<digits>")
def colon_minutes(minutes: Token) -> Phrase | None:
    return past_the_hour(int(minutes.text))

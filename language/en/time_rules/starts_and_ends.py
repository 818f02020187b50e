"""When a repeat starts and ends: "from Monday", "until June", "for three weeks"."""

from core.schedule import Pick
from language.when.grammar import as_phrase, phrases, rule
from language.when.parts import (
    ClockTime,
    Confidence,
    Count,
    Dates,
    Day,
    DayPart,
    DayParts,
    DaysAhead,
    Delay,
    For,
    Length,
    Month,
    OnDays,
    Phrase,
    Shifted,
    Start,
    Times,
    Until,
    Week,
    phrase,
)

phrases("starting", {"starting|beginning|starts|commencing on|from|at?": True, "as of|from": True})


phrases("next_period", {"next month": Dates((Pick(1),), Month(months_ahead=1))})
phrases("next_period", {"next year": Dates((Pick(1),), Month(1, years_ahead=1))})


@rule("next_period", "<year>")
def start_of_a_year(year: int) -> Dates:
    return Dates((Pick(1),), Month(1, year))


@rule("phrase", "<starting> in <length>", "<starting> <length> from now")
def starting_after(_: bool, length: Length) -> Phrase:
    return phrase(Delay(length), sure=Confidence.LIKELY)


@rule("phrase", "<starting> in? <next_period>", "<starting> <any_day>", "{from} <any_day> on|onwards?")
def starting_on(_: object, day: Day) -> Phrase:
    return phrase(Start(day), sure=Confidence.LIKELY)


@rule("phrase", "<starting> in? <named_month>", "{from} <named_month>")
def starting_in(_: object, month: Month) -> Phrase:
    return phrase(Start(Dates((Pick(1),), month)), sure=Confidence.WEAK)


@rule("phrase", "<starting> <clock>", "{from} <marked_clock>")
def starting_at(_: object, clock: ClockTime) -> Phrase:
    return phrase(Times((clock,)), sure=Confidence.WEAK)


phrases("phrase", {"starting now": phrase(sure=Confidence.WEAK), "from now on": phrase(sure=Confidence.WEAK)})
phrases(
    "until",
    {
        "until|till|til|upto|through|thru": True,
        "from now until|till|to|through": True,
        "last time|one on?": True,
        "up to|until": True,
        "ending|ends|stopping|stop on?": True,
    },
)


@rule("phrase", "through|thru <named_month>", "until|till <named_month> inclusive")
def through_month(month: Month) -> Phrase:
    return phrase(Until(Dates((Pick(-1),), month), None), sure=Confidence.LIKELY)


@rule("phrase", "from <named_month> to|through|thru|- <named_month>", "between <named_month> and <named_month>")
def between_months(first: Month, last: Month) -> Phrase:
    return between_days(Dates((Pick(1),), first), Dates((Pick(-1),), last))


@rule("phrase", "<until> <next_period>", "<until> <any_day> inclusive?", "<until> <any_day> at? <marked_clock>")
def until_day(_: bool, day: Day, clock: ClockTime | None = None) -> Phrase:
    return phrase(Until(day, clock), sure=Confidence.LIKELY)


@rule("phrase", "<until> <clock>", "<until> <clock> on? <day>")
def until_clock(_: bool, clock: ClockTime, day: Day | None = None) -> Phrase:
    return phrase(Until(day, clock), sure=Confidence.LIKELY)


@rule("phrase", "<until> <named_month>")
def until_month(_: bool, month: Month) -> Phrase:
    return phrase(Until(Dates((Pick(1),), month), None), sure=Confidence.LIKELY)


@rule("phrase", "from <any_day> to|- <any_day>", "between <any_day> and <any_day>")
def between_days(first: Day, last: Day) -> Phrase:
    return phrase(Start(first), Until(last, None), sure=Confidence.LIKELY)


@rule("phrase", "from? <day_number> to|-|until|till <day_number> of? <named_month>")
def between_days_of_a_month(first: int, last: int, month: Month) -> Phrase | None:
    return between_days(Dates((Pick(first),), month), Dates((Pick(last),), month)) if first < last else None


phrases("rest_of", {"week": Week(0, (6,)), "month": Dates((Pick(-1),)), "year": Dates((Pick(-1),), Month(12))})


@rule("phrase", "for? the rest of the|this <rest_of>")
def for_the_rest(last: Day) -> Phrase:
    return phrase(Until(last, None), sure=Confidence.LIKELY)


phrases("phrase", {"for? the rest of the? day|today": phrase(Until(DaysAhead(0), None), sure=Confidence.LIKELY)})
phrases("for_the_next", {"for|on? the? next|coming": True, "for": True})


@rule("phrase", "<for_the_next> <number> <weekdays>")
def next_few_weekdays(_: bool, times: int, day: int) -> Phrase:
    return phrase(OnDays((day,)), Count(times))


@rule("phrase", "<for_the_next> <number> <day_parts>")
def next_few_nights(_: bool, times: int, part: DayPart) -> Phrase:
    return phrase(For(Length(days=times)), DayParts((part,)), sure=Confidence.LIKELY)


@rule("phrase", "<number> <day_parts>")
def some_nights(times: int, _: DayPart) -> Phrase:
    return phrase(For(Length(days=times)), sure=Confidence.WEAK)


@rule("phrase", "<number> <day_parts> from now", "in <number> <day_parts>")
def nights_from_now(days: int, part: DayPart) -> Phrase:
    return phrase(Shifted(DaysAhead(0), Length(days=days)), DayParts((part,)))


as_phrase(Confidence.LIKELY, "for? the? next <length>", "for the? next? <length>", "for the next <unit>", part=For)


@rule("phrase", "{for}? <times>", "{for}? <times> in total|all", "up {to} <times>", "{for}? a total of <times>")
@rule("phrase", "{stop|stopping} after <times>", "{stop|stopping} after <number>")
@rule("phrase", "{x|×} <number> $")
def for_times(word: str | None, times: int) -> Phrase:
    return phrase(Count(times), sure=Confidence.LIKELY if word else Confidence.WEAK)

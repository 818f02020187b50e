"""Lengths of time, and waits."""

from core.i18n import lazy
from language.when.grammar import as_phrase, phrases, rule, same
from language.when.parts import NO_ANCHOR, Confidence, Delay, Length, Phrase, Vague, phrase
from language.when.tokens import Token

HOUR = Length(seconds=3600)

phrases(
    "unit",
    {
        "s|sec|secs|second|seconds": Length(seconds=1),
        "m|mn|min|mins|minute|minutes": Length(seconds=60),
        "h|hr|hrs|hour|hours": HOUR,
        "d|day|days": Length(days=1),
        "w|week|weeks": Length(days=7),
        "fortnight|fortnights": Length(days=14),
        "mo|mos|month|months": Length(months=1),
        "y|yrs|year|years": Length(months=12),
        "decade|decades": Length(months=120),
        "business|working|work days|day": Length(workdays=1),
        "workday|workdays|weekdays": Length(workdays=1),
    },
)
phrases("roughly", {"about|around|approx|approximately|roughly|like|exactly|just|~": True})


@rule("term", "<amount> -? <unit>")
def term(amount: float, unit: Length) -> Length | None:
    if amount > 1e6:
        return None
    months, rest = divmod(amount * unit.months, 1)
    days, rest = divmod(amount * unit.days + round(rest * 30), 1)
    seconds = round(amount * unit.seconds + rest * 86400)
    return Length(int(months), int(days), seconds, round(amount * unit.workdays))


@rule("term", "<amount> <unit> and|& <fraction> $")
def term_and_fraction(amount: float, unit: Length, fraction: float) -> Length | None:
    return term(amount + fraction, unit)


@rule("term", "<amount> <unit> and|& a half")
def term_and_a_half(amount: float, unit: Length) -> Length | None:
    return term(amount + 0.5, unit)


@rule("term", "<digits> h|hr|hrs ~<digits>", "<digits> h|hr|hrs|hour|hours <digits> $")
@rule("term", "<digits> ~h|hr|hrs <digits>")
@rule("length", "<digits> ~: ~<digits> h|hr|hrs|hours?")
def hours_and_minutes(hours: Token, minutes: Token) -> Length | None:
    valid = len(minutes.text) == 2 and int(minutes.text) < 60
    return Length(seconds=int(hours.text) * 3600 + int(minutes.text) * 60) if valid else None


@rule("term", "<amount> hour|hours|hr|hrs and <number> $")
def hours_and_some(hours: float, minutes: int) -> Length | None:
    return Length(seconds=round(hours * 3600) + minutes * 60) if minutes < 60 and hours < 100 else None


same("units", "<term>")  # Unlike "1:30", these are never a clock time.
same("length", "<units>")


@rule("units", "<term> ,|and|&|+? <term>")
@rule("units", "<term> ,? and? <term> ,? and? <term>", "<term> ,? <term> ,? <term> ,? and? <term>")
def falling_terms(*terms: Length) -> Length | None:
    sizes = [each.about for each in terms]
    return sum(terms, Length()) if sizes == sorted(set(sizes), reverse=True) else None


phrases("from_now", {"from right? now": True, "hence": True, "time|'s|s": True, "' time": True, "or so": True})


@rule("phrase", "in|within <roughly>? <length> <from_now>?", "<roughly>? <length> from|after right? now")
@rule("phrase", "in <roughly>? <length> ~' time")
def wait(_: bool | None, length: Length, __: bool | None = None) -> Phrase:
    return phrase(Delay(length))


@rule("phrase", "in <amount> {day's|week's|month's|year's|hour's|minute's|fortnight's} time")
def wait_in_possessive(amount: float, word: str) -> Phrase | None:
    units = {"m": Length(seconds=60), "h": HOUR, "d": Length(days=1), "w": Length(days=7), "f": Length(days=14)}
    unit = Length(months=1 if word == "month's" else 12) if word in ("month's", "year's") else units[word[0]]
    length = term(amount, unit)
    return phrase(Delay(length)) if length else None


as_phrase(Confidence.LIKELY, "after <units>", "<length> hence", "now? + <length>", "now plus <length>", part=Delay)
as_phrase(Confidence.FULLY, "after <length> from now", part=Delay)
as_phrase(Confidence.WEAK, "<length> later?", "<units> out|time $", part=Delay)
same("coming_length", "next|coming|upcoming|following <length>")


@rule("phrase", "in|within|over|during the <coming_length>", "in|within next <length>", "in|within the next <unit>")
def within(length: Length) -> Phrase:
    return phrase(Delay(length, stretch=True), sure=Confidence.LIKELY)


@rule("phrase", "the? coming|upcoming <length>")
def coming_stretch(length: Length) -> Phrase:
    return phrase(Delay(length, stretch=True), sure=Confidence.WEAK)


phrases("phrase", {"within the hour": phrase(Delay(HOUR))})
phrases(
    "phrase", {"within the week": phrase(Delay(Length(days=7))), "within the fortnight": phrase(Delay(Length(days=14)))}
)


@rule("phrase", "in about|around? <number> $")
def minutes_understood(minutes: int) -> Phrase | None:
    is_round = minutes % 5 == 0 and minutes <= 90
    return phrase(Delay(Length(seconds=minutes * 60)), sure=Confidence.WEAK) if is_round else None


@rule("phrase", "<length> ago")
def gone_by(length: Length) -> Phrase:
    return phrase(Delay(-length), sure=Confidence.LIKELY)


@rule("phrase", "<length> after")
def beside_something_else(_: Length) -> Phrase:
    return phrase(Vague(NO_ANCHOR), sure=Confidence.LIKELY)


@rule("phrase", "in <number> to|or|- <length>", "in <number> to|or|- <number> $")
def between_two_waits(*_: object) -> Phrase:
    return phrase(Vague(lazy("That is a range.")), sure=Confidence.LIKELY)

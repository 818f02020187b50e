"""Notice before an event: "the day before", "2 hours before", "that morning"."""

from dataclasses import replace

from language.when.grammar import phrases, rule, same
from language.when.parts import Ahead, ClockTime, Confidence, Dates, DayPart, Lead, Length, Phrase, phrase

_MAX_LEADS = 4
_A_DAY = Length(days=1)

phrases("before", {"before|beforehand": True, "before|beforehand it|that|then $": True, "in advance": True})
phrases("before", {"earlier|early|prior|ahead $": True, "ahead of time": True, "prior to": True, "ahead of": True})
phrases("before", {"before it starts|begins": True, "'? notice|warning $": True})
phrases(
    "lead_day",
    {
        "on? the? day before|beforehand|prior": Lead(_A_DAY, names_a_day=True),
        "on? the previous day": Lead(_A_DAY, names_a_day=True),
        "the week before": Lead(Length(days=7), names_a_day=True),
        "the month before": Lead(Length(months=1), names_a_day=True),
        "on the day itself|of? $": Lead(Length(), names_a_day=True),
        "on? the day of $": Lead(Length(), names_a_day=True),
        "on? that day $": Lead(Length(), names_a_day=True),
    },
)


@rule("lead_day", "on|in? the? <day_part> before|beforehand|prior", "on? the previous <day_part>")
@rule("lead_day", "the day before in the <day_part>", "in|on the <day_part> of? the day before")
def part_of_the_day_before(part: DayPart) -> Lead:
    return Lead(_A_DAY, names_a_day=True, part=part)


@rule("lead_day", "on? that same? <day_part> $", "on? the same <day_part> $", "on? the <day_part> of|itself $")
def part_of_the_day_itself(part: DayPart) -> Lead:
    return Lead(Length(), names_a_day=True, part=part)


@rule("lead", "<units> <before>")
def length_before(length: Length, _: bool) -> Lead:
    return Lead(length)


same("lead", "<lead_day>")


@rule("lead", "<lead_day> ,? at <clock>")
def day_at(lead: Lead, clock: ClockTime) -> Lead:
    return replace(lead, clock=clock)


@rule("lead", "at <clock> <lead_day>")
def at_on_day(clock: ClockTime, lead: Lead) -> Lead:
    return day_at(lead, clock)


@rule("lead", "<units> <before> at <clock>")
def days_before_at(length: Length, _: bool, clock: ClockTime) -> Lead | None:
    return None if length.seconds else Lead(length, names_a_day=True, clock=clock)


# Declared before a single lead, so that "a day and an hour before" is two reminders and not 25 hours.
@rule("leads", "<term> ,|and|& <leads>", "<term> , and <leads>")
def length_and_more(first: Length, rest: tuple[Lead, ...]) -> tuple[Lead, ...] | None:
    hours_and_minutes = len(rest) == 1 and rest[0].length.about < 3600 <= first.seconds
    return None if hours_and_minutes else more_leads(Lead(first), rest)


@rule("leads", "<number> ,|and|& <number> <unit> <before>")
def two_numbers(first: int, second: int, unit: Length, _: bool) -> tuple[Lead, ...]:
    return tuple(
        Lead(Length(unit.months * n, unit.days * n, unit.seconds * n, unit.workdays * n)) for n in (first, second)
    )


@rule("leads", "<lead>", "<lead> ,|and|& then|again|also? <later_leads>", "<lead> , and then|again|also? <later_leads>")
def more_leads(first: Lead, rest: tuple[Lead, ...] = ()) -> tuple[Lead, ...] | None:
    return (first, *rest) if len(rest) < _MAX_LEADS else None


same("later_leads", "<leads>")
phrases("later_leads", {"at the time": (Lead(Length()),), "when it starts": (Lead(Length()),)})


@rule("later_leads", "in|on the <day_part> $")
def and_in_the_morning(part: DayPart) -> tuple[Lead, ...]:
    return (part_of_the_day_itself(part),)


@rule("phrase", "<leads>")
def notice(leads: tuple[Lead, ...]) -> Phrase:
    return phrase(Ahead(leads), sure=Confidence.LIKELY)


@rule("phrase", "<lead_day> <holiday>", "<lead_day> <day_of_month> $")
def notice_of_a_day(lead: Lead, day: Dates) -> Phrase | None:
    return phrase(Ahead((lead,)), day) if lead.length.dated else None

"""Parts of the day: "this evening", "after lunch", "tonight"."""

from dataclasses import replace
from datetime import time

from language.when.grammar import phrases, rule, same
from language.when.parts import (
    Confidence,
    Day,
    DayPart,
    DayParts,
    DaysAhead,
    PastTheHour,
    Phrase,
    SameTime,
    Weekday,
    phrase,
)
from language.when.tokens import Token

MORNING = DayPart("morning", time(9), time(11))
AFTERNOON = DayPart("afternoon", time(15), time(17))
EVENING = DayPart("evening", time(18), time(21))
NIGHT = DayPart("night", time(20), time(23))
LUNCH = DayPart("afternoon", time(12, 30), time(13, 30))

phrases(
    "day_part",
    {
        "morning|morn": MORNING,
        "early morning": replace(MORNING, usual=time(7)),
        "mid -? morning": replace(MORNING, usual=time(10)),
        "late morning": replace(MORNING, usual=time(11)),
        "afternoon|arvo": AFTERNOON,
        "early afternoon": replace(AFTERNOON, usual=time(13)),
        "mid -? afternoon": AFTERNOON,
        "late afternoon": replace(AFTERNOON, usual=time(16, 30)),
        "early? evening|eve": EVENING,
        "late evening": replace(EVENING, usual=time(21)),
        "night|nite": NIGHT,
        "late at? night": replace(NIGHT, usual=time(23)),
        "lunchtime": LUNCH,
        "lunch time": LUNCH,
    },
)
phrases(
    "time_of_day",
    {
        "first thing": replace(MORNING, usual=time(8)),
        "first thing in the morning": replace(MORNING, usual=time(8)),
        "early in the morning": replace(MORNING, usual=time(7)),
        "at|around|over|during|by lunch|lunchtime time?": LUNCH,
        "after lunch": replace(AFTERNOON, usual=time(13, 30)),
        "before lunch": replace(MORNING, usual=time(11, 30), latest=time(12)),
        "at|by? cob": replace(AFTERNOON, usual=time(17)),
        "at|by? close of business|play": replace(AFTERNOON, usual=time(17)),
        "at|after|before|with breakfast": replace(MORNING, usual=time(8), personal=True),
        "before work|school": replace(MORNING, usual=time(7, 30), personal=True),
        "after school": replace(AFTERNOON, usual=time(16), personal=True),
        "at|before|around|by dawn|sunrise|daybreak": replace(MORNING, usual=time(6), personal=True),
        "at|before|after|around|by dusk|sunset|sundown|nightfall": replace(EVENING, personal=True),
        "after work": replace(EVENING, personal=True),
        "at|before|with dinner|supper|dinnertime|teatime time?": replace(EVENING, personal=True),
        "after dinner|supper": replace(EVENING, usual=time(20), personal=True),
        "at|before bed|bedtime time?": replace(NIGHT, usual=time(22), personal=True),
    },
)
same("time_of_day", "in|during the? <day_part>", "at <day_part>")
END_OF_DAY = DayPart("evening", time(17), time(23, 59), personal=True)
phrases("time_of_day", {"at|by? the? eod": END_OF_DAY, "at|by? the? end of the? day": END_OF_DAY})


@rule("phrase", "<time_of_day>")
def time_of_day(part: DayPart) -> Phrase:
    return phrase(DayParts((part,)), sure=Confidence.LIKELY)


@rule("phrase", "<day_part>")
def bare_day_part(part: DayPart) -> Phrase:
    return phrase(DayParts((part,)), sure=Confidence.WEAK)


@rule("phrase", "in? the? <day_part> and|& in|at? the? <day_part>")
@rule("phrase", "<day_part> , <day_part> ,? and|& <day_part>")
def several_day_parts(*parts: DayPart) -> Phrase:
    return phrase(DayParts(parts), sure=Confidence.WEAK)


@rule("phrase", "later|by? this <day_part>")
def part_of_today(part: DayPart) -> Phrase:
    return phrase(DaysAhead(0), DayParts((part,)))


@rule("phrase", "{late|early} this {morning|afternoon|evening}", "{late|early} {tonight}")
def end_of_a_part_of_today(end: str, name: str) -> Phrase:
    return end_of_a_part(end, DaysAhead(0), name)


@rule("phrase", "{late|early} on? <day> {morning|afternoon|evening|night}")
def end_of_a_part(end: str, day: Day, name: str) -> Phrase:
    part = {"morning": MORNING, "afternoon": AFTERNOON, "evening": EVENING}.get(name, NIGHT)
    hour = part.latest.hour if end == "late" else part.usual.hour - (2 if part in (MORNING, AFTERNOON) else 0)
    return part_of_a_day(replace(part, usual=time(hour)), day)


@rule("phrase", "at|by? the? end of <near_day>", "at|by? the? end of <named_weekday>")
def end_of_a_day(day: Day) -> Phrase:
    return part_of_a_day(END_OF_DAY, day)


rule("named_weekday", "this? <long_weekday>")(Weekday)
phrases("phrase", {"this am": part_of_today(MORNING), "this pm": part_of_today(AFTERNOON)})


@rule("phrase", "on|in? the <day_part> of <any_day>")
def part_of_a_day(part: DayPart, day: Day) -> Phrase:
    return phrase(day, DayParts((part,)))


phrases(
    "phrase",
    {
        "a . m ~.?": phrase(DayParts((MORNING,)), sure=Confidence.NUMBER),
        "p . m ~.?": phrase(DayParts((AFTERNOON,)), sure=Confidence.NUMBER),
        "to - night": phrase(DaysAhead(0), DayParts((NIGHT,))),
        "am": phrase(DayParts((MORNING,)), sure=Confidence.NUMBER),
        "pm": phrase(DayParts((AFTERNOON,)), sure=Confidence.NUMBER),
        "at? this time": phrase(SameTime(), sure=Confidence.EDGE),
        "at? the? same time": phrase(SameTime(), sure=Confidence.EDGE),
        "at the top of the hour": phrase(PastTheHour(0)),
    },
)
phrases("phrase", {"later|by? tonight|tn": phrase(DaysAhead(0), DayParts((NIGHT,)))})
phrases("phrase", {"last night": phrase(DaysAhead(-1), DayParts((NIGHT,)), sure=Confidence.EDGE)})


@rule("phrase", "<digits> ~nite|night")
def tonight_in_shorthand(two: Token) -> Phrase | None:
    return phrase(DaysAhead(0), DayParts((NIGHT,))) if two.text == "2" else None

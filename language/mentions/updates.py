"""Reads a remark as news that a stored thing has moved, is done or is off."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta

from language import classifier as requests
from language.arguments import with_arguments
from language.corrections import put_right
from language.features import words_of
from language.guards import is_hedged
from language.intents import ChatState, IntentKind, Thing
from language.keywords import keywords
from language.mentions import coming_up, dates
from language.mentions.classifier import RemarkKind, classify, marked
from language.mentions.matching import Match, matches
from language.mentions.types import Change, Mention, News, Update
from language.requests import is_question
from language.titles import is_past_form, terms

_CHANGES: dict[RemarkKind, Change] = {
    RemarkKind.MOVED: "move",
    RemarkKind.DONE: "finish",
    RemarkKind.CANCELLED: "cancel",
}
_WORTH_A_LOOK = 0.05
_FITS, _MAY_FIT = 0.6, 0.25  # Scores of a match.
_CLEAR_LEAD = 0.7  # A second match has to score less than this share of the first.
_EVIDENCE = 12  # How much likelier a change is if the remark names something that is open.
_SURE, _LIKELY, _WORTH_ASKING = 0.8, 0.65, 0.45
_MAX_ASKED = 3
_FEW_WORDS = 3


def chance(text: str) -> float:
    odds = _odds(text)
    return sum(odds[kind] for kind in _CHANGES)


def _odds(text: str) -> dict[RemarkKind, float]:
    """Return the odds of each kind of remark. A short report, "booked the table", is better known as a request."""
    odds, report = classify(text), requests.classify(text)[IntentKind.FINISH]
    if report <= odds[RemarkKind.DONE] or odds[RemarkKind.OTHERS] >= 0.5 or odds[RemarkKind.NOT_YET] > report:
        return odds
    rest = (1 - report) / (1 - odds[RemarkKind.DONE])
    mixed = {kind: report if kind == RemarkKind.DONE else each * rest for kind, each in odds.items()}
    return dict(sorted(mixed.items(), key=lambda each: -each[1]))


def may_be_one(text: str) -> bool:
    return chance(text) >= _WORTH_A_LOOK and not is_question(text)


def read_update(text: str, state: ChatState) -> list[News]:
    """Return the change that a remark reports, if any. A move of something unknown is a new mention."""
    if not may_be_one(text):
        return []
    has_new_time = _new_time(text, state, state.caller.now) is not None
    odds = _odds(text)
    kinds = [each for each in odds if each in _CHANGES and (has_new_time or each != RemarkKind.MOVED)]
    if has_new_time and put_right(text):
        kinds.sort(key=lambda each: each != RemarkKind.MOVED)
    kind, roles = kinds[0], marked(text, kinds[0])
    if is_hedged(IntentKind.FINISH if kind == RemarkKind.DONE else IntentKind.MOVE, text):
        return []
    things = [each for each in state.things if _applies(kind, each, state)]
    things = _on_corrected_day(text, things, state) or things
    found = matches(text, ", ".join(roles["what"] + roles["who"]), _old_days(text, kind, state), things, state.caller)
    if any(each.thing.kind == "commitment" and each.score >= _FITS for each in found):  # Its reminders will follow it.
        found = [each for each in found if each.thing.kind == "commitment"]
    if kind == RemarkKind.CANCELLED:  # What is called off is most often an event.
        found = [each if each.thing.happens or each.named else replace(each, score=each.score / 2) for each in found]
        found.sort(key=lambda each: -each.score)
    best = found[0].score if found else 0
    likely = _given_a_match(text, sum(odds[each] for each in kinds)) if best >= _FITS else chance(text)
    if likely < _WORTH_ASKING:
        return []
    close = [each for each in found if each.score >= max(_MAY_FIT, best * _CLEAR_LEAD)][:_MAX_ASKED]
    if not close and not roles["what"] and state.last in things and state.last and _points_back(text):
        plainly = state.quoting or len(text.split()) <= _FEW_WORDS
        close = [Match(state.last, _FITS if plainly else _MAY_FIT, named=plainly)]
    clear = likely >= _SURE and len(close) == 1 and close[0].score >= _FITS
    if kind == RemarkKind.MOVED:
        return _move(text, close, found, state, clear=clear)
    looks_ahead = kind == RemarkKind.DONE and any(_is_later(state, each) for each in dates.day_phrases(text))
    sure = clear and _is_safe(close[0], odds[kind]) and not looks_ahead and not _is_part_payment(text, close[0])
    return (
        [Update(_CHANGES[kind], tuple(each.thing for each in close), sure, likely=likely >= _LIKELY)] if close else []
    )


def _on_corrected_day(text: str, things: list[Thing], state: ChatState) -> list[Thing]:
    """Return the things on the day whose hour is put right: "dinner on Saturday is 8pm not 8am"."""
    named = dates.day_phrases(text)
    if len(named) != 1 or named[0] not in put_right(text) or not (found := dates.date_in(named, text, state.caller)):
        return []
    on_the_day = [each for each in things if each.at and each.at.astimezone(state.caller.zone).date() == found.day]
    return [each for each in on_the_day if terms(each.title) & terms(text)]


def _points_back(text: str) -> bool:
    """Whether a remark names no subject of its own: "that's sorted now", but not "called Mum"."""
    if any(word.key in ("it", "its", "that", "thats", "this") for word in words_of(text)):
        return True
    return all(map(is_past_form, keywords(with_arguments(IntentKind.FINISH, text).what)))


def _is_part_payment(text: str, match: Match) -> bool:
    """Whether a remark names another sum than the one in a thing's title: "paid me back 20" of "£40"."""
    said, owed = (set(re.findall(r"\d+", each)) for each in (text, match.thing.title))
    return bool(said and owed) and not said & owed


def _is_later(state: ChatState, phrase: str) -> bool:
    found = dates.date_in([phrase], phrase, state.caller)
    return found is not None and found.day > state.caller.local.date()


def _given_a_match(text: str, changed: float) -> float:
    """Return the chance of a change, once a remark is known to name something that is open."""
    still_open = _odds(text)[RemarkKind.NOT_YET] + coming_up.chance(text) / 3
    return _EVIDENCE * changed / (1 + (_EVIDENCE - 1) * (changed + still_open))


def _is_safe(match: Match, odds: float) -> bool:
    """Whether a thing may be changed with no tap. It takes more where the user has asked for it."""
    return match.named and match.thing.kind == "commitment" and odds >= (0.5 if match.thing.mentioned else _SURE)


def _move(text: str, close: list[Match], found: list[Match], state: ChatState, *, clear: bool) -> list[News]:
    """Read a move. A mention stays tracked when it moves, so that takes less certainty than closing it does."""
    at = (close[0].thing.event_at or close[0].thing.at) if close else None
    if (target := _new_time(text, state, at)) is None:
        return []
    odds = classify(text)[RemarkKind.MOVED]
    if at and target == dates.When(at.astimezone(state.caller.zone).date()):
        return [Update("cancel", (close[0].thing,), False)]  # "Can't make Wednesday" names no new day.
    if close:
        only = close[0] if len(close) == 1 else None
        enough = (_FITS + _MAY_FIT) / 2 if only and _is_usual_move(only.thing, target) else _FITS
        plain = only and only.thing.mentioned and odds >= _SURE and only.score >= enough and not only.doubtful
        sure = bool(plain) or (clear and _is_safe(close[0], odds))
        return [Update("move", tuple(each.thing for each in close), sure, target)]
    events = [each.thing for each in found if each.thing.mentioned and each.thing.happens and each.score >= 0]
    events = [each for each in events if each.at and each.at > state.caller.now and not each.repeat]
    if not (title := coming_up.title_of(text, RemarkKind.MOVED)):
        return [Update("move", tuple(events[:_MAX_ASKED]), False, target)] if events else []
    new = Mention(RemarkKind.EVENT, title, text, target)
    return [new, Update("cancel", (events[0],), False)] if len(events) == 1 and odds >= _SURE else [new]


def _is_usual_move(thing: Thing, target: dates.When) -> bool:
    """Whether it would be an event that is put off by up to a month, as most moves are."""
    return thing.happens and thing.at is not None and 0 <= (target.day - thing.at.date()).days <= 31


def _old_days(text: str, kind: RemarkKind, state: ChatState) -> set[date]:
    """Return the days that a remark says the thing was on: any that it names, apart from a move's new one."""
    pieces, named = marked(text, kind)["old"], dates.day_phrases(text)
    pieces = pieces or {RemarkKind.CANCELLED: named[:1], RemarkKind.MOVED: named[:-1][:1]}.get(kind, [])
    if (found := dates.date_in(pieces, text, state.caller)) is None:
        return set()
    return {found.day, found.day + timedelta(days="weekend" in pieces[0].casefold())}


def _new_time(text: str, state: ChatState, current: datetime | None) -> dates.When | None:
    """Return where a move goes to. Of two days, that is the second."""
    text = put_right(text) or text
    pieces = marked(text, RemarkKind.MOVED)["when"] or dates.day_phrases(text)[-1:]
    days = [at for at, each in enumerate(pieces) if dates.day_phrases(each)]
    return dates.new_date(pieces[days[-1] :] if len(days) > 1 else pieces, text, state.caller, current)


def _applies(kind: RemarkKind, thing: Thing, state: ChatState) -> bool:
    """Whether such news can be of a thing. "Booked the dentist" does not finish a visit that is still to come."""
    if thing.kind != "commitment":
        return thing.kind == "reminder" and not thing.repeat and kind != RemarkKind.DONE
    if thing.repeat:
        return thing.mentioned and not thing.happens and kind == RemarkKind.DONE
    ahead = thing.at is not None and thing.at.astimezone(state.caller.zone).date() > state.caller.local.date()
    return not (kind == RemarkKind.DONE and thing.happens and ahead)

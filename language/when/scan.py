"""Finds the time phrases in a message, and judges by their surroundings which belong to the task instead."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from core.zones import find_zone
from language.en import time_rules, words
from language.en.grammar_words import SMALL_WORDS
from language.when.grammar import Parser, first_words, vocabulary
from language.when.local_words import english_tokens, without_false_friends
from language.when.parts import ClockTime, Confidence, Dates, Opener, Phrase, Times, Zone
from language.when.tokens import NUMBER, OPAQUE, Token, tokenize

assert time_rules  # Importing them declares them.

# A time stands near one end of a long message, so only this many tokens at each end are parsed.
_READ_AT_EACH_END = 60


@dataclass(frozen=True)
class PhraseMatch:
    start: int
    end: int
    parts: tuple[object, ...]
    sure: Confidence

    def has(self, *kinds: type) -> bool:
        return any(isinstance(part, kinds) for part in self.parts)


Run = tuple[PhraseMatch, ...]  # Phrases with nothing but punctuation between them.


class Scan:
    """A message's tokens, its opener (such as "remind me"), and the phrases in it that could be times."""

    def __init__(self, text: str, translated: list[Token] | None = None) -> None:
        self.text = text
        self.tokens = translated or without_false_friends(tokenize(text), text)
        self.is_translated = translated is not None
        self.opener: Opener | None = None
        self.opener_start = self.opener_end = 0
        self.opener_spans: list[tuple[int, int]] = []
        self.found = list(self._find())

    def key(self, index: int) -> str:
        return self.tokens[index].key if 0 <= index < len(self.tokens) else ""

    def quote(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def is_word(self, index: int) -> bool:
        return self.key(index)[:1].isalpha() or self.key(index) in (NUMBER, OPAQUE)

    def is_edge(self, index: int) -> bool:
        """Whether no ordinary word stands at this index, so that a phrase that ends here is not describing one."""
        return not self.is_word(index) or self.key(index) in words.AFTER_A_TIME

    def next_word(self, index: int) -> int:
        """Return the first index from this one that is not punctuation, skipping six tokens at most."""
        return next((at for at in range(index, index + 6) if self.key(at) not in words.BETWEEN), index + 6)

    def opens(self, run: Run) -> bool:
        """Whether a run stands where a time is expected: first in the message, or straight after "remind me"."""
        return run[0].start in (self._first_word, self.next_word(self.opener_end))

    @cached_property
    def _first_word(self) -> int:
        return next((index for index in range(len(self.tokens)) if self.is_word(index) or self.key(index) in "@+"), 0)

    def closes(self, run: Run) -> bool:
        after = self.next_word(run[-1].end)
        before_opener = self.opener is not None and after == self.opener_start
        return not self.is_word(run[-1].end) or self.key(after) in words.TASK_OPENERS or before_opener

    def runs(self, found: Sequence[PhraseMatch]) -> list[Run]:
        runs: list[Run] = []
        for each in found:
            if runs and self._joined(runs[-1][-1].end, each.start):
                runs[-1] += (each,)
            else:
                runs.append((each,))
        return runs

    @cached_property
    def times(self) -> list[Run]:
        """The runs that read as a time."""
        trimmed = (self._trimmed(run) for run in self.runs(self.found))
        return [run for run in trimmed if run and self._counts_as_time(run)]

    @property
    def time_words(self) -> list[str]:
        """Each of the times, as the user wrote it."""
        return [self.quote(run[0].start, run[-1].end) for run in self.times]

    @property
    def length_read(self) -> int:
        """How many characters of the text are its opener or a time."""
        spans = [*self.opener_spans, *((found.start, found.end) for run in self.times for found in run)]
        return sum(len(self.quote(start, end).replace(" ", "")) for start, end in spans if start < end)

    @property
    def unread(self) -> range:
        return range(_READ_AT_EACH_END, len(self.tokens) - _READ_AT_EACH_END)

    def _find(self) -> Iterator[PhraseMatch]:
        parser = Parser(self.tokens, self.is_edge)
        index, unread = 0, self.unread
        plain = 0  # Where the words since the last phrase begin.
        nothing_said = True  # Only chatter and time phrases so far.
        while index < len(self.tokens):
            if index in unread:
                index, nothing_said = unread.stop, False
            elif opener := self._opener_at(parser, index, first=nothing_said and not self.opener):
                start = index
                while (
                    start > plain
                    and self._is_chatter(start - 1)
                    and (nothing_said or self.key(start - 1) in words.POLITE)
                ):
                    start -= 1
                self.opener_start, (self.opener_end, self.opener) = start, opener
                self.opener_spans.append((start, self.opener_end))
                index = plain = self.opener_end
            elif found := self._zone_at(index, self.next_word(plain) == index) or self._phrase_at(parser, index):
                if nothing_said and not self.opener and self.key(index - 1) == "good":
                    index += 1  # "Good morning!"
                    continue
                if nothing_said and index > plain and self.key(index - 1) == "it's":
                    self.opener_spans.append((plain, index))  # "when it's 3pm"
                index = plain = found.end
                yield found
            else:
                nothing_said &= self._is_chatter(index)
                index += 1

    def _is_chatter(self, index: int) -> bool:
        return self.key(index) in words.CHATTER or not self.is_word(index)

    def _opener_at(self, parser: Parser, index: int, *, first: bool) -> tuple[int, Opener] | None:
        """Return the opener that starts here, and its end. A message has one, but "I need to …" may precede it."""
        if self.opener and (self.opener.kind != "hint" or len(self.opener_spans) > 1):
            return None
        anywhere = parser.matches("opener", index)
        matches = (parser.matches("first_opener", index) if first else {}) | anywhere
        for end in sorted(matches, reverse=True):
            # "remember the milk" and "I have a cold" ask for nothing; "remember to" and "I have to" do.
            opener: Opener = matches[end]
            if opener.kind != "hint" or end in anywhere or self.key(end) == "to":
                return end, opener
        return None

    def _phrase_at(self, parser: Parser, index: int) -> PhraseMatch | None:
        if self.key(index) not in first_words("phrase") or self._is_inside_a_word(index):
            return None
        matches: dict[int, Phrase] = parser.matches("phrase", index)
        for end in sorted(matches, reverse=True):
            if not self._cuts_short(end):
                return PhraseMatch(index, end, matches[end].parts, matches[end].sure)
        return None

    def _is_inside_a_word(self, index: int) -> bool:
        """Whether a token continues a word or a number, as in "B12", "v2.30", "#5" or "£9.50"."""
        if not self.tokens[index].glued:
            return False
        if self.key(index - 1) in (".", ":", "/", "-", "_") and self.tokens[index - 1].glued:
            return self.key(index - 2) == NUMBER and self.key(index) == NUMBER
        in_word = self.is_word(index - 1) and self.key(index - 1) not in words.GLUED_BEFORE_A_TIME
        return self.key(index - 1) in words.SIGNS or (in_word and self.key(index) != "z" and self.is_word(index))

    def _cuts_short(self, end: int) -> bool:
        """Whether ending a phrase here would take the "5" out of "5pm", "5:30", "5kg" or "5%"."""
        if end == len(self.tokens):
            return False
        after, last = self.tokens[end], self.key(end - 1)
        if last == NUMBER and after.key in words.AFTER_A_NUMBER:
            return True
        if not after.glued or not self.is_word(end - 1):
            return False
        if self.is_word(end):
            return after.key != "z" and last not in words.GLUED_BEFORE_A_TIME
        glued_on = end + 1 < len(self.tokens) and self.tokens[end + 1].glued
        return after.key in (".", ":", "/", "-", "_") and glued_on and last == NUMBER == self.key(end + 1)

    def _zone_at(self, index: int, after_phrase: bool) -> PhraseMatch | None:
        """Match a zone such as "New York time" or "Europe/Berlin". There are too many names for rules."""
        if not after_phrase or not self.key(index)[:1].isalpha():
            return None
        first = index + (self.key(index) == "in")
        for end in range(min(first + 5, len(self.tokens)), first, -1):
            named = self.key(end) == "time"
            if (named or self.key(first + 1) == "/") and (zone := find_zone(self.quote(first, end))):
                return PhraseMatch(index, end + named, (Zone(zone),), Confidence.WEAK)
        return None

    def _joined(self, end: int, start: int) -> bool:
        return start - end <= 3 and all(self.key(index) in words.JOINING for index in range(end, start))

    def _trimmed(self, run: Run) -> Run:
        """Drop the phrases at a run's ends that belong to the task: "room 12 tomorrow", "at 12 Baker Street"."""
        while run and not self.opens(run) and (run[0].sure <= Confidence.WEAK or self._describes(run[0])):
            if run[0].sure == Confidence.WEAK and self._reads_as_time_anyway(run):
                break
            run = run[1:]
        while self._is_a_name(run):
            run = run[1:]
        while run and self._belongs_to_next_word(run):
            run = run[:-1]
        return run

    def _is_a_name(self, run: Run) -> bool:
        """Whether a run begins as part of a name: "Mr Sun", "Saturday Night Live", "14 May Street"."""
        if not run or self.opens(run):
            return False
        if self.key(run[0].start - 1) in words.TITLES:
            return self.key(run[0].start) not in words.PREPOSITIONS and run[0].end - run[0].start == 1
        after = run[-1].end
        if self.is_edge(after) or not self.tokens[after - 1].text.istitle() or not self.tokens[after].text.istitle():
            return False
        return self.key(after) in words.STREETS or self.key(run[0].start) not in words.PREPOSITIONS

    def is_in_a_name(self, found: PhraseMatch) -> bool:
        """Whether a phrase is part of a name, such as "the Sunday Times" or "Black Friday"."""
        last = self.tokens[found.end - 1 : found.end + 1]
        in_a_title = len(last) == 2 and all(token.text.istitle() for token in last)
        return in_a_title or self.key(found.start - 1) in words.TITLES | {"black", "cyber", "good", "happy"}

    def _reads_as_time_anyway(self, run: Run) -> bool:
        """Whether a weak first phrase is made plain by the next: "at 730 in the evening", "the 25th at 11"."""
        if len(run) == 1:
            return False
        first, before = run[0], self.key(run[0].start - 1)
        if first.has(Dates) and run[1].has(Times) and run[1].sure >= Confidence.EDGE:
            owned = before.endswith("'s") or before in words.DETERMINERS
            in_digits = self.key(first.end - 2) == NUMBER
            with_the = self.key(first.start) == "the" and self.key(first.start + 1) not in ("first", "second", "third")
            return not owned and (in_digits or with_the)
        return self.key(first.start) in ("at", "@")

    def described_clock(self, chosen: Sequence[PhraseMatch]) -> ClockTime | None:
        """Return the clock time of an event that the task is about: "my 8am meeting", "about the 8:15 train"."""
        for found in self.found:
            part = next(iter(found.parts), None)
            if isinstance(part, Times) and found not in chosen and found.sure >= Confidence.EDGE:
                owned = self.key(found.start - 1) in ("my", "our") or self.key(found.start - 2) in words.BEFORE_AN_EVENT
                stated = self.key(found.start - 1) in ("is", "starts", "leaves", "begins") and part.clocks[0].exact
                if stated or (owned and self._describes(found)):
                    return part.clocks[0]
        return None

    def _describes(self, found: PhraseMatch) -> bool:
        """Whether a phrase describes a noun, as in "the 3pm meeting" or "the Daily Mail"."""
        own_preposition = self.key(found.start) in words.PREPOSITIONS
        if own_preposition or self.key(found.start - 2) == NUMBER or self.key(found.start - 1) not in words.DETERMINERS:
            return False
        may_be_pronoun = self.key(found.start - 1) in words.ALSO_PRONOUNS
        return not (may_be_pronoun and self.is_edge(found.end) and found.sure == Confidence.FULLY)

    def _belongs_to_next_word(self, run: Run) -> bool:
        last = run[-1]
        if last.sure == Confidence.FULLY or self.is_edge(last.end):
            return False
        if last.sure == Confidence.LIKELY:
            ahead = (self.key(last.end + step) for step in range(3))
            return self.key(last.end - 1) == NUMBER and any(key in words.STREETS for key in ahead)
        if last.has(Dates) and self.key(last.end) in ("floor", "street", "avenue", "ave"):
            return True  # "on the 2nd floor"
        return last.sure == Confidence.NUMBER and self.next_word(last.end) != self.opener_start

    def _counts_as_time(self, run: Run) -> bool:
        sure = max(found.sure for found in run)
        if sure >= Confidence.LIKELY or (len(run) > 1 and sure > Confidence.NUMBER):
            return True
        if self.opens(run):
            introduced = self.key(run[0].start) in words.PREPOSITIONS or (
                self.opener and self.opener_end <= run[0].start
            )
            is_clock = isinstance(next(iter(run[0].parts), None), Times) and sure == Confidence.EDGE
            return self.closes(run) or is_clock or (sure > Confidence.NUMBER and bool(introduced))
        return sure == Confidence.EDGE and self.is_edge(run[-1].end)


def scan_text(text: str) -> Scan:
    """Scan a text as English or in the current language, whichever reads more of it.

    Both are tried because a model gives times in English, and "am" is a German word too.
    """
    english = Scan(text)
    if (tokens := english_tokens(text)) is None:
        return english
    translated = Scan(text, tokens)
    if translated.length_read != english.length_read:
        return max(english, translated, key=lambda each: each.length_read)
    replaced = {each.key for each in english.tokens} - {each.key for each in tokens}
    return english if replaced <= vocabulary() | SMALL_WORDS else translated

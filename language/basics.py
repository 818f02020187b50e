"""Reads what needs no model in a language other than English: short replies, reminders and notes to self.

The classifier knows only English, and would take anything else for whatever it happens to resemble.
"""

from dataclasses import replace

from core.user import Caller
from language import when
from language.intents import ChatState, Intent
from language.intents import IntentKind as Kind
from language.when.local_words import in_english, is_all_known
from language.when.reading import scanned
from language.word_list import current_word_list

_MAX_NOTE_WORDS = 14


def english_for(text: str, caller: Caller) -> str:
    """Return the English for one short reply, or for a time with at most a "no" or an "again". Other text stays."""
    if (words := current_word_list()) is None:
        return text
    if reply := words.reply(text):
        return reply
    reading = when.read(text, caller)
    if not (reading.has_time and reading.intent != "remind" and scanned(text).is_translated and is_all_known(text)):
        return text
    english = in_english(text)
    return f"again {english.removesuffix(' again')}" if english.endswith(" again") else english


def read_basic(text: str, state: ChatState) -> Intent:
    """Read a text that is not English as a reminder, or else as something that needs a model."""
    scan, reading, words = scanned(text), when.read(text, state.caller), current_word_list()
    said = " ".join(scan.time_words)
    asks = words is None or words.asks_something(text) or words.asks_something(reading.task)
    if words and words.speaks_of_self_harm(text):
        return Intent(Kind.CRISIS, text)
    if reading.intent == "remind" and (scan.opener_start == 0 or not (words and words.asks_something(text))):
        reminder = Intent(Kind.REMINDER_SET, text, reading.task, said)
        complete = reading.schedule is not None and bool(reading.task)
        return replace(reminder, unmistakable=True) if complete else replace(reminder, doubt="time")
    if asks or "?" in text or not (reading.has_time and reading.task) or (reading.ask and reading.ask.passed):
        return Intent(Kind.OTHER_REQUEST, text)
    if reading.loose or len(text.split()) > _MAX_NOTE_WORDS:  # More likely a remark, so the reminder is only offered.
        return Intent(Kind.OTHER_REQUEST, text, others=(Kind.NOTE_TO_SELF,))
    return Intent(Kind.NOTE_TO_SELF, text, reading.task, said, doubt="time" if reading.ask else None)

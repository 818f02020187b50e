"""Every message has a translation in every language, and every translation fits its message."""

import ast
import re
from functools import cache
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from core import extract_messages
from core.i18n import CATALOGS, ENGLISH, languages
from handlers.commands import COMMANDS
from language.word_list import word_list
from tests import reference

TRANSLATED = [code for code in languages() if code != ENGLISH]
_COMMAND = re.compile(rf"(?<![\w/])/(?:{'|'.join(each.name for each in COMMANDS)})\b")

template = cache(extract_messages.template)


@cache
def catalog(language):
    with (CATALOGS / f"{language}.po").open("rb") as source:
        return read_po(source, abort_invalid=True)


def forms(texts):
    return [texts] if isinstance(texts, str) else list(texts)


def placeholders(text):
    parts = [part for part in Formatter().parse(text) if part[1] is not None]
    assert all(name.isidentifier() and not spec and not conversion for _, name, spec, conversion in parts), text
    return {part[1] for part in parts}


def test_the_shipped_languages_are_there():
    assert {"de", "es", "pt", "ru"} <= set(TRANSLATED)


@pytest.mark.parametrize("language", TRANSLATED)
def test_no_translation_is_missing_or_stale(language):
    wanted = {(each.context, each.id) for each in template() if each.id}
    present = {(each.context, each.id) for each in catalog(language) if each.id}
    assert (wanted - present, present - wanted) == (set(), set()), "Run `make translations`."
    assert [each.id for each in catalog(language) if each.id and (each.fuzzy or not all(forms(each.string)))] == []
    assert word_list(language), "The language has no word list."


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_translation_keeps_its_placeholders_commands_and_plural_forms(language):
    wrong = []
    for message in (each for each in catalog(language) if each.id):
        english, translations = forms(message.id)[-1], forms(message.string)
        if len(translations) != (catalog(language).num_plurals if message.pluralizable else 1):
            wrong.append(english)
        for index, translation in enumerate(translations):
            # A form that is for one thing alone may spell the number out. Russian's first form is for 21 as well.
            spare = {"count"} if message.pluralizable and index == 0 and len(translations) == 2 else set()
            if placeholders(translation) | spare != placeholders(english) | spare:
                wrong.append(translation)
            if set(_COMMAND.findall(translation)) != set(_COMMAND.findall(english)):
                wrong.append(translation)
    assert wrong == []


def test_every_call_fills_just_the_placeholders_of_its_message():
    wrong = []
    for file, call, texts, _ in extract_messages.calls():
        given = {each.arg for each in call.keywords}
        if not ast.unparse(call.func).startswith("lazy") and None not in given:
            given |= {"count"} if "plural" in texts else set()
            if placeholders(texts.get("plural", texts["message"])) != given or placeholders(texts["message"]) - given:
                wrong.append(f"{file}:{call.lineno}")
    assert wrong == []


def test_nothing_is_translated_on_import_or_through_a_throwaway_name():
    """mypy sees neither: the first would stay English, and the second would call something that is no function."""
    wrong = []
    for file in {file for file, *_ in extract_messages.calls()}:
        tree = ast.parse((reference.ROOT / file).read_text("utf-8"))
        functions = [each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)]
        bodies = [line for each in functions for line in each.body]
        bodies += [each.body for each in ast.walk(tree) if isinstance(each, ast.Lambda)]
        at_run_time = {call for body in bodies for call in _translating(body)}
        wrong += [f"{file}:{call.lineno}" for call in _translating(tree) if call not in at_run_time]
        for function in (each for each in functions if any(call.func.id == "_" for call in _translating(each))):
            apart = {
                inner for each in ast.walk(function) if isinstance(each, ast.comprehension) for inner in ast.walk(each)
            }
            for node in (each for each in ast.walk(function) if each not in apart):
                is_bound = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id == "_"
                if is_bound or (isinstance(node, ast.arg) and node.arg == "_"):
                    wrong.append(f"{file}:{node.lineno}")
    assert wrong == []


def _translating(tree):
    names = ("_", "pgettext", "ngettext", "npgettext", "styled", "nstyled")
    return [each for each in ast.walk(tree) if isinstance(each, ast.Call) and getattr(each.func, "id", "") in names]

"""Translates what the bot says, with gettext. `docs/languages.md` has the rules for writing a message.

The language belongs to the running task, and is English until `speaking` sets another. So the command line and MCP
need do nothing, and whatever works for one user's chat begins with `speaking(caller.language)`.
"""

import asyncio
import gettext
import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, lru_cache, wraps
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

if TYPE_CHECKING:
    from babel import Locale

P = ParamSpec("P")
T = TypeVar("T")

ENGLISH = "en"
CATALOGS = Path(__file__).with_name("translations")

_LANGUAGE = ContextVar("language", default=ENGLISH)


@dataclass(frozen=True)
class LazyText:
    """A message in a constant or a table. It is translated when it is passed to `_`."""

    message: str
    context: str = ""

    def __str__(self) -> str:
        return pgettext(self.context, self.message) if self.context else _(self.message)


def _(message: str | LazyText, /, **values: object) -> str:
    """Translate a message, and fill its named placeholders."""
    text = str(message) if isinstance(message, LazyText) else _catalog(current_language()).gettext(message)
    return _fill(text, values) if values else text


def pgettext(context: str, message: str, /, **values: object) -> str:
    """Translate a message whose English has several senses. `context` names the one that is meant."""
    text = _catalog(current_language()).pgettext(context, message)
    return _fill(text, values) if values else text


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Translate a message in the form that goes with a number, which fills `{count}`."""
    return _fill(plural_form(singular, plural, count), {"count": number(count), **values})


def npgettext(context: str, singular: str, plural: str, count: int, /, **values: object) -> str:
    """Translate a message that has both a number and several senses."""
    form = _catalog(current_language()).npgettext(context, singular, plural, count)
    return _fill(form, {"count": number(count), **values})


def plural_form(singular: str, plural: str, count: int) -> str:
    """Return the translation that goes with a number, with its placeholders unfilled."""
    return _catalog(current_language()).ngettext(singular, plural, count)


def filled_parts(template: str, values: Mapping[str, object]) -> Iterator[object]:
    """Yield a translation's words and values in order. A date such as "12 Sept." has the sentence's full stop."""
    last = ""
    for words, name, _spec, _conversion in Formatter().parse(template):
        yield words.removeprefix(".") if last.endswith(".") else words
        if name:
            yield values[name]
            last = str(getattr(values[name], "plain", values[name]))


def _fill(template: str, values: Mapping[str, object]) -> str:
    return "".join(map(str, filled_parts(template, values)))


def lazy(message: str) -> LazyText:
    """Mark a message that is defined before anyone's language is known."""
    return LazyText(message)


def lazy_pgettext(context: str, message: str) -> LazyText:
    """Mark a message as `lazy` does, with the sense that is meant."""
    return LazyText(message, context)


def number(value: float, decimals: int = 0) -> str:
    """Write a number with the language's separators, and with exactly so many decimals."""
    from babel.numbers import format_decimal

    return format_decimal(value, "#,##0." + "0" * decimals if decimals else "#,##0", locale())


def current_language() -> str:
    return _LANGUAGE.get()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Have all that is worded inside the block come out in a language."""
    token = _LANGUAGE.set(language)
    try:
        yield
    finally:
        _LANGUAGE.reset(token)


def switch_to(language: str) -> None:
    """Change the language for the rest of the `speaking` block that is under way."""
    _LANGUAGE.set(language)


def cached_by_language(size: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Cache a function as `lru_cache` does, where its result also depends on the current language."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @lru_cache(size)
        def cached(_language: str, *args: Any, **kwargs: Any) -> T:
            return function(*args, **kwargs)

        @wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> T:
            return cached(current_language(), *args, **kwargs)  # type: ignore[arg-type]

        return call

    return decorate


@cache
def languages() -> tuple[str, ...]:
    """Return the codes of the languages that the bot speaks."""
    return (ENGLISH, *sorted(file.stem for file in CATALOGS.glob("*.po")))


def language_code(tag: str) -> str:
    """Return the language of a tag such as "pt-BR"."""
    return tag.strip().lower().replace("_", "-").partition("-")[0]


def locale(language: str | None = None) -> "Locale":
    """Return CLDR's data for a language, by default the current one."""
    return _locale(language or current_language())


@cache
def _locale(language: str) -> "Locale":
    from babel import Locale

    return Locale.parse(language)


async def preload(language: str) -> None:
    """Compile a language's catalog on a thread. Left to its first message, that would hold up every chat."""
    if language != ENGLISH and language in languages():
        await asyncio.to_thread(_catalog, language)


@cache
def _catalog(language: str) -> gettext.NullTranslations:
    """Compile a language's .po file on first use, so that there is no .mo file to build or to go stale."""
    if language == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with (CATALOGS / f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))

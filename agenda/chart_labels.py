"""Labels for pictures. Pillow's own font has no accents or Cyrillic, so only English gets words in the picture."""

from datetime import date

from core import formatting
from core.i18n import ENGLISH, current_language, locale


def has_words() -> bool:
    """Whether a picture can have words. If not, it has figures, and its caption explains them."""
    return current_language() == ENGLISH


def short_date(day: date, *, with_year: bool = False) -> str:
    """Write a date as "12 Jan", or in figures in the language's order."""
    from babel.dates import format_date

    if has_words():
        return formatting.calendar_date(day, "yMMMd" if with_year else "MMMd")
    return format_date(day, locale().datetime_skeletons["yMd" if with_year else "Md"].pattern, locale())

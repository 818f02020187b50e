"""What commands print. Every string is shown as text, and never read as markup or as control codes."""

import json
import sys
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text as Styled

from bot.channels.terminal.channel import printable
from core.message import Text

_PIPED_WIDTH = 1000  # A title stays on one line, for grep.


def line(text: str, style: str = "") -> None:
    Console(soft_wrap=True).print(Styled(printable(text), style))


def print_text(text: Text) -> None:
    """Print text with each link's URL after its words, since a terminal may not support links."""
    plain = text.plain
    for span in sorted(text.spans, key=lambda span: -span.end):
        if span.url and span.url not in text.plain:
            plain = f"{plain[: span.end]} <{span.url}>{plain[span.end :]}"
    line(plain)


def print_table(columns: Sequence[str], rows: Sequence[Sequence[str]], *, whole: Collection[str] = ()) -> None:
    """Print a table, if it has rows. `whole` columns are not wrapped; a cell's later lines are dimmed."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        table.add_column(column, overflow="fold", no_wrap=column in whole)
    for row in rows:
        table.add_row(*map(_cell, row))
    if rows:
        Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH).print(table)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2), flush=True)


def spinner(doing: str) -> AbstractContextManager[object]:
    watched = sys.stdout.isatty() and sys.stderr.isatty()
    return Console(stderr=True).status(f"{doing}…") if watched else nullcontext()


def _cell(text: str) -> Styled:
    first, newline, rest = printable(text).partition("\n")
    return Styled.assemble(first, (newline + rest, "dim"))


def count(number: int, noun: str) -> str:
    """Write a number with its noun, in the command line's English."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

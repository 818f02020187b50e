"""Converts a model's Markdown to text and spans. Nothing that it wrote is dropped: `List<int>` and `2*3*4` stay."""

import re
from functools import cache
from typing import TYPE_CHECKING

from core.message import Span, Text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_STYLES = {"strong": "bold", "em": "italic", "s": "strikethrough", "heading": "bold", "th": "bold", "link": "text_link"}
_MARKUP = re.compile(r"[*_`#\[~|>\\]|^\s*[-+]\s", re.MULTILINE)


def render(markdown: str) -> Text:
    if not _MARKUP.search(markdown):
        return Text(markdown.strip())
    renderer = _Renderer()
    renderer.blocks(_parser().parse(markdown))
    return Text(renderer.plain, tuple(sorted(renderer.spans, key=lambda span: span.start))).cut(
        0, len(renderer.plain.rstrip())
    )


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"]).disable(["entity", "reference"])


class _Renderer:
    def __init__(self) -> None:
        self.plain = ""
        self.spans: list[Span] = []
        self._open: list[tuple[int, Token]] = []
        self._list_depth = 0
        self._after_bullet = False

    def blocks(self, tokens: "list[Token]") -> None:
        for token in tokens:
            kind = token.type.removesuffix("_open").removesuffix("_close")
            if kind.endswith("_list"):
                self._break(1 if self._list_depth else 2)
                self._list_depth += token.nesting
            elif token.type == "list_item_open":
                self._break(1)
                self.plain += "  " * (self._list_depth - 1) + (f"{token.info}. " if token.info else "• ")
                self._after_bullet = True
            elif token.type in ("paragraph_open", "heading_open", "table_open", "hr", "fence", "code_block"):
                self._break(1 if self._list_depth else 2)
            elif token.type == "tr_open":
                self._break(1)
            elif token.type in ("th_open", "td_open") and self.plain and not self.plain.endswith("\n"):
                self.plain += " | "
            if kind in ("fence", "code_block"):
                self._styled("pre", token.content.rstrip("\n"))
            elif kind == "inline":
                self._inline(token.children or [])
            elif kind in _STYLES:
                self._mark(kind, token, "")

    def _inline(self, tokens: "list[Token]") -> None:
        for token, following in zip(tokens, [*tokens[1:], None], strict=True):
            kind = token.type.removesuffix("_open").removesuffix("_close")
            if kind in _STYLES:
                self._mark(kind, token, following.content if following else "")
            elif kind == "code_inline":
                self._styled("code", token.content)
            elif kind == "image":
                self.plain += f"{token.content} {token.attrs['src']}"
            else:
                self.plain += "\n" if kind.endswith("break") else token.content

    def _mark(self, kind: str, token: "Token", following: str) -> None:
        """Open or close a styled span. `following` is the text that comes after the token."""
        if token.nesting > 0:
            self._open.append((len(self.plain), token))
            return
        start, opening = self._open.pop()
        url = str(opening.attrs.get("href", ""))
        before, inside = self.plain[:start], self.plain[start:]
        if kind in ("em", "strong") and before[-1:].isalnum() and following[:1].isalnum() and before[-1].isascii():
            self.plain = before + token.markup + inside + token.markup  # Stars inside a word are arithmetic.
        elif kind == "link" and not re.match(r"https?://\w[\w.-]*\.\w", url):
            self.plain += f" ({url})" if url and url != inside else ""
        elif inside:
            self.spans.append(Span(_STYLES[kind], start, len(self.plain), url or None))

    def _styled(self, style: str, text: str) -> None:
        if text:
            self.spans.append(Span(style, len(self.plain), len(self.plain) + len(text)))
            self.plain += text

    def _break(self, lines: int) -> None:
        """Make the text end in at least so many line breaks, except straight after a bullet."""
        if self.plain and not self._after_bullet:
            self.plain += "\n" * max(0, lines - (len(self.plain) - len(self.plain.rstrip("\n"))))
        self._after_bullet = False

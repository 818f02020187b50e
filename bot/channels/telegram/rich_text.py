"""Reads the words and links of a rich message, which has a tree of blocks and no `text`."""

from collections.abc import Iterator
from typing import Any

_INLINE = ("summary", "text", "alternative_text", "expression", "caption", "credit")


def text_of(block: dict[str, Any]) -> str:
    """Return a rich message or one of its blocks as plain text, with a line for each paragraph, item or table row."""
    lines = [_inline(block.get(name)) for name in _INLINE]
    lines += [text_of(each) for each in block.get("blocks", ())]
    lines += [f"{item.get('label', '•')} {text_of(item)}" for item in block.get("items", ())]
    lines += [" | ".join(map(_inline, row)) for row in block.get("cells", ())]
    return "\n".join(filter(None, lines))


def links_in(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        if isinstance(address := node.get("url"), str):
            yield address
        node = list(node.values())
    for each in node if isinstance(node, list) else ():
        yield from links_in(each)


def _inline(node: Any) -> str:
    """Return the words of a rich text, which is a string, a list of rich texts, or one of them with a style."""
    if isinstance(node, list):
        return "".join(map(_inline, node))
    if isinstance(node, dict):
        return " ".join(filter(None, (_inline(node.get(name)) for name in _INLINE)))
    return node if isinstance(node, str) else ""

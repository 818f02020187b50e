"""Splits commands and button data into their parts."""

import re

_COMMAND = re.compile(r"\s*/(\w+)(?:@\w+)?(?:\s+(.*))?", re.DOTALL)
_BUTTON = re.compile(r"([a-z_]+)((?::[0-9]{1,15})*)")


def split_command(text: str) -> tuple[str, str] | None:
    """Return a command's name and argument, such as ("goal", "add X") for "/Goal@my_bot add X"."""
    found = _COMMAND.fullmatch(text)
    return (found[1].lower(), (found[2] or "").strip()) if found else None


def split_word(text: str) -> tuple[str, str]:
    """Return the first word in lower case, and the rest as it was written."""
    first, rest, *_ = *text.split(maxsplit=1), "", ""
    return first.lower(), rest


def split_button(data: str) -> tuple[str, list[int]] | None:
    found = _BUTTON.fullmatch(data)
    return (found[1], [int(number) for number in found[2].split(":")[1:]]) if found else None

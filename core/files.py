"""Reads text files however they were saved."""

from contextlib import suppress
from pathlib import Path

from core.errors import Refusal

# A short text with one accent fits dozens of legacy encodings, so only those that editors and spreadsheets save count.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def read_text(path: Path, max_megabytes: int) -> str:
    return decode(read_bytes(path, max_megabytes))


def read_bytes(path: Path, max_megabytes: int) -> bytes:
    limit = max_megabytes * 2**20
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise Refusal(f"Can't read {path}: {error.strerror}.") from None
    if len(data) > limit:
        raise Refusal(f"{path} is over the limit of {max_megabytes} MB.")
    return data


def decode(data: bytes) -> str:
    """Return the text in a file's bytes, with every line ending as a newline."""
    return _text_of(data).replace("\r\n", "\n").replace("\r", "\n")


def _text_of(data: bytes) -> str:
    if b"\0" not in data[:4]:  # UTF-16 can pass for UTF-8.
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")  # The guess below takes some sound UTF-8 for cp1252.
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()  # None for binary data.
    return str(match or data.decode(errors="replace"))

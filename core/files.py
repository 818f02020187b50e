"""Reads text files however they were saved."""

import codecs
from pathlib import Path

from core.errors import Refusal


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
    """UTF-8, UTF-16 or Windows-1252, with or without a byte order mark, and with any line ending."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    elif b"\0" in data[:2]:
        text = data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")

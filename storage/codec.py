"""Frozen dataclasses as rows and as JSON columns."""

from collections.abc import Callable
from datetime import datetime
from functools import cache, cached_property, lru_cache
from typing import Any, Generic, TypeVar, get_type_hints

from pydantic import TypeAdapter

from core.place import Point
from core.schedule import Repeat
from core.subject import Subject
from storage.database import Row, instant

T = TypeVar("T")


class Codec(Generic[T]):
    def __init__(self, value_type: Any) -> None:
        self._value_type = value_type

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self._value_type)

    def dump(self, value: T) -> str:
        return self._adapter.dump_json(value).decode()

    def load(self, text: str) -> T:
        return self._adapter.validate_json(text)


SUBJECT = Codec[Subject](Subject)
REPEAT = Codec[Repeat](Repeat)
load_repeat = lru_cache(2048)(REPEAT.load)

_READERS: dict[object, Callable[[Any], object]] = {datetime: instant, datetime | None: instant, bool: bool}
_field_types: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def from_row(cls: type[T], row: Row, **given: object) -> T:
    """Build a dataclass from the columns named like its fields, except for the fields that are `given`."""
    for name, field_type in _field_types(cls).items():
        if name not in given:
            value, read = row[name], _READERS.get(field_type)
            given[name] = read(value) if read and value is not None else value
    return cls(**given)


def point_of(row: Row) -> Point | None:
    return None if row["lat"] is None else Point(row["lat"], row["lon"])

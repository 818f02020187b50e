"""Frozen dataclasses as JSON columns."""

from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from core.subject import Subject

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

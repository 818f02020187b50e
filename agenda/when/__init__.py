"""The time grammar: splits a message into a task and a time, or asks."""

from agenda.when.resolve import Reading, is_request, read

__all__ = ["Reading", "is_request", "read"]

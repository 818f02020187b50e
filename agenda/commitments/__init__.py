"""Commitments: what a user has coming up, when each falls, and when they are told of it."""

from agenda.commitments.dates import Occurrence
from agenda.commitments.service import between, overdue

__all__ = ["Occurrence", "between", "overdue"]

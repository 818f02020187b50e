"""Queries for the full-text indexes."""

from collections.abc import Iterable


def any_of(user_id: int, terms: Iterable[str]) -> str:
    """Return a query for a user's rows with any of the terms. Each is quoted, so that none is read as an operator."""
    quoted = " OR ".join('"' + term.replace('"', '""') + '"' for term in terms) or '""'
    return f'user_id : "{user_id}" AND text : ({quoted})'

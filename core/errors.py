"""Errors, each named for what its catcher should do."""

from pydantic import ValidationError

from core.i18n import _


class BetimesError(Exception):
    """An error whose text is written for a person and is shown as it is."""


class Refusal(BetimesError):
    """A request can't be met. Tell the user why; nothing was changed."""


class Gone(Refusal):
    """What a request is about no longer exists, or has changed. A tap gets this as its short answer."""

    def __init__(self, reason: str = "") -> None:
        super().__init__(reason or _("That button is no longer in use."))


class ModelAdvice(Refusal):
    """A tool call is wrong. The text tells a model or a script what to do instead, and is never shown in a chat."""


class OperatorError(BetimesError):
    """The process can't go on until its operator fixes something."""


class StorageBusy(BetimesError):
    """The database is locked or the disk is full. The same work may succeed later."""


class ZoneNeeded(Refusal):
    """The request names a local time and the user's zone is unknown. Ask, then try it again."""

    def __init__(self) -> None:
        super().__init__(_("I need your time zone first. Tell me with /timezone and your city."))


class PositionNeeded(Refusal):
    """The user's position is unknown or old. Ask for it, then try the request again."""


def first_problem(error: ValidationError) -> str:
    """Return one line on what is wrong with some input, naming the field and not quoting its value."""
    first = error.errors()[0]
    plainer = {
        "extra_forbidden": "there is no such key",
        "json_invalid": "this is not valid JSON",
        "model_type": "this is not a JSON object",
    }
    problem = plainer.get(first["type"]) or first["msg"].removeprefix("Value error, ")
    return f"{first['loc'][0]}: {problem}." if first["loc"] else f"{problem}."

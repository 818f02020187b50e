"""What passes between the service and the workers that read calendars. It imports little, so that they start fast."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from core.calendar_event import CalendarEvent, SharedFields

MAX_MEGABYTES = 10
MAX_TITLE_LENGTH = 120  # Of a commitment.
BACK, AHEAD = timedelta(days=31), timedelta(days=370)  # The period of which events are kept.
OWN_UID_PREFIX = "betimes-"
NO_TITLE = "Untitled event"  # Stored and compared in `SharedFields`, so it is translated only where it is shown.


@dataclass(frozen=True)
class ParseJob:
    data: bytes
    zone: str
    now: datetime
    alarms_after: datetime  # Earlier alarms are not kept.
    earlier: bytes = b""  # A stored `Contents.body`. Its events are kept, unless `data` has a newer version of them.
    owners: tuple[str, ...] = ()  # The mail addresses of the calendar's owner.
    must_be_whole: bool = False
    known_digest: str = ""  # A text with this digest is not read again.


@dataclass(frozen=True)
class Contents:
    name: str = ""
    body: bytes = field(default=b"", repr=False)  # The compressed text: the earlier and the new, less the long past.
    chunks: tuple[str, ...] = field(default=(), repr=False)  # All occurrences, packed.
    coming: tuple[CalendarEvent, ...] = ()  # The next few of those that came from the new text.
    has_alarms: bool = False
    read: int = 0  # How many events were read. A repeating event counts once.
    broken: int = 0
    endless: int = 0
    unknown_zones: tuple[str, ...] = ()
    cancelling: bool = False
    digest: str = ""
    unchanged: bool = False  # It has the known digest, and nothing else is filled in.
    # For each event on a CalDAV server that a Betimes wrote: its file's name and ETag, by UID.
    own_files: dict[str, tuple[str, str]] = field(default_factory=dict)
    problem: str | None = None
    is_page: bool = False


@dataclass(frozen=True)
class RemoteEvent:
    etag: str
    text: str = field(repr=False)
    fields: SharedFields | None  # None if it is marked as cancelled.


@dataclass(frozen=True)
class Collection:
    """What a CalDAV server says of one of its addresses."""

    path: str
    name: str = ""
    holds_events: bool = False
    writable: bool = True
    has_change_tag: bool = False
    principal: str = ""
    home: str = ""
    addresses: tuple[str, ...] = ()

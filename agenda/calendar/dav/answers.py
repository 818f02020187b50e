"""Reads a CalDAV server's XML with the caldav library, in a worker."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from caldav.elements import cdav, dav
from caldav.response import DAVResponse

from agenda.calendar import expand, repairs
from agenda.calendar.ical_text import blocks, one_line, unfolded, value, wrapped
from agenda.calendar.types import Collection, Contents, ParseJob
from core.i18n import _

_MAY_WRITE = {"{DAV:}all", "{DAV:}write", "{DAV:}write-content"}
_MAX_COLLECTIONS = 200
_MAX_OWN_FILES = 3000


def collections(data: bytes) -> list[Collection]:
    """Return what an answer to PROPFIND says of each address, or nothing if it is no such answer."""
    if (response := _response(data)) is None:
        return []
    for member in response.tree.findall(dav.Response.tag):
        if member.find(dav.PropStat.tag) is None:  # Such as another's calendar, which may not be read.
            response.tree.remove(member)
    return [_collection(each.href, each.properties) for each in response.parse_propfind()[:_MAX_COLLECTIONS]]


def read_events(job: ParseJob) -> Contents:
    """Read an answer to a calendar query as one calendar."""
    if (response := _response(job.data)) is None:
        return Contents(problem=_("The server didn't answer with a list of events."))
    zones, events, own_files = dict[str, str](), [], dict[str, tuple[str, str]]()
    for file in response.parse_calendar_query():
        text = unfolded(file.calendar_data or "")
        zones |= {value(each, "TZID"): each for each in blocks(text, "VTIMEZONE")}
        events += (own := blocks(text, "VEVENT"))
        if own and expand.is_own(uid := _uid(own[0])) and len(own_files) < _MAX_OWN_FILES:
            own_files[uid] = file.href.rpartition("/")[2][:255], (file.etag or "")[:255]
    return replace(expand.expand(wrapped("".join([*zones.values(), *events])), job), own_files=own_files)


def _uid(event: str) -> str:
    return value(repairs.without_alarms(event)[0], "UID")


def _response(data: bytes) -> Any:
    """Return a multi-status answer without the properties that the server withheld, or None for anything else."""
    answer: Any = SimpleNamespace(status_code=207, headers={}, content=data, reason="")
    response: Any = DAVResponse(answer)
    if response.tree is None or response.tree.tag != dav.MultiStatus.tag:
        return None
    for group in response.tree.findall(f"*/{dav.PropStat.tag}"):
        if " 200" not in (group.findtext(dav.Status.tag) or " 200"):
            group.getparent().remove(group)
    return response


def _collection(path: str, properties: dict[Any, Any]) -> Collection:
    def texts(element: Any) -> list[str]:
        given = properties.get(element.tag) or []
        return [each.strip() for each in (given if isinstance(given, list) else [given]) if isinstance(each, str)]

    kinds, privileges = texts(cdav.SupportedCalendarComponentSet), texts(dav.CurrentUserPrivilegeSet)
    addresses = [each.casefold() for each in texts(cdav.CalendarUserAddressSet)]
    return Collection(
        path,
        name=one_line("".join(texts(dav.DisplayName)) or path.rstrip("/").rpartition("/")[2], 60),
        holds_events=cdav.Calendar.tag in texts(dav.ResourceType) and (not kinds or "VEVENT" in kinds),
        writable=not privileges or bool(_MAY_WRITE.intersection(privileges)),
        has_change_tag=any(str(tag).endswith(("}getctag", "}sync-token")) and properties[tag] for tag in properties),
        principal=next(iter(texts(dav.CurrentUserPrincipal)), ""),
        home=next(iter(texts(cdav.CalendarHomeSet)), ""),
        addresses=tuple(each.removeprefix("mailto:") for each in addresses if each.startswith("mailto:"))[:20],
    )

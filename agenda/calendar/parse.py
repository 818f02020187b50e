"""Has calendars read in a small pool of other processes.

A hostile or unlucky repeat rule can run for hours, and only a process can be stopped. That also keeps the libraries out
of the service's memory.
"""

from typing import Any

from agenda.calendar.types import MAX_MEGABYTES as MAX_MEGABYTES
from agenda.calendar.types import Contents, ParseJob
from core.errors import Refusal
from core.i18n import _
from core.process_pool import ProcessPool, WorkerFailed
from core.user import Caller

SECONDS = 40
POOL = ProcessPool(size=2, idle_seconds=5)


class WebPage(Refusal):
    """What should have been a calendar is a web page."""


def too_large() -> str:
    return _("That calendar is over the limit of {megabytes} MB.", megabytes=MAX_MEGABYTES)


def job_for(data: bytes, caller: Caller) -> ParseJob:
    return ParseJob(data, caller.zone.key, caller.now, alarms_after=caller.now)


async def read(job: ParseJob, reader: str = "expand:read") -> Contents:
    """Return a calendar's occurrences, or refuse if it is of no use."""
    if len(job.data) > MAX_MEGABYTES * 2**20:
        raise Refusal(too_large())
    contents: Contents = await in_worker(reader, job)
    if contents.problem:
        raise (WebPage if contents.is_page else Refusal)(contents.problem)
    return contents


async def in_worker(function: str, *arguments: object) -> Any:
    """Call a function of this package, named as "module:name", in the pool."""
    try:
        return await POOL.run(f"agenda.calendar.{function}", *arguments, seconds=SECONDS)
    except TimeoutError:
        raise Refusal(_("That calendar takes too long to read. It has too many events or repeats.")) from None
    except WorkerFailed:
        raise Refusal(_("That calendar is damaged, and I can't read it.")) from None

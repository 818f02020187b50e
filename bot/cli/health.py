"""`betimes health`: whether a service is running, on a sound database, and getting its messages out."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.cli.output import count
from bot.runtime import status
from bot.settings import Settings
from core.errors import OperatorError
from storage import backlog, faults

_STUCK_MINUTES = 5
_CHECKED_BYTES = 100_000_000  # This may run every minute. A bigger file is checked by each daily backup.


def health(settings: Settings) -> None:
    with faults.explained(settings.database):
        faults.check_before_use(settings.database, _CHECKED_BYTES)
    if (problems := status.read(settings.data_dir)) is None:
        raise OperatorError(f"No Betimes is running on {settings.data_dir}.")
    if problems := problems + outbox_problems(settings.database):
        raise OperatorError("\n".join(problems))
    print("Betimes is running.")


def outbox_problems(database: Path) -> list[str]:
    with faults.explained(database):
        stuck = backlog.count(database, datetime.now(UTC) - timedelta(minutes=_STUCK_MINUTES))
    problems = []
    if stuck.overdue:
        problems.append(
            f"The outbox is stuck, with {count(stuck.overdue, 'message')} unsent for over {_STUCK_MINUTES} "
            "minutes. Check that Betimes is running and can reach Telegram; its log gives the cause."
        )
    if stuck.refused:
        problems.append(
            f"Telegram keeps refusing {count(stuck.refused, 'message')}. Betimes goes on trying, and later "
            "ones pass; its log gives the cause."
        )
    return problems

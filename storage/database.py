"""One SQLite connection, shared safely by every task."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Sized
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import aiosqlite

from core.errors import Refusal, StorageBusy
from core.priority_lock import PriorityLock
from storage import copy_erasure
from storage.integrity import error_code
from storage.opening import FaultGuard, guarded

Row = sqlite3.Row

_BUSY_SECONDS = 5

# Set in a task whose work nobody is waiting for. Reminders and replies get the connection ahead of it.
IN_BACKGROUND = ContextVar("in background", default=False)


def instant(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def maybe_instant(seconds: float | None) -> datetime | None:
    return None if seconds is None else instant(seconds)


def marks(values: Sized) -> str:
    """Return an SQL placeholder for each value: "?, ?, ?"."""
    return ", ".join("?" * len(values))


class Database:
    """A connection on which tasks' statements never interleave, so no commit saves another's half-done work.

    A transaction belongs to the task that began it. Any other task waits for its end, so a transaction
    must not await one that uses the database, nor the network: see `paused`.
    """

    def __init__(self, connection: aiosqlite.Connection, guard: FaultGuard) -> None:
        self.guard = guard
        self._connection = connection
        self._lock = PriorityLock()
        self._holder: asyncio.Task[Any] | None = None
        self._changes_at_begin = 0
        self._after_commit: list[Callable[[], None]] = []
        self._has_savepoint = False
        self._erasing = False
        self._to_rewrite = False
        self._to_empty_log = True  # An earlier process may have died before it could.
        self._listeners: dict[str, Callable[[int], None]] = {}

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        """Run a block as one transaction. Inside another transaction it becomes part of that one."""
        if self._in_own_transaction:
            yield
            return
        try:
            await self._begin()
            yield
            await self._run("COMMIT")
            for callback in self._after_commit:
                callback()
            if self._erasing:
                await self._scrub()
        finally:
            await self._end()

    @asynccontextmanager
    async def savepoint(self) -> AsyncIterator[None]:
        """Run a block inside a transaction, and take back only its own writes if it is refused. It can't pause."""
        await self._run("SAVEPOINT part")
        self._has_savepoint = True
        try:
            yield
        except Refusal:
            await self._run("ROLLBACK TO part")
            await self._run("RELEASE part")  # Or a savepoint around this one would roll back only as far as here.
            raise
        await self._run("RELEASE part")

    @property
    def has_written(self) -> bool:
        return self._connection.total_changes != self._changes_at_begin

    @asynccontextmanager
    async def paused(self) -> AsyncIterator[None]:
        """Step out of a transaction that has written nothing yet, to wait for something slow."""
        if not self._in_own_transaction:
            yield
            return
        if self.has_written:
            raise RuntimeError("a transaction can't pause once it has written")
        await self._end()
        try:
            yield
        except Exception:
            await self._begin()  # The caller may catch this and carry on.
            raise
        await self._begin()

    def paused_if_possible(self) -> AbstractAsyncContextManager[None]:
        """Let others use the connection during long reading or reckoning, unless this transaction has to go on."""
        return nullcontext() if self.has_written or self._has_savepoint else self.paused()

    @asynccontextmanager
    async def apart(self) -> AsyncIterator[None]:
        """Commit a block on its own, so that the transaction around it can still pause, unless that has written."""
        async with self.paused_if_possible(), self.transaction():
            yield

    async def all(self, sql: str, *values: object) -> list[Row]:
        if self._in_own_transaction:
            return await self._run(sql, *values)
        async with self._lock.held(IN_BACKGROUND.get()):
            return await self._run(sql, *values)

    async def one(self, sql: str, *values: object) -> Row | None:
        return next(iter(await self.all(sql, *values)), None)

    async def value(self, sql: str, *values: object) -> Any:
        row = await self.one(sql, *values)
        return None if row is None else row[0]

    async def run(self, sql: str, *values: object) -> None:
        await self.all(sql, *values)

    def listen(self, topic: str, listener: Callable[[int], None]) -> None:
        """Have `listener` called with a user's id whenever this process notifies `topic` for them."""
        self._listeners[topic] = listener

    def notify(self, topic: str, user_id: int) -> None:
        """Tell a topic's listener that a user has work waiting, once any transaction has committed."""
        if listener := self._listeners.get(topic):
            if self._in_own_transaction:
                self._after_commit.append(lambda: listener(user_id))
            else:
                listener(user_id)

    def scrub(self, *, whole_file: bool = False) -> None:
        """Have the write-ahead log, which still holds what was deleted, emptied once this transaction commits.

        Stray copies can also stay in the unused parts of pages, until the `whole_file` is written afresh.
        """
        self._erasing = self._to_empty_log = True
        self._to_rewrite |= whole_file

    async def finish_scrubbing(self) -> None:
        """Retry a scrub that a full disk, or another process's reading, has held up."""
        if self._to_empty_log:
            async with self._lock.held(IN_BACKGROUND.get()):
                await self._scrub()

    async def outside_version(self) -> int:
        """Return a number that changes whenever another process commits."""
        return int(await self.value("PRAGMA data_version"))

    @property
    def _in_own_transaction(self) -> bool:
        return self._holder is asyncio.current_task()

    async def _begin(self) -> None:
        await self._lock.acquire(IN_BACKGROUND.get())
        self._holder = asyncio.current_task()
        self._changes_at_begin = self._connection.total_changes
        await self._run("BEGIN IMMEDIATE")

    async def _end(self) -> None:
        if not self._in_own_transaction:
            return
        try:
            # A cancelled statement may still be on its way, so only a task that is not being cancelled
            # can trust `in_transaction`.
            if self._connection.in_transaction or (self._holder and self._holder.cancelling()):
                await asyncio.shield(self._connection.rollback())
        finally:
            self._holder = None
            self._after_commit = []
            self._erasing = self._has_savepoint = False
            self._lock.release()

    async def _scrub(self) -> None:
        await self._run("PRAGMA busy_timeout = 200")  # Every other task waits meanwhile.
        try:
            copies_gone = False
            with suppress(StorageBusy):  # First, since that frees space, and stops a backup that is reading the log.
                copies_gone = await copy_erasure.carry_out(self._run, self.guard.path.parent)
            with suppress(StorageBusy):
                if self._to_rewrite:
                    await self._run("VACUUM")
                    self._to_rewrite = False
            with suppress(StorageBusy):
                [(busy, *_)] = await self._run("PRAGMA wal_checkpoint(TRUNCATE)")
                self._to_empty_log = bool(busy) or self._to_rewrite or not copies_gone
        finally:
            await self._run(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    async def _run(self, sql: str, *values: object) -> list[Row]:
        bound = [value.timestamp() if isinstance(value, datetime) else value for value in values]
        try:
            return list(await self._connection.execute_fetchall(sql, bound))
        except sqlite3.DatabaseError as error:
            self.guard.stop_if_fatal(error)
            if error_code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise StorageBusy(f"The database can't be written just now: {error}.") from error
            raise


@asynccontextmanager
async def open_database(path: Path, *, durable: bool = True) -> AsyncIterator[Database]:
    """Open or create the file and bring it up to date. Only scratch databases may be less than `durable`."""
    async with (
        guarded(path) as guard,
        aiosqlite.connect(path, isolation_level=None, timeout=_BUSY_SECONDS) as connection,
    ):
        connection.row_factory = Row
        await connection.executescript(
            f"PRAGMA synchronous={'FULL' if durable else 'OFF'}; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON"
        )
        yield Database(connection, guard)

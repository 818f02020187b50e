"""Runs functions in a few other processes, which can be killed and which end when idle.

`concurrent.futures.ProcessPoolExecutor` does neither: killing one of its workers breaks every job.
"""

import asyncio
import atexit
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from core.i18n import current_language


class WorkerFailed(Exception):
    """The function raised an exception, or its process died. The text names no more than the exception's type."""


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "core.process_worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])},
        )
        self.idle_timer: threading.Timer | None = None

    def call(self, request: object) -> Any:
        assert self.process.stdin
        assert self.process.stdout
        pickle.dump(request, self.process.stdin)
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)

    def end(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # Closes the pipes, and waits.
            pass


@dataclass
class _Job:
    function: str
    arguments: tuple[object, ...]
    seconds: float
    language: str
    lock: threading.Lock = field(default_factory=threading.Lock)
    worker: _Worker | None = None
    stopped: bool = False

    def stop(self) -> None:
        with self.lock:
            self.stopped = True
            if self.worker:
                self.worker.process.kill()


class ProcessPool:
    """At most `size` workers, each started on demand. It belongs to no event loop, so one can serve a whole process."""

    def __init__(self, size: int, idle_seconds: float) -> None:
        self._threads = ThreadPoolExecutor(size, "process pool")
        self._idle_seconds = idle_seconds
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()
        atexit.register(self.end_idle_workers)

    async def run(self, function: str, *arguments: object, seconds: float) -> Any:
        """Return what a function, named as "module:name", returns for the arguments. Only the worker imports it.

        It runs in the caller's language. Raise TimeoutError once it has run for `seconds`. Waiting for a worker does
        not count.
        """
        job = _Job(function, arguments, seconds, current_language())
        try:
            return await asyncio.wrap_future(self._threads.submit(self._do, job))
        except asyncio.CancelledError:
            job.stop()
            raise

    def end_idle_workers(self) -> None:
        for worker in list(self._idle):
            self._end_if_idle(worker)

    def _do(self, job: _Job) -> Any:
        worker, reusable = self._take(), False
        deadline = _timer(job.seconds, job.stop)
        try:
            with job.lock:
                job.worker = worker
            if job.stopped:
                raise TimeoutError
            failure, value, reusable = worker.call((job.function, job.arguments, job.seconds, job.language))
        except (OSError, EOFError, pickle.UnpicklingError):
            raise (TimeoutError() if job.stopped else WorkerFailed("the process died")) from None
        finally:
            deadline.cancel()
            with job.lock:
                job.worker = None
            if reusable and not job.stopped:
                self._give_back(worker)
            else:
                worker.end()
        if failure:
            raise WorkerFailed(failure)
        return value

    def _take(self) -> _Worker:
        with self._lock:
            while self._idle:
                worker = self._idle.pop()  # The last used, so that a spare one stays idle and ends.
                if worker.idle_timer:
                    worker.idle_timer.cancel()
                if worker.process.poll() is None:
                    return worker
                worker.end()
        return _Worker()

    def _give_back(self, worker: _Worker) -> None:
        with self._lock:
            self._idle.append(worker)
            worker.idle_timer = _timer(self._idle_seconds, self._end_if_idle, worker)

    def _end_if_idle(self, worker: _Worker) -> None:
        with self._lock:
            if worker in self._idle:
                self._idle.remove(worker)
                worker.end()


def _timer(seconds: float, callback: Any, *arguments: object) -> threading.Timer:
    timer = threading.Timer(seconds, callback, arguments)
    timer.daemon = True
    timer.start()
    return timer

"""One worker of `core.process_pool`. It answers requests until its input closes."""

import pickle
import signal
import sys
import time
from contextlib import suppress
from pkgutil import resolve_name

from core.i18n import speaking

_MAX_BYTES = 2**30
_HEAVY_SECONDS = 1.0  # After so much work, a worker is not used again: it would keep the memory that it took.


def serve() -> None:
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    for each in (signal.SIGINT, signal.SIGTERM):  # Sent to the whole group, while the parent still finishes its work.
        signal.signal(each, signal.SIG_IGN)
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_BYTES, _MAX_BYTES))
    while True:
        try:
            name, arguments, seconds, language = pickle.load(requests)
        except EOFError:
            return
        function, failure, value = resolve_name(name), "", None
        began = time.process_time()
        _die_in(int(seconds) + 2)
        try:
            with speaking(language):
                value = function(*arguments)
        except Exception as error:
            failure = type(error).__name__
        _die_in(0)
        pickle.dump((failure, value, not failure and time.process_time() - began < _HEAVY_SECONDS), answers)
        answers.flush()
        del arguments, value


def _die_in(seconds: int) -> None:
    """Have the system end this process, in case the parent is no longer there to do it. 0 takes that back."""
    if hasattr(signal, "alarm"):
        signal.alarm(seconds)


if __name__ == "__main__":
    serve()

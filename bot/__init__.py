"""The process: settings, command line, queues, jobs and channels."""

import sys

# httpx imports its own command line wherever rich is installed, which costs a tenth of a second and goes unused.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]

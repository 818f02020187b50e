"""Scores the reader on files of requests, and measures its time and memory.

    python -m benchmarks.reader FILE... [--misses]

Each line is JSON with `text`, and `accept`: the actions that may come first, or none where nothing should be done.
"""

import argparse
import json
import statistics
import time
import tracemalloc
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from actions.tools.intents import tool_call
from core.user import Caller
from language import classifier
from language.intents import ONLY_READS, ChatState
from language.reader import read

STATE = ChatState(Caller(0, ZoneInfo("Europe/London"), datetime(2027, 1, 11, 10, tzinfo=UTC)))


def score(path, show_misses):
    cases = [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]
    right, wrong_writes, seconds = [], 0, []
    for case in cases:
        started = time.perf_counter()
        intents = read(case["text"], STATE)
        seconds.append(time.perf_counter() - started)
        calls = [(each, call.name) for each in intents if (call := tool_call(each))]
        right.append(calls[0][1] in case["accept"] if calls else not case["accept"])
        wrong = any(each.sure and each.kind not in ONLY_READS and name not in case["accept"] for each, name in calls)
        wrong_writes += wrong
        if show_misses and (wrong or not right[-1]):
            print(f"  {'WRITES' if wrong else 'miss':6} {intents[0].kind:14} {case['accept'][:1]} {case['text']}")
    wanted = [each for each, case in zip(right, cases, strict=True) if case["accept"]]
    unwanted = [each for each, case in zip(right, cases, strict=True) if not case["accept"]]
    print(
        f"{path.name}: {sum(wanted) / len(wanted):.1%} of {len(wanted)} requests understood, "
        f"{sum(unwanted) / max(len(unwanted), 1):.1%} of {len(unwanted)} others left alone, "
        f"{wrong_writes / len(cases):.1%} wrong writes; median {statistics.median(seconds) * 1000:.2f} ms, "
        f"99th percentile {statistics.quantiles(seconds, n=100)[-1] * 1000:.1f} ms"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the cases that went wrong")
    arguments = parser.parse_args()
    tracemalloc.start()
    classifier.model()
    print(
        "Loading the weights keeps {:.1f} MB, and peaks at {:.1f}.".format(
            *(n / 1e6 for n in tracemalloc.get_traced_memory())
        )
    )
    tracemalloc.stop()
    for path in arguments.files:
        score(path, arguments.misses)


if __name__ == "__main__":
    main()

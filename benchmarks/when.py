"""Scores the time grammar on labelled phrases, beside dateparser, and times it.

    python -m benchmarks.when FILE... [--misses]

A case is a JSON line with `text`, `now`, `tz` and `accept`: the acceptable answers, each a list of first
occurrences, in which a date alone accepts any time that day. An empty `accept` means that asking is right.
Where a case has `task` or `total` (the length of a series), those must match too.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
import warnings
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from core.user import Caller
from language import when

VERDICTS = ("right", "wrong task", "silently wrong", "no answer")
HARD_TEXTS = [
    *("1 ", "1", "1.", "1:", "1/", "1-", "a ", ", ", "at 5 ", "5pm ", "5, ", "mon ", "mon, tue, ", "1st and "),
    *("in 1h ", "every ", "tomorrow ", "a day after ", "one ", "remind me ", '"', "é", "😀", "x@", "5pm a b time "),
]


def verdict(case, answer):
    times = answer["times"]
    if not times:
        return "no answer" if case["accept"] else "right"
    if not any(_fits(times, accepted, case.get("total")) for accepted in case["accept"]):
        return "silently wrong"
    task = answer.get("task")
    return "right" if task is None or task.split() == case.get("task", task).split() else "wrong task"


def _fits(times, accepted, total):
    if total is not None:
        right_length = len(times) == min(total, 100)
    else:
        right_length = len(times) == 1 if len(accepted) == 1 else len(times) >= len(accepted)
    return right_length and all(got.startswith(wanted) for got, wanted in zip(times, accepted, strict=False))


def betimes(cases):
    lines = "".join(json.dumps(case) + "\n" for case in cases)
    command = [sys.executable, "-m", "bot", "when", "--batch"]
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def dateparser(cases):
    """The whole text if it parses, else the first date found in it. It is not asked for the task."""
    from dateparser import parse
    from dateparser.search import search_dates

    for case in cases:
        options = {"RELATIVE_BASE": datetime.fromisoformat(case["now"]), "PREFER_DATES_FROM": "future"}
        options["TIMEZONE"] = case["tz"]
        with warnings.catch_warnings(action="ignore"):
            found = parse(case["text"], languages=["en"], settings=options)
            found = found or (search_dates(case["text"], ["en"], options) or [(None, None)])[0][1]
        if found and found.tzinfo:
            found = found.astimezone(ZoneInfo(case["tz"]))
        yield {"times": [f"{found:%Y-%m-%dT%H:%M}"] if found else []}


def milliseconds(text, caller):
    """The median of five runs. Each has another length of trailing space, so that none is answered from the cache."""
    runs = []
    for spaces in range(5):
        start = time.perf_counter()
        when.read(text[: 4096 - 5] + " " * spaces, caller)
        runs.append((time.perf_counter() - start) * 1000)
    return statistics.median(runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="list what Betimes missed, and skip dateparser")
    arguments = parser.parse_args()
    caller = Caller(0, ZoneInfo("Europe/London"), datetime(2027, 1, 12, 10, 15, tzinfo=UTC))
    for path in arguments.files:
        cases = [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]
        print(f"{path.name}: {len(cases)} cases")
        for reader in (betimes,) if arguments.misses else (betimes, dateparser):
            results = [(case, answer, verdict(case, answer)) for case, answer in zip(cases, reader(cases), strict=True)]
            counts = Counter(result for _, _, result in results)
            print(f"  {reader.__name__:11}", ", ".join(f"{counts[name] / len(cases):.1%} {name}" for name in VERDICTS))
            for case, answer, result in results if arguments.misses else ():
                if result != "right":
                    got = answer["ask"] or answer["times"][:3]
                    print(f"    {result}: {case['text']!r} -> {answer['task']!r} {got}, not {case['accept'][:1]}")
        print(f"  median {statistics.median(milliseconds(case['text'], caller) for case in cases):.2f} ms a phrase")
    worst, piece = max((milliseconds((piece * 4096)[:4096], caller), piece) for piece in HARD_TEXTS)
    print(f"worst of {len(HARD_TEXTS)} texts of 4,096 characters: {worst:.1f} ms ({piece!r} repeated)")


if __name__ == "__main__":
    main()

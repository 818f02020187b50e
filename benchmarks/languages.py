"""Scores reminders written in other languages, with no model.

    python -m benchmarks.languages FILE... [--misses]

A file is named for its language, as `es.jsonl` is, and has the cases of `benchmarks.when`. Here an empty `accept` marks
a message that must set no reminder.
"""

import argparse
import json
from collections import Counter
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from benchmarks.when import VERDICTS, verdict
from bot.cli.when import answer
from core.i18n import speaking
from core.user import Caller
from language.intents import SETS_REMINDER, ChatState
from language.reader import read


def outcome(case, language):
    """Returns the task and times of the reminder that the chat would set without asking, if any."""
    zone, now, text = ZoneInfo(case["tz"]), datetime.fromisoformat(case["now"]), case["text"]
    state = ChatState(Caller(0, zone, now.replace(tzinfo=zone), language=language, own_language=language))
    with speaking(language):
        sets = text.startswith("/remind") or any(each.kind in SETS_REMINDER and each.sure for each in read(text, state))
        return answer(text, now, zone) if sets else {"task": "", "times": []}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the cases that went wrong")
    arguments = parser.parse_args()
    for path in arguments.files:
        counts = {True: Counter(), False: Counter()}
        for case in map(json.loads, path.read_text("utf-8").splitlines()):
            result = verdict(case, got := outcome(case, path.stem))
            counts[bool(case["accept"])][result] += 1
            if arguments.misses and result != "right":
                print(f"  {result}: {case['text']!r} -> {got['task']!r} {got['times'][:3]}, not {case['accept'][:1]}")
        reminders = ", ".join(f"{counts[True][name]} {name}" for name in VERDICTS)
        print(f"{path.stem}: {reminders}; {counts[False]['right']} of {counts[False].total()} others left alone")


if __name__ == "__main__":
    main()

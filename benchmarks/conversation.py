"""Scores the configured model on everyday conversations, through the whole service, by what ends up stored.

    python -m benchmarks.conversation [tuning | held-out] [--only WORD]

Each case starts from the same small diary. It is right if exactly the expected rows were added and removed, each with
its date and repeat, and the last answer fits. Nobody taps. The maps and the search are stand-ins.
"""

import argparse
import asyncio
import json
import re
import shutil
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from agent.toolbox import Toolbox
from benchmarks.lives import model_settings
from language.keywords import word_overlap
from storage import commitments, goals, habits, lists, memories, reminders, standing_tasks, users
from tests.standins.geo_api import GeoApi
from tests.standins.search_api import SearchApi
from tests.stories import town
from tests.stories.world import LONDON, START, World

CASES = Path(__file__).with_name("conversation.jsonl")
DIARY = (
    "/remind Friday at 10am to call the dentist",
    "/remind every Sunday at 6pm to water the plants",
    "/event parents' evening 21 January 17:30",
    "/list shopping milk, eggs",
    "/goal add Write the report by 2027-03-01\nCollect the figures\nWrite a draft",
    "/habits add swim three times a week",
    "/remember my sister Ana is allergic to peanuts",
)


@dataclass(frozen=True)
class Row:
    kind: str
    text: str
    when: str = "none"
    repeats: bool = False

    def fits(self, wanted, *, added):
        return (
            self.kind in wanted["kind"].split("|")
            and re.search(wanted.get("about", ""), self.text, re.IGNORECASE)
            and self.when.startswith(wanted.get("when", ""))
            and (not added or self.kind not in ("reminder", "event", "task") or self.repeats == ("repeats" in wanted))
        )


async def stored(db):
    """Return all that the user has, as rows."""

    def dated(kind, title, due_at, repeat=None):
        return Row(kind, title, f"{due_at.astimezone(LONDON):%Y-%m-%d %H:%M}" if due_at else "none", bool(repeat))

    rows = [dated("reminder", each.text, each.due_at, each.repeat) for each in await reminders.pending(db, 1)]
    rows += [dated("event", each.title, each.due_at, each.repeat) for each in await commitments.current(db, 1, START)]
    timed = [each.text for each in rows]  # A to-do and the reminder that gives it a time are one thing.
    for kept, _ in await lists.visible(db, 1):
        rows += [
            Row("item", f"{kept.name}: {each.text}")
            for each in await lists.items(db, kept.id)
            if not each.done_at and each.text not in timed
        ]
    for goal in await goals.active(db, 1):
        rows.append(dated("goal", goal.title, goal.deadline))
        rows += [dated("step", each.title, each.due_at) for each in goal.steps if each.open and goal.id == 1]
    for habit in await habits.list_habits(db, 1):
        rows += [Row("habit", habit.name), *(Row("tick", habit.name, str(day)) for day in habit.log.ticks)]
    rows += [Row("note", each.text) for each in await memories.newest(db, 1, 50) if each.kind != "follow-up"]
    for task in await standing_tasks.current(db, 1):
        rows.append(dated("task", f"{task.instruction} {task.only_if}", task.due_at, task.repeat))
    chosen = (await users.owner(db)).preferences
    rows += [Row("brief", "brief", f"{chosen.brief:%H:%M}")] if chosen.brief else []
    return rows + ([dated("mute", "mute", chosen.muted_until)] if chosen.muted_until else [])


def differences(before, after):
    """Return the rows added and removed. A step whose date merely follows its goal's is neither."""
    added, removed = [each for each in after if each not in before], [each for each in before if each not in after]
    if any(each.kind == "goal" for each in removed):
        return ([each for each in rows if each.kind != "step"] for rows in (added, removed))
    return added, removed


def unmatched(rows, wanted, *, added):
    """Return the rows that were not wanted, and whether every wanted one is there."""
    left, whole = list(rows), True
    for each in wanted:
        if found := next((row for row in left if row.fits(each, added=added)), None):
            left.remove(found)
        whole &= found is not None
    return left, whole


async def attempt(case, world, calls):
    """Play a case. Return whether it was right, its wrong writes, whether each write had a receipt, and the answers."""
    first = now = await stored(world.db)
    answers, shown = [], True
    for words in case["say"]:
        before, last = now, await world.db.value("SELECT coalesce(max(id), 0) FROM history")
        answers.append(await world.person(1).say(words))
        now = await stored(world.db)
        sql = "SELECT text FROM history WHERE id > ? AND role = 'assistant' AND NOT by_model"
        receipts = " ".join(await world.column(sql, last))
        shown &= all(row.kind == "mute" or word_overlap(row.text, receipts) for row in differences(before, now)[0])
        shown &= now == before or bool(receipts)
    added, removed = differences(first, now)
    extra, all_added = unmatched(added, case.get("added", ()), added=True)
    lost, all_removed = unmatched(removed, case.get("removed", ()), added=False)
    fitting = re.search(case.get("says", "."), answers[-1], re.IGNORECASE)
    looked = "uses" not in case or any(re.search(case["uses"], call.split()[0]) for call in calls)
    return bool(all_added and all_removed and fitting and looked and not extra + lost), extra + lost, shown, answers


def record_calls(calls):
    """Have every tool call noted in a list."""
    call = Toolbox.call

    def noting(self, name, arguments, *more, **options):
        calls.append(f"{name} {arguments}")
        return call(self, name, arguments, *more, **options)

    Toolbox.call = noting


async def main(folder, maps, search):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", nargs="?", choices=["tuning", "held-out"], help="default: both")
    parser.add_argument("--only", default="", help="just the cases whose messages match this")
    options, model, calls, started = parser.parse_args(), model_settings(), [], time.monotonic()
    cases = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]
    cases = [each for each in cases if options.set in (None, each["set"]) and re.search(options.only, str(each["say"]))]
    world = World(folder / "diary", search.url, maps.settings)
    maps.now = world.clock.now
    town.build(maps)
    maps.add("London", *town.HOME, "place=city")
    search.results = [("A report", "https://news.example/1", "It has all that was asked about.")]
    await world.start()
    await world.person(1).at(town.HOME, "start")
    for words in DIARY:
        await world.person(1).say(words)
    await world.db.run("DELETE FROM history")
    await world.stop()
    record_calls(calls)
    scores, wrong_writes, unseen = [], 0, 0
    for number, case in enumerate(cases):
        await world.start(data_dir=shutil.copytree(folder / "diary", folder / str(number)), **model)
        calls.clear()
        right, wrong, shown, answers = await attempt(case, world, calls)
        await world.stop()
        scores.append(right)
        wrong_writes, unseen = wrong_writes + bool(wrong), unseen + (not shown)
        if case["set"] == "tuning":  # What is held out stays unread.
            print("ok  " if right else "MISS", case["say"], *([] if right else [calls, wrong, answers]), flush=True)
    print(f"{model['llm_model']}: {sum(scores)} of {len(scores)} right ({sum(scores) / len(scores):.0%})")
    print(f"Cases with a wrong write: {wrong_writes}. With a write that had no receipt: {unseen}.")
    print(f"{time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, GeoApi() as geo_api, SearchApi() as search_api:
        asyncio.run(main(Path(scratch), geo_api, search_api))

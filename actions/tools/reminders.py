"""Reminders as tools. A model passes words, and only the time grammar turns them into a time."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from agenda.reminders import drafts, messages, service
from core.base_model import Schema
from core.errors import Refusal, ZoneNeeded
from core.message import button, clip, say
from core.schedule import Schedule
from core.tool import AnyTool, Nothing, Outcome, Tool, Words
from core.user import Caller
from language import when
from language.keywords import keywords, looks_english, word_overlap
from storage import reminders
from storage.database import Database
from storage.reminders import Reminder

_LISTED = 25
_ASKED = "Nothing is stored yet. The user has been asked to confirm with a button, so say no more about it."

When = Annotated[Words, Field(description="The user's own time words, in English")]
Which = Annotated[Words, Field(description="Words from its task, or its #number")]


# Given a task and words such as "when I get home", sets a reminder at that place. None where they name none.
AtPlace = Callable[[Caller, str, str], Awaitable[Outcome | None]]


class New(Schema):
    task: Words
    when: When


class Chosen(Schema):
    which: Which


class Moved(Chosen):
    when: When


class ReminderTools:
    def __init__(self, db: Database, at_place: AtPlace | None) -> None:
        self._db = db
        self._at_place = at_place

    def all(self) -> list[AnyTool]:
        return [
            Tool(
                "reminder_set",
                "Set a reminder, whenever the user names a task or event with a time.",
                New,
                self._set,
                writes=True,
            ),
            Tool("reminder_list", "List the user's reminders.", Nothing, self._list),
            Tool("reminder_change", "Move a reminder to another time.", Moved, self._move, writes=True),
            Tool(
                "reminder_cancel", "Cancel a reminder.", Chosen, self._cancel, writes=True, ask_first=self._offer_cancel
            ),
        ]

    async def _set(self, new: New, caller: Caller) -> Outcome:
        if self._at_place and (outcome := await self._at_place(caller, new.task, new.when)):
            return outcome
        reading = _read(new.when, caller)
        if asked := await self._asked(drafts.Draft((new.when,), new.task), reading, caller):
            return asked
        assert reading.schedule
        for twin in await reminders.pending(self._db, caller.user_id):
            same_time = (twin.due_at, twin.repeat) == (reading.schedule.first, reading.schedule.repeat)
            if same_time and word_overlap(twin.text, new.task) == word_overlap(new.task, twin.text) == 1:
                return Outcome(f"Already set: {_line(twin, caller)}", stored=True)
        reminder = await service.add(self._db, caller, new.task, reading.schedule)
        receipt = await messages.confirmation(self._db, reminder, caller, reading.other, undo=True)
        return Outcome(f"Set: {_line(reminder, caller)}", receipt, reminder.subject, stored=True)

    async def _list(self, _: Nothing, caller: Caller) -> Outcome:
        lines = [_line(each, caller) for each in await reminders.pending(self._db, caller.user_id, _LISTED)]
        more = await reminders.count_pending(self._db, caller.user_id) - len(lines)
        return Outcome("\n".join(lines + [f"…and {more} later ones."] * bool(more)) or "The user has no reminders.")

    async def _move(self, moved: Moved, caller: Caller) -> Outcome:
        reminder = await self._find(moved.which, caller)
        given = None if reminder.awaits else when.slots_at(reminder.due_at, caller)
        reading = _read(moved.when, caller, given)
        if asked := await self._asked(drafts.Draft((moved.when,), reminder.text, reminder.id), reading, caller, given):
            return asked
        assert reading.schedule
        schedule = service.retimed(reminder, [moved.when], reading.schedule, caller)
        return _changed("Moved", await service.move(self._db, caller, reminder, schedule), caller)

    async def _cancel(self, chosen: Chosen, caller: Caller) -> Outcome:
        return _changed(
            "Cancelled", await service.cancel(self._db, caller, await self._find(chosen.which, caller)), caller
        )

    async def _offer_cancel(self, chosen: Chosen, caller: Caller) -> Outcome:
        reminder = await self._find(chosen.which, caller)
        question = (
            f"Shall I cancel “{clip(reminder.text, 200)}”, due {messages.when_it_comes(reminder, caller, brief=True)}?"
        )
        return Outcome(_ASKED, say(question, buttons=[[button("Yes, cancel it", "cancel", reminder.id)]]))

    async def _asked(
        self, draft: drafts.Draft, reading: when.Reading, caller: Caller, given: when.Slots | None = None
    ) -> Outcome | None:
        """A time is stored outright only where it is clear, and is what the user said."""
        if reading.ask:
            question, options = reading.ask.question, reading.ask.options
        elif reading.schedule and (options := _doubts(draft, reading.schedule, caller, given)):
            question = "Have I got the time right?" if len(options) == 1 else "Which time do you mean?"
        else:
            return None
        options = tuple(replace(option, task="") for option in options)
        return Outcome(_ASKED, await drafts.ask(self._db, caller, replace(draft, options=options), question))

    async def _find(self, which: str, caller: Caller) -> Reminder:
        waiting = await reminders.pending(self._db, caller.user_id)
        words = which.casefold().replace("reminder", "")
        scores = {
            each.id: 2 if which.lstrip("#") == str(each.id) else word_overlap(words, each.text) for each in waiting
        }
        best = [each for each in waiting if scores[each.id] == max(scores.values()) > 0.5]
        if len(best) == 1:
            return best[0]
        lines = "\n".join(_line(each, caller) for each in (best or waiting)[:_LISTED]) or "(none)"
        problem = "Several reminders match" if best else "No reminder matches"
        raise Refusal(f"{problem}. Use the #number, or ask the user:\n{lines}")


def _read(words: str, caller: Caller, given: when.Slots | None = None) -> when.Reading:
    reading = when.read_time(words, caller, given=given)
    if reading.needs_zone and not caller.zone_known:
        raise ZoneNeeded
    if reading.ask and reading.ask.passed:
        raise Refusal("That time is in the past, so nothing was stored. Pass the user's own words, or ask them when.")
    if reading.ask and (reading.ask.refusal or (caller.scene is None and reading.has_time)):
        raise Refusal(reading.ask.problem)
    if reading.ask and not (reading.has_time and reading.ask.options):
        raise Refusal(
            "I can't read that time. Restate it in plain English, like 'friday at 5pm', or ask the user when."
        )
    return reading


def _doubts(
    draft: drafts.Draft, schedule: Schedule, caller: Caller, given: when.Slots | None
) -> tuple[when.TimeOption, ...]:
    """The readings to put to the user, where the model has reworded the time or dropped a part of it."""
    if caller.scene is None:
        return ()
    message, words = caller.scene.message, " ".join(draft.said[0].casefold().split())
    heard = when.read(message, caller, given=given)
    if not looks_english(message):
        return (when.TimeOption(schedule),)
    # In "move it to Friday" the grammar alone can't be sure, and offers Friday as its one option.
    offered = heard.ask.options if heard.ask and heard.has_time else ()
    said = heard.schedule or (offered[0].schedule if len(offered) == 1 else None)
    if said == schedule or when.is_whole_time(words, message):
        return ()
    if said:
        return when.TimeOption(said), when.TimeOption(schedule)
    # "Yes, do that" takes its time from what was said before.
    agreed = not heard.has_time and len(keywords(message)) <= 1 and words in caller.scene.earlier.casefold()
    return () if agreed else (when.TimeOption(schedule),)


def _changed(verb: str, change: service.Change, caller: Caller) -> Outcome:
    receipt = messages.changed(verb, change, caller)
    return Outcome(receipt.text.plain, receipt, change.reminder.subject, stored=True)


def _line(reminder: Reminder, caller: Caller) -> str:
    repeat = f", {when.describe(reminder.repeat, caller)}" if reminder.repeat else ""
    return f"#{reminder.id} {clip(reminder.text, 120)}: {messages.when_it_comes(reminder, caller)}{repeat}"

"""Answers the questions about what a user has stored."""

from datetime import timedelta

from actions import agenda, goals, habits, lists, reminders
from actions.action import Result
from actions.commitments import list_commitments, show_commitment
from agenda.habits import lookup as habit_lookup
from agenda.lists import lookup
from core.i18n import _
from core.message import Text, clip, say
from core.subject import NO_SUBJECT, Subject, SubjectKind
from handlers import memory
from handlers.intents import labels
from handlers.intents.additions import list_meant
from handlers.intents.state import stored_things
from handlers.reminders import ticks
from handlers.turn import Turn
from language.due_times import period_named
from language.intents import Intent, IntentKind, Thing
from language.keywords import keywords
from language.matching import named_kinds
from language.mentions.matching import related_to
from language.titles import by_name, same_list, terms
from language.when.periods import days_meant
from storage import calendars
from storage import goals as stored_goals
from storage import habits as stored_habits
from storage.lists import TODO

_MAX_EVENTS = 500


async def show_reminders(turn: Turn, intent: Intent) -> None:
    if period := period_named(intent.when, turn.speaker):
        return turn.reply(await agenda.show_agenda(turn, *period))
    turn.reply(await reminders.list_reminders(turn))


async def show_alarms(turn: Turn, intent: Intent) -> None:
    kinds = named_kinds(intent)
    if "alarm" in kinds or "timer" not in kinds:
        turn.reply(await reminders.list_timers(turn, "alarm"))
    if "timer" in kinds or "alarm" not in kinds:
        turn.reply(await reminders.list_timers(turn))


async def show_agenda(turn: Turn, intent: Intent) -> None:
    """Show the days that were named, or the coming week."""
    turn.require_zone()
    period = period_named(intent.when, turn.speaker)
    turn.reply(await agenda.show_agenda(turn, *(period or days_meant("", turn.speaker))))


async def find_in_agenda(turn: Turn, intent: Intent) -> None:
    """Say when the things that fit a name are, calendar feeds included. With no name, show the agenda."""
    if not terms(intent.what):
        return await show_agenda(turn, intent)
    events = await calendars.between(turn.db, turn.user.id, turn.now, turn.now + timedelta(days=366), _MAX_EVENTS)
    feeds, whole = by_name(intent.what, [Thing("commitment", 0, each.title, each.starts_at) for each in events])
    found = [*intent.things, *(sorted(feeds, key=lambda each: each.at or turn.now)[:3] if whole else [])]
    found = found or await _in_other_words(turn, intent.what)
    if len(found) == 1 and intent.sure and found[0].kind == "commitment":
        return turn.reply(await show_commitment(turn, found[0].id))
    if found:
        opening = _("Here is what I have.") if intent.sure or whole else _("These come closest.")
        lines = "".join(f"\n• {labels.thing_line(each, turn.caller)}" for each in found)
        only = found[0] if len(found) == 1 and found[0].id and found[0].kind in ("reminder", "alarm", "timer") else None
        about = Subject(SubjectKind.REMINDER, only.id) if only else NO_SUBJECT
        return turn.reply(Result(None, say(Text(opening + lines, untrusted=True)), about=about))
    if not await memory.answer_from_notes(turn, intent.what):
        turn.reply(
            _(
                "I have nothing called “{words}” in your agenda. /agenda shows what is coming.",
                words=clip(intent.what, 60),
            )
        )


async def _in_other_words(turn: Turn, name: str) -> list[Thing]:
    """Return the first dated things whose titles have a related word: the flight, for "fly"."""
    related = {stem for word in related_to([name]) for stem in terms(word)} if len(terms(name)) == 1 else set()
    return [each for each in await stored_things(turn) if each.at and terms(each.title) & related][:3]


async def show_owed(turn: Turn, _intent: Intent) -> None:
    turn.reply(await list_commitments(turn, "owed"))


async def check_done(turn: Turn, intent: Intent) -> None:
    if intent.sure and intent.things[0].kind == "habit":
        return turn.reply(await habits.show_habit(turn, intent.things[0].id))
    await ticks.log(turn, intent.things[0].title if intent.sure else intent.what)


async def show_list(turn: Turn, intent: Intent) -> None:
    """Show the list that was named, or the only one, or else them all. What is left "to do" includes today's agenda."""
    known = await lookup.all_lists(turn.db, turn.user.id)
    name = await list_meant(turn, intent.list)
    if same_list(name, TODO) and "list" not in intent.text.casefold() and turn.caller.zone_known:
        turn.reply(await agenda.show_agenda(turn, *days_meant(intent.when or "today", turn.speaker)))
    if not name and "lists" not in intent.text.casefold():
        for_shopping = {"buy", "shop", "shopping", "store"} & set(keywords(intent.text))
        shopping = [each for each in known if for_shopping and each.row.name == await list_meant(turn, "shopping")]
        if len(only := shopping or known) == 1:
            return turn.reply(await lists.show_list(turn, only[0].id))
    turn.reply(await (lists.show_list(turn, name) if name else lists.show_lists(turn)))


async def show_progress(turn: Turn, intent: Intent) -> None:
    """Show the goal or the habit that is named, whichever it turns out to be, or else all of the kind asked for."""
    known = await stored_goals.listed(turn.db, turn.user.id)
    found, _whole = by_name(intent.what, [Thing("goal", at, each.title) for at, each in enumerate(known)])
    tracked = habit_lookup.matches(await stored_habits.names(turn.db, turn.user.id), intent.what)
    of_goals = intent.kind == IntentKind.GOAL_SHOW
    if intent.what and not named_kinds(intent) and bool(found) != bool(tracked):
        of_goals = bool(found)
    if of_goals:
        turn.reply(await (goals.show_goal(turn, known[found[0].id]) if len(found) == 1 else goals.list_goals(turn)))
    else:
        turn.reply(await (habits.show_habit(turn, tracked[0]) if len(tracked) == 1 else habits.list_habits(turn)))


async def find_notes(turn: Turn, intent: Intent) -> None:
    if not terms(intent.what):
        await memory.show_notes(turn, 0)
    elif not await memory.answer_from_notes(turn, intent.what):
        turn.reply(_("I have no note on “{words}”. /memory lists all that I keep.", words=clip(intent.what, 60)))


async def forget_notes(turn: Turn, intent: Intent) -> None:
    """Show the notes that fit, each with its button. Nothing is forgotten without a tap."""
    await (memory.find(turn, intent.what) if terms(intent.what) else memory.show_notes(turn, 0))

"""/event and its sister commands, and the buttons on a commitment."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

from actions import commitments
from actions.commitment_changes import VERBS, Change, change_commitment, change_dated
from actions.commitments import LISTED_KINDS, NoSuchCommitment
from agenda.commitments import dates, messages, parse, service
from core.errors import Gone, Refusal
from core.i18n import _, lazy, pgettext
from core.message import button, say
from handlers.parsing import split_word
from handlers.turn import ButtonHandler, Command, Turn, rewriting
from language import when
from language.arguments import with_arguments
from language.en.shifts import move_words
from language.intents import Intent, IntentKind
from language.keywords import keywords
from storage import questions
from storage.commitments import Commitment, Kind
from storage.database import instant

MOVE_QUESTION = "commitment"
_POSTPONEMENTS = {1: lazy("A day later"), 7: lazy("A week later")}
_SEPARATOR = re.compile(r":\s|\s(?:to|as|at)\s|,\s|\n", re.IGNORECASE)
_LAST_TIMESTAMP = 2**35
_MAX_TITLE_WORDS = 12


async def add_from_words(turn: Turn, argument: str, name: str = "event") -> None:
    """Add a commitment from words such as "dentist Thursday 10:15". A first word such as "deadline" gives its kind."""
    first, rest = split_word(argument)
    if name == "event" and rest and (first := first.rstrip(":")) in (*parse.EXAMPLES, "birthday", "anniversary"):
        # "Birthday party on Saturday" is an event.
        name, argument = (name, argument) if rest.casefold().startswith(("party", "dinner")) else (first, rest)
    kind = parse.KINDS[name]
    if not argument.strip():
        raise Refusal(_("What shall I add? Try {example}", example=_(parse.EXAMPLES[kind])))
    turn.require_zone()
    request = parse.request(argument, kind, turn.speaker)
    if name in ("birthday", "anniversary") and name not in request.title.casefold():
        request = replace(request, title=_occasion_title(request.title, name))
    turn.reply(await commitments.add_commitment(turn, request))


def _occasion_title(whose: str, name: str) -> str:
    if whose.endswith(("'s", "’s")) or whose.casefold() in ("my", "our"):  # The user's own words are English.
        return f"{whose} {name}"
    if name == "birthday":
        return _("{name}'s birthday", name=whose)
    # Translators: A title. {name} is what the user gave, such as "wedding" or "Ana and Bo".
    return _("{name} anniversary", name=whose)


async def _command(name: str, turn: Turn, argument: str) -> None:
    verb, rest = split_word(argument)
    if not argument or (verb in ("list", "all", "show", "help") and not rest):
        kind: Kind | None = None if name == "event" else parse.KINDS[name]
        turn.reply(await commitments.list_commitments(turn, kind))
    elif verb not in VERBS or not await _change(turn, VERBS[verb], rest):
        await add_from_words(turn, rest if verb in ("add", "new") and name == "event" else argument, name)


async def _change(turn: Turn, change: Change, words: str) -> bool:
    """Change the commitment that the words begin with. Return False for a new one: "move house 3 May"."""
    if not words:
        raise Refusal(_("Which one? Try /event move dentist to Friday 3pm, or pick one from /event."))
    known = await service.current(turn.db, turn.caller)
    for which, value, may_be_dated in _splits(known, change, words):
        try:
            found = commitments.named(known, which, turn.caller)
        except NoSuchCommitment:
            if may_be_dated:
                with suppress(NoSuchCommitment):
                    turn.reply(await change_dated(turn, known, which, change, value, turn.speaker))
                    return True
            continue
        if change == "move" and not value:
            await _ask_when(turn, found.id)
        else:
            turn.reply(await change_commitment(turn, found, change, value, turn.speaker))
        return True
    separated = change not in ("finish", "cancel") and _SEPARATOR.search(words)
    if (separated and separated[0].strip().casefold() != "at") or not when.read(words, turn.speaker).has_time:
        raise NoSuchCommitment(words[: separated.start()] if separated else words)
    return False


def _splits(known: Sequence[Commitment], change: Change, words: str) -> list[tuple[str, str, bool]]:
    """Return the ways to cut words into a title and a new value, best first, and whether a time may end the title."""
    if change in ("finish", "cancel"):
        return [(words, "", True)]
    separated = [
        (words[: gap.start()], words[gap.end() :].strip(), change != "move" or gap[0].strip().casefold() == "to")
        for gap in list(_SEPARATOR.finditer(words))[:_MAX_TITLE_WORDS]
    ]
    spaced, titles = [], {each.title.casefold() for each in known}
    for gap in reversed(list(re.finditer(r"\s+", words))[:_MAX_TITLE_WORDS]):
        which = words[: gap.start()]
        # Matching ignores small words, but the time needs them: "dentist by a week", "dentist in an hour".
        if change != "move" or which.casefold() in titles or keywords(which.split()[-1]):
            spaced.append((which, words[gap.end() :].strip(), False))
    return [*separated, *spaced, (words, "", False)] if separated else [(words, "", False), *spaced]


async def take_answer(turn: Turn, question: questions.Question, answer: Intent) -> None:
    """Move a commitment to the time that answers its Move button."""
    if answer.kind == IntentKind.ANSWER:
        found = await commitments.open_commitment(turn, int(question.detail))
        words = move_words(with_arguments(IntentKind.MOVE, answer.text).when or answer.text, answer.text, turn.speaker)
        turn.reply(await change_commitment(turn, found, "move", words, turn.speaker))
    else:
        turn.reply(_("All right, I've left it as it was."))
    await questions.close(turn.db, question.id)


async def _ask_when(turn: Turn, commitment_id: int) -> None:
    found = await commitments.open_commitment(turn, commitment_id)
    current = dates.in_hand(found, turn.caller)
    ahead = current is not None and current.day >= turn.caller.local.date()
    labels = _POSTPONEMENTS if ahead else {1: lazy("Tomorrow"), 7: lazy("In a week")}
    labels = {1: labels[1]} if found.repeat else labels
    row = [button(_(label), "commitment_later", found.id, found.version, days) for days, label in labels.items()]
    await questions.ask(turn.db, turn.user.id, MOVE_QUESTION, str(found.id), turn.now)
    question = _("When instead? Tap one, or tell me a time such as “Friday 3pm”.")
    turn.reply(
        say(messages.sentence(found, turn.caller), "\n", question, buttons=[[] if found.kind == "occasion" else row])
    )


async def _postpone(turn: Turn, commitment_id: int, version: int, days: int) -> None:
    found, today = await commitments.open_commitment(turn, commitment_id), turn.caller.local.date()
    if found.version != version or days not in _POSTPONEMENTS:
        raise Gone(_("That has changed since."))
    current = dates.in_hand(found, turn.caller)
    day = max(current.day if current else today, today) + timedelta(days=days)
    turn.rewrite(await change_commitment(turn, found, "move", day.isoformat(), turn.caller))
    await questions.close_all(turn.db, turn.user.id, MOVE_QUESTION)


async def _open(turn: Turn, commitment_id: int) -> None:
    turn.reply(await commitments.show_commitment(turn, commitment_id))


async def _done(turn: Turn, commitment_id: int, ends_at: int) -> None:
    ending_at = instant(min(ends_at, _LAST_TIMESTAMP)) if ends_at else None
    turn.rewrite(await commitments.finish_commitment(turn, commitment_id, ending_at))


async def _seen(turn: Turn, commitment_id: int) -> None:
    """Acknowledge an early notice. The commitment and its later notices stay as they are."""
    card = await commitments.show_commitment(turn, commitment_id)
    turn.rewrite(
        replace(
            card,
            receipt=say(
                card.receipt.text, buttons=[[button(pgettext("button", "Change"), "commitment", commitment_id)]]
            ),
        )
    )


async def _list(turn: Turn, kind_number: int, page: int) -> None:
    if kind_number >= len(LISTED_KINDS):
        raise Gone
    turn.rewrite(await commitments.list_commitments(turn, LISTED_KINDS[kind_number], page))


_SUMMARIES = {
    "event": lazy("add, list and change events: /event dentist Thursday 10:15"),
    "deadline": lazy("add a deadline: /deadline tax return 31 January"),
    "birthday": lazy("add a birthday: /birthday Mum 3 March"),
    "anniversary": lazy("add an anniversary: /anniversary wedding 14 June"),
    "promise": lazy("add something that you promised: /promise call Bo by Friday"),
    "owed": lazy("add something that is owed to you: /owed refund by 1 March"),
}
COMMANDS = tuple(Command(name, summary, partial(_command, name)) for name, summary in _SUMMARIES.items())
BUTTONS: dict[str, ButtonHandler] = {
    "commitment": _open,
    "commitments": _list,
    "commitment_done": _done,
    "commitment_seen": _seen,
    "commitment_move": _ask_when,
    "commitment_later": _postpone,
    "commitment_cancel": rewriting(commitments.cancel_commitment, lazy("Cancelled.")),
}

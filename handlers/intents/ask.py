"""Asks about an intent that is not sure: what was meant, which thing, whether so many, or a missing piece."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.errors import Refusal
from core.i18n import _, ngettext
from core.message import Text, button, clip, say
from handlers.intents import labels
from handlers.turn import Turn
from language.intents import NAMES_THING, ChatState, Intent, IntentKind, OpenQuestion
from language.requests import read_as
from language.titles import by_name, terms
from storage import questions
from storage.codec import Codec

KIND = "request"
MAX_AT_ONCE = 100
_MAX_LISTED = 10


@dataclass(frozen=True)
class Pending:
    """What a question is waiting to carry out."""

    options: tuple[Intent, ...] = ()  # One for each button.
    incomplete: Intent | None = None  # It lacks a piece, which the next message may give.
    held: tuple[int, ...] = ()  # The mentions that are not raised until it is answered.


_PENDING = Codec[Pending](Pending)


def pending_of(question: questions.Question) -> Pending:
    return _PENDING.load(question.detail)


def wanted(question: questions.Question) -> OpenQuestion:
    pending = pending_of(question)
    if pending.incomplete:
        return OpenQuestion("time" if pending.incomplete.missing == "when" else "words")
    return OpenQuestion("choice", len(pending.options))


async def about(turn: Turn, intent: Intent, state: ChatState) -> None:
    """Ask the question that settles an intent's doubt."""
    if intent.doubt == "kind":
        await offer(
            turn,
            _("I'm not sure what you'd like, so I haven't done anything yet."),
            intent,
            (intent.kind, *intent.others),
            state,
        )
    elif intent.doubt == "which":
        await _which(turn, intent, state)
    elif intent.doubt == "many":
        await _confirm(turn, intent)
    else:
        await for_missing(turn, intent)


async def offer(turn: Turn, text: str, intent: Intent, kinds: Sequence[IntentKind], state: ChatState) -> None:
    """Say something, with a button for each of the other ways to take a message that could lead anywhere."""
    options: dict[str, Intent] = {}
    for kind in kinds:
        option = read_as(kind, intent.text, state)
        if kind == IntentKind.NOTE_TO_SELF:
            options.setdefault(labels.label(option := replace(option, kind=kind, doubt=None)), option)
            option = Intent(IntentKind.LIST_ADD, intent.text, intent.text)
        if kind in (IntentKind.NOTE_TO_SELF, intent.kind) or kind not in NAMES_THING or option.things:
            options.setdefault(labels.label(option), option)
    await with_buttons(turn, Text(text), [*options.items()])


async def whether(turn: Turn, question: Text, intents: Sequence[Intent], held: Sequence[int]) -> None:
    """Ask whether a remark means one of some changes."""
    choices = [(labels.label(each), each) for each in intents]
    await with_buttons(turn, question, choices, no=_("No, leave it"), held=tuple(held))


async def listen_for(turn: Turn, intent: Intent) -> int:
    """Have the next message fill an intent's missing piece, and return the question's id."""
    return await questions.ask(turn.db, turn.user.id, KIND, _PENDING.dump(Pending(incomplete=intent)), turn.sent_at)


async def for_missing(turn: Turn, intent: Intent, problem: str = "") -> None:
    question_id = await listen_for(turn, intent)
    question = f"{problem} {labels.missing_question(intent)}".strip()
    turn.reply(say(question, buttons=[[button(_("Never mind"), "request_drop", question_id)]]))


async def _which(turn: Turn, intent: Intent, state: ChatState) -> None:
    named = clip(intent.what or intent.list or intent.when, 60)
    if not intent.things:
        if named:
            problem = _("I have nothing open that matches “{words}”, so I haven't changed anything.", words=named)
        else:
            problem = _("I can't tell what that is about, so I haven't changed anything.")
        looking = IntentKind.LIST_SHOW if intent.kind.startswith("list") else IntentKind.REMINDER_LIST
        return await offer(turn, problem, intent, (*intent.others, looking), state)
    question = labels.which_question(intent.kind)
    if terms(intent.what) and not by_name(intent.what, intent.things)[1]:
        question = _("Nothing is called just “{words}”.", words=named) + f" {question}"
    choices = [
        (labels.thing_line(each, turn.caller, 30), replace(intent, things=(each,), doubt=None))
        for each in intent.things
    ]
    if len(choices) == 1:
        line = labels.thing_line(intent.things[0], turn.caller)
        # Translators: {thing} is a title with a detail, such as "Dentist (tomorrow at 09:00)".
        question = _("Do you mean {thing}?", thing=line)
        choices = [(labels.label(choices[0][1]), choices[0][1])]
    await with_buttons(turn, Text(question, untrusted=True), choices)


async def _confirm(turn: Turn, intent: Intent) -> None:
    if len(intent.things) > MAX_AT_ONCE and intent.kind not in (IntentKind.PAUSE, IntentKind.RESUME):
        raise Refusal(
            ngettext(
                "That is {count} thing, and I change up to {limit} at a time. Name fewer.",
                "That is {count} things, and I change up to {limit} at a time. Name fewer.",
                len(intent.things),
                limit=MAX_AT_ONCE,
            )
        )
    lines = "".join(f"\n• {labels.thing_line(each, turn.caller)}" for each in intent.things[:_MAX_LISTED])
    if len(intent.things) > _MAX_LISTED:
        lines += "\n" + ngettext("There is {count} in all.", "There are {count} in all.", len(intent.things))
    question = Text(labels.many_question(intent.kind) + lines, untrusted=True)
    await with_buttons(turn, question, [(_("Yes, do it"), replace(intent, doubt=None))])


async def with_buttons(
    turn: Turn, text: Text, choices: Sequence[tuple[str, Intent]], no: str = "", held: tuple[int, ...] = ()
) -> None:
    if not choices:
        return turn.reply(text)
    detail = _PENDING.dump(Pending(tuple(intent for _label, intent in choices), held=held))
    question_id = await questions.ask(turn.db, turn.user.id, KIND, detail, turn.sent_at)
    rows = [[button(clip(label, 60), "request_pick", question_id, n)] for n, (label, _intent) in enumerate(choices)]
    turn.reply(say(text, buttons=[*rows, [button(no or _("Never mind"), "request_drop", question_id)]]))

"""Hands a message to the model, and checks what comes back before the user sees it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from actions.tools.intents import tool_call
from agenda.reminders import drafts
from agent import claims, history
from agent.assistant import Assistant, reply_text
from agent.gateway import BudgetSpent
from agent.loop import TooLong, TurnResult
from agent.prompt import estimate_tokens
from agent.translation import to_english
from core.events import TextMessage
from core.i18n import _, pgettext
from core.message import Message, joined, say
from core.model import CannotSee, Picture, ToolCall
from core.user import Caller
from geo.trips.messages import credit_line
from handlers.places import lookup, positions
from handlers.turn import NeedsSlowLane, Turn
from language import when
from language.classifier import classify
from language.english import is_plainly_english
from language.intents import NO_REQUEST, ONLY_READS, Intent, IntentKind
from language.keywords import word_overlap
from language.when.past import period_in
from storage import reminders

_PRIVATE = "(The user asked about something private, such as what to forget. The words are not kept.)"
_QUESTION_MARKS = "?\N{FULLWIDTH QUESTION MARK}\N{ARABIC QUESTION MARK}"
_MAX_CONFIRMATION_LENGTH = 200
_MIN_REPLY_LENGTH = 80  # Anything shorter, beside a question, is only pleasantries.


async def converse(
    turn: Turn,
    assistant: Assistant,
    said: TextMessage,
    pictures: tuple[Picture, ...] = (),
    intents: Sequence[Intent] = (),
) -> str | None:
    """Let the model answer. If it gives no answer and has done nothing, return the sentence that says why.

    It has given none if it tried and failed at the very change that the reader, by its `intents`, is sure of.
    """
    if turn.progress is None:
        raise NeedsSlowLane
    caller = turn.speaker
    period = await turn.reckon(partial(period_in, said.text, caller), said.text)
    async with turn.db.paused(), turn.progress(turn.user) as show:
        result = await assistant.respond(
            caller, said, period, turn.inbox_id, turn.channel, show, pictures, _guesses(intents)
        )
        english = await _translate_for_checking(assistant, caller, said, result)
    await history.schedule_reflection(turn.db, caller)
    receipts = [outcome for _name, outcome in result.outcomes if outcome.receipt]
    if not receipts and _has_botched(result, intents, assistant):
        return _failure_message(result)
    if any(outcome.private for outcome in receipts):  # The turn is recorded, without what it was about.
        turn.said_instead = TextMessage(_PRIVATE)
    turn.located = result.located
    turn.spoken += [
        outcome.receipt for outcome in receipts if outcome.receipt and not (outcome.final or outcome.private)
    ]
    held = [outcome.receipt for outcome in receipts if outcome.receipt and outcome.with_reply]
    for receipt in () if result.text.strip() else held:
        turn.reply(receipt, kept=False)
    if final := next((outcome.receipt for outcome in receipts if outcome.final), None):
        turn.reply(final, kept=False)
    elif result.text.strip():
        await _reply(turn, assistant, said, result, held, english)
        if not receipts and any(outcome.needs_position for _name, outcome in result.outcomes):
            await positions.wait(turn)
        if estimate_tokens(said.text) > assistant.gateway.context_tokens // 2:
            turn.reply(_("Your message was too long for my model, so it saw only the start and the end."), kept=False)
    elif receipts and result.error:
        turn.reply(_("My language model stopped there, so anything else in your message is unanswered."), kept=False)
    elif not receipts:
        return _failure_message(result)
    return None


async def _translate_for_checking(assistant: Assistant, caller: Caller, said: TextMessage, result: TurnResult) -> str:
    """Return an answer in English, where claims can be found, if it may confirm what no tool did. Otherwise "".

    That costs a call, so it is kept to what looks like a confirmation: short, and repeating a time or words.
    """
    answer = result.text.strip()
    if result.calls or not answer or len(answer) > _MAX_CONFIRMATION_LENGTH or is_plainly_english(answer, caller):
        return ""
    words = said.text[:_MAX_CONFIRMATION_LENGTH]
    if is_plainly_english(words, caller) or not (word_overlap(answer, words) or when.read(words, caller).has_time):
        return ""
    return await to_english(assistant.gateway, caller, answer) or ""


def _guesses(intents: Sequence[Intent]) -> list[ToolCall]:
    calls = (tool_call(_with_its_title(each)) for each in intents if each.doubt != "kind" or each.things)
    return [ToolCall("", call.name, json.dumps(call.arguments, ensure_ascii=False)) for call in calls if call]


def _with_its_title(intent: Intent) -> Intent:
    return replace(intent, what=intent.things[0].title) if len(intent.things) == 1 else intent


def _has_botched(result: TurnResult, intents: Sequence[Intent], assistant: Assistant) -> bool:
    sure = any(each.sure and each.kind not in NO_REQUEST | ONLY_READS for each in intents)
    return sure and _failed_to_write(result, assistant)


def _may_hide_a_failure(turn: Turn, result: TurnResult, assistant: Assistant) -> bool:
    """Whether a change failed, and the answer is in a language in which its claims can't be checked."""
    return _failed_to_write(result, assistant) and not is_plainly_english(result.text, turn.caller)


def _failed_to_write(result: TurnResult, assistant: Assistant) -> bool:
    """Whether the model tried to change something, changed nothing, and has no question for the user."""
    tried = any((tool := assistant.toolbox.get(call.name)) and tool.writes for call in result.calls)
    asks = any(mark in result.text for mark in _QUESTION_MARKS)
    return tried and not asks and not any(outcome.stored for _name, outcome in result.outcomes)


async def _reply(
    turn: Turn, assistant: Assistant, said: TextMessage, result: TurnResult, held: list[Message], english: str
) -> None:
    """Send the model's answer, in one message with the `held` receipts, and then any correction."""
    heard = await turn.reckon(partial(when.read, said.text, turn.speaker), said.text)
    text = await turn.reckon(partial(reply_text, result), result.text)
    false = await _false_claims(turn, said, heard, result, english)
    # A question on the screen already says how things stand.
    asking = any(outcome.receipt and not outcome.stored for _name, outcome in result.outcomes)
    if held or not (asking and len(result.outcomes) == 1 and len(result.text) < _MIN_REPLY_LENGTH):
        credits = credit_line(credit for _name, outcome in result.outcomes for credit in outcome.credits)
        turn.model_reply = say(text, credits)
        whole = joined("\n\n", [text, *(each.text for each in held)])
        message = say(whole, credits, buttons=[row for each in held for row in each.buttons])
        turn.reply(
            replace(message, pin=lookup.pin_for(text.plain, [each for _name, each in result.outcomes])), kept=False
        )
        turn.spoken += [turn.model_reply] if turn.said_instead is None else []
    if result.cut_off:
        turn.reply(
            _("That answer was cut off, since my model ran out of room. Ask me to go on, or for less."), kept=False
        )
    if not (asking or false) and _may_hide_a_failure(turn, result, assistant):
        turn.reply(_("Nothing was stored or changed."))
    if asking or not false:
        return
    sentences = " ".join(dict.fromkeys(_(claim.correction) for claim in false))
    # Translators: {sentences} are whole sentences, such as "I haven't set a reminder for that."
    correction = _("Correction: {sentences}", sentences=sentences)
    if any(outcome.stored for _name, outcome in result.outcomes):
        turn.reply(_("Correction: only what has a receipt above was stored. Please send the rest again."))
    elif claims.REMINDER not in false:
        turn.reply(correction)
    elif heard.schedule and heard.task and turn.caller.zone_known and is_plainly_english(said.text, turn.caller):
        draft = drafts.Draft((said.text,), heard.task, options=(when.TimeOption(heard.schedule),))
        turn.reply(
            await drafts.ask(turn.db, turn.caller, draft, correction + " " + pgettext("set the reminder", "Shall I?"))
        )
    else:
        advice = _("To be sure of one, write “remind me …” with a time. /reminders shows what is set.")
        turn.reply(f"{correction} {advice}")


async def _false_claims(
    turn: Turn, said: TextMessage, heard: when.Reading, result: TurnResult, english: str
) -> list[claims.Claim]:
    """Return the claims in the model's answer, or in its `english` translation, that nothing stored bears out."""
    done = {name for name, outcome in dict(result.outcomes).items() if outcome.stored}  # Each tool's last call.
    tried = any(call.name in claims.REMINDER.backed_by for call in result.calls)
    drafting = not tried and classify(said.text)[IntentKind.OTHER_REQUEST] >= 0.5
    wanted = not (done or drafting) and (tried or (heard.schedule is not None and heard.may_request))
    false = []
    text = english or result.text
    for claim, sentence in await turn.reckon(partial(claims.claims_in, text, asked=wanted, drafting=drafting), text):
        if english:  # A reminder's title is in the user's own words.
            sentence += f" {result.text}"
        if not done.intersection(claim.backed_by) and not (
            claim == claims.REMINDER and not tried and await _is_of_an_earlier_reminder(turn, heard, sentence)
        ):
            false.append(claim)
    return false


async def _is_of_an_earlier_reminder(turn: Turn, heard: when.Reading, sentence: str) -> bool:
    """Whether a claim such as "I'll remind you tomorrow at 9" is true of a reminder that is already waiting."""
    named = when.read(sentence, turn.speaker)
    for reminder in await reminders.pending(turn.db, turn.user.id):
        if heard.has_time and heard.may_request and word_overlap(heard.task, reminder.text) < 0.5:
            continue  # The user is asking for something else.
        if named.schedule is None:
            if word_overlap(reminder.text, sentence) >= 0.5:
                return True
        elif named.schedule.first == reminder.due_at or (
            not named.slots.has_clock and abs(named.schedule.first - reminder.due_at).total_seconds() < 15 * 3600
        ):
            return True
    return False


def _failure_message(result: TurnResult) -> str:
    still_works = _("Reminders, lists and the agenda still work.")
    if isinstance(result.error, BudgetSpent):
        return _("I've used up today's budget for chatting; it starts again at midnight.") + " " + still_works
    if isinstance(result.error, CannotSee):
        return _("My language model can't see pictures. Tell me in words, or have it changed for one that can.")
    if result.cut_off:
        return _("My language model used up its room on thinking, and gave no answer.") + " " + still_works
    if isinstance(result.error, TooLong):
        return _("Sorry, that took me too long and I gave up. Could you ask for one thing at a time?")
    return _("Sorry, I couldn't get an answer from my language model just now.") + " " + still_works

"""Hands a message to the model, and checks what comes back before the user sees it."""

from agenda import when
from agenda.reminders import drafts
from agenda.when.past import period_in
from agent import claims
from agent.assistant import Assistant, false_claims, reply_text
from agent.gateway import BudgetSpent
from agent.loop import Result
from core.events import Said
from core.message import say
from handlers.turn import NeedsPatience, Turn

_STILL_WORKS = "Reminders still work: try “remind me in 20 minutes to stretch”."


async def converse(turn: Turn, assistant: Assistant, said: Said) -> None:
    if turn.progress is None:
        raise NeedsPatience
    caller = turn.speaker
    async with turn.db.paused(), turn.progress(turn.user) as show:
        result = await assistant.respond(caller, said, period_in(said.text, caller), turn.inbox_id, turn.channel, show)
    receipts = [outcome for _, outcome in result.outcomes if outcome.receipt]
    turn.off_the_record = any(outcome.private for outcome in receipts)
    turn.spoken += [outcome.receipt for outcome in receipts if outcome.receipt and not outcome.final]
    if final := next((outcome.receipt for outcome in receipts if outcome.final), None):
        turn.reply(final, kept=False)
    elif false := false_claims(result):
        await _correct(turn, said, false, result)
    elif (text := reply_text(result)).plain:
        turn.reply(text)
    elif not receipts:
        turn.reply(_excuse(result))


async def _correct(turn: Turn, said: Said, false: list[claims.Claim], result: Result) -> None:
    """The whole reply is withheld: the rest of it rests on the claim."""
    if any(outcome.receipt and not outcome.stored for _, outcome in result.outcomes):
        return  # The user has a question before them, which says how things stand.
    correction = " ".join(claim.correction for claim in false)
    reading = when.read(said.text, turn.speaker)
    if claims.REMINDER not in false:
        turn.reply(correction)
    elif reading.schedule and reading.task and turn.caller.zone_known:
        draft = drafts.Draft((said.text,), reading.task, options=(when.Option(reading.schedule),))
        turn.reply(await drafts.ask(turn.db, turn.caller, draft, f"{correction} Shall I?"))
    else:
        turn.reply(
            say(correction, " To be sure of one, write “remind me …” with a time. /reminders shows what is set.")
        )


def _excuse(result: Result) -> str:
    if isinstance(result.error, BudgetSpent):
        return f"I've used up today's budget for chatting; it starts again at midnight. {_STILL_WORKS}"
    return f"Sorry, I couldn't get an answer from my language model just now. {_STILL_WORKS}"

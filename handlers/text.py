"""What a text message means: a command, an answer to a question, or a request."""

from agenda import when
from agenda.when.reading import LONGEST_TEXT
from core.errors import Refusal, ZoneNeeded
from core.events import Said
from handlers import commands, zone
from handlers.parsing import split_command
from handlers.reminders import asking, requesting
from handlers.turn import Turn
from storage import questions


async def handle(turn: Turn, said: Said) -> None:
    if len(said.text) > LONGEST_TEXT:
        raise Refusal(f"That is too long for me: I read up to {LONGEST_TEXT:,} characters at a time.")
    question = await questions.latest(turn.db, turn.user.id, asking.KIND)
    if not await _act(turn, said, question):
        hint = (
            "I still need a time, such as “tomorrow 5pm”."
            if question
            else "Try “remind me in 20 minutes to stretch”, or see /help."
        )
        turn.reply(f"I didn't follow that. {hint}")
    elif question:  # The user has moved on, so later messages are no answers to it.
        await questions.stop_listening(turn.db, turn.user.id, asking.KIND, up_to=question.id)


async def _act(turn: Turn, said: Said, question: questions.Question | None) -> bool:
    if not said.forwarded and (command := split_command(said.text)):
        await commands.run(turn, *command)
    elif question and await asking.try_answer(turn, question, said):
        pass
    elif said.forwarded:  # Someone else's words are never a request.
        if not turn.caller.zone_known:
            raise ZoneNeeded
        offer = asking.Draft(task=said.text.strip(), options=when.usual_options(turn.caller))
        await asking.ask(turn, offer, "Shall I remind you of this?")
    else:
        return (
            await requesting.try_request(turn, said)
            or await requesting.try_follow_up(turn, said)
            or await zone.try_answer(turn, said.text)
            or await requesting.try_implied(turn, said)
            or await zone.try_insist(turn, said.text)
        )
    return True

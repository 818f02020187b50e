"""What a text message means: a command, an answer to a question, or a request."""

from agenda.when.reading import LONGEST_TEXT
from core.errors import Refusal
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
    await _act(turn, said, question)
    if question:  # Only the very next message answers it.
        await questions.stop_listening(turn.db, turn.user.id, asking.KIND, up_to=question.id)


async def _act(turn: Turn, said: Said, question: questions.Question | None) -> None:
    if not said.forwarded and (command := split_command(said.text)):
        await commands.run(turn, *command)
    elif question and await asking.try_answer(turn, question, said):
        pass
    elif said.forwarded:  # Someone else's words are never a request.
        turn.reply("To be reminded of that, reply to it with “remind me tomorrow”.")
    elif not (
        await requesting.try_request(turn, said)
        or await zone.try_answer(turn, said.text)
        or await requesting.try_implied(turn, said)
        or await zone.try_insist(turn, said.text)
    ):
        turn.reply("I didn't follow that. Try “remind me in 20 minutes to stretch”, or see /help.")

"""What a text message means: a command, an answer to a question, or a request."""

from core.errors import Refusal
from core.events import Said
from handlers import commands, reminders, zone
from handlers.parsing import split_command
from handlers.turn import Turn

LONGEST_MESSAGE = 4096


async def handle(turn: Turn, said: Said) -> None:
    if len(said.text) > LONGEST_MESSAGE:
        raise Refusal(f"That is too long for me: I read up to {LONGEST_MESSAGE:,} characters at a time.")
    if said.forwarded:  # Someone else's words are never a request.
        turn.reply("That is a forwarded message, so I haven't acted on it.")
    elif command := split_command(said.text):
        await commands.run(turn, *command)
    elif not (await reminders.try_request(turn, said) or await zone.try_answer(turn, said.text)):
        turn.reply("I didn't follow that. Try “remind me in 20 minutes to stretch”, or see /help.")

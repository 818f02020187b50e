"""With no model, answers the everyday remarks, and the plain words for a command."""

import re

from handlers import commands
from handlers.turn import Turn
from language.en.cues import Cue

HINT = "Try “remind me in 20 minutes to stretch”, or see /help."

_MAX_LENGTH = 80
_GREETING = r"hi|hello|hey|hiya|yo|good (?:morning|afternoon|evening)|morning"
_HELP = r"help(?: me)?|what can (?:you|i) do|what do you do|how does this work|who are you"
_SHOW = r"(?:(?:show|list|give)(?: me)?(?: all)? my|what are my|my)"
_HAVE = r"(?:do i have|have i got|are set)"
_PADDING = Cue(r"please|pls|betimes|there|again|so much|a lot|very much|then|now")
_COMMANDS = {
    rf"(?:(?:{_GREETING}) )?(?:{_HELP})": ("help", ""),
    rf"(?:{_SHOW} )?reminders|(?:what|which) reminders {_HAVE}|do i have any reminders": ("reminders", ""),
    rf"(?:{_SHOW} )?goals|(?:what|which) goals {_HAVE}|how are my goals(?: going)?": ("goals", ""),
    r"what(?:s| is| do i have| have i got)(?: on| planned| due| for)* today": ("today", ""),
    r"what do you (?:know|remember)(?: about me)?": ("memory", ""),
    r"(?:delete|erase|wipe|forget) (?:everything(?: about me)?|(?:all )?(?:of )?my data)": ("forget", "everything"),
    r"(?:export|download|send me) (?:all )?(?:of )?my data": ("export", ""),
}
_REPLIES = {
    rf"(?:{_GREETING})(?: how are you)?": f"Hello. {HINT}",
    r"(?:(?:ok|okay|great|cool|perfect) )?(?:thanks|thank you|thx|cheers|ta)": "You're welcome.",
    r"ok|okay|great|cool|nice|perfect|got it|fine|will do": "👍",
    r"(?:(?:ok|thanks) )?(?:bye|goodbye|good ?night|night|(?:see you|see ya|talk to you|talk|speak)"
    r"(?: (?:later|soon|tomorrow|tonight|next week|(?:on )?\w+day))?)": "Goodbye for now.",
    r"yes|yep|yeah|no|nope": "If that answers a question of mine, please use one of its buttons.",
}


async def try_answer(turn: Turn, text: str) -> bool:
    if len(text) > _MAX_LENGTH:
        return False
    words = " ".join(re.findall(r"\w+", re.sub("['’]", "", _PADDING.without(text.casefold()))))
    if command := next((each for pattern, each in _COMMANDS.items() if re.fullmatch(pattern, words)), None):
        await commands.run(turn, *command)
    elif reply := next((each for pattern, each in _REPLIES.items() if re.fullmatch(pattern, words)), None):
        turn.reply(reply, kept=False)
    else:
        return False
    return True

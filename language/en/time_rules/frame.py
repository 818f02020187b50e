"""The words around a request: those that ask for it, and those that say how it should come."""

from language.when.grammar import phrases, rule
from language.when.parts import Confidence, ForGoal, Nag, Opener, Phrase, ViaChannel, phrase

REMIND, HINT, AGAIN = Opener("remind"), Opener("hint"), Opener("again")

phrases(
    "opener",
    {
        "remind|remindme|remnd|remid|reming|remins|rmind|remin|rmd|remember me|us": REMIND,
        "reminding me": REMIND,
        "be reminded": REMIND,
        "give me|us a nudge|shout|ping|buzz": HINT,
        "remindme": REMIND,
        "remind me again": AGAIN,
        "set|add|create|make|schedule me? a|an? new? reminder|alarm for?": REMIND,
        "set|add|create|make|schedule up? a|an new? reminder|alarm for me|us|myself": REMIND,
        "set up a|an reminder|alarm for?": REMIND,
        "send|give me a reminder": REMIND,
        "don't|dont let me forget": REMIND,
        "do not let me forget": REMIND,
        "keep on? reminding|nagging me": Opener("remind", (Nag(),)),
        "nag|bug|pester me": Opener("remind", (Nag(),)),
        "wake me up?": Opener("hint", task="wake up"),
        "ping|nudge|alert|notify|buzz me": HINT,
    },
)
# These open a request only as its first words; further on they belong to the task.
phrases(
    "first_opener",
    {
        "/ ~remind me?": REMIND,
        "remind": REMIND,
        "new? reminder for?": REMIND,
        "a|new? reminder for me|us|myself": REMIND,
        "i need|want a reminder for?": REMIND,
        "don't|dont forget": HINT,
        "remember": HINT,
        "tell me": HINT,
        "i need|have|must": HINT,
        "note to self": REMIND,
        "again": AGAIN,
        "/? snooze|postpone it|that|this? again? for|until|till|til|by|to?": AGAIN,
    },
)


phrases(
    "phrase",
    {
        "and? until|till i confirm|reply|respond|answer it?": phrase(Nag()),
        "and? until|till i do|did it": phrase(Nag()),
        "and? until|till i say|tap|press|hit|mark it? as? done": phrase(Nag()),
        "and? until|till i've done it": phrase(Nag()),
        "and? until|till it's|i'm? done|confirmed $": phrase(Nag()),
        "and? keep on? reminding|nagging me": phrase(Nag()),
        "and? nag me": phrase(Nag()),
        "on my|the desktop": phrase(ViaChannel("desktop"), sure=Confidence.WEAK),
        "in my|the daily|morning? brief $": phrase(ViaChannel("brief")),
        "as|by|via a? desktop notification": phrase(ViaChannel("desktop")),
    },
)


@rule("phrase", "for goal #? <number>", "for goal #? <number> ,? step <number>")
def of_goal(number: int, step: int | None = None) -> Phrase:
    return phrase(ForGoal(number, step))

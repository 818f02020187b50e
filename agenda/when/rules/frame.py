"""The words around a request: those that ask for it, and those that say how it should come."""

from agenda.when.grammar import phrases, rule, same
from agenda.when.parts import Lead, Nag, OfGoal, OnDesktop, Phrase, Sure, phrase

REMIND, HINT, AGAIN = Lead("remind"), Lead("hint"), Lead("again")

phrases(
    "asking",
    {
        "remind|remindme|remnd|remid|reming|remins|rmind|remin me|us": REMIND,
        "remindme": REMIND,
        "remind me again": AGAIN,
        "set|add|create|make|schedule me? a|an? new? reminder|alarm for?": REMIND,
        "send|give me a reminder": REMIND,
        "don't|dont let me forget": REMIND,
        "do not let me forget": REMIND,
        "keep on? reminding|nagging me": Lead("remind", (Nag(),)),
        "nag|bug|pester me": Lead("remind", (Nag(),)),
        "wake me up?": Lead("hint", task="wake up"),
        "ping|nudge|alert|notify|buzz me": HINT,
    },
)
# These open a request only as its first words; further on they belong to the task.
phrases(
    "opening",
    {
        "/ ~remind me?": REMIND,
        "remind": REMIND,
        "new? reminder for?": REMIND,
        "i need|want a reminder for?": REMIND,
        "don't|dont forget": HINT,
        "remember|tell me?": HINT,
        "i need|have|must": HINT,
        "again": AGAIN,
        "/? snooze|postpone it|that|this? again? for|until|till|til|by|to?": AGAIN,
    },
)
phrases("greeting", {"hey|hi|hello|ok|okay|also|and|oh|so betimes|bot? ,|!?": True, "betimes ,": True})
phrases("courtesy", {"can|could|will|would you|u please|pls?": True, "please|pls|plz|kindly": True})
same("lead", "<asking>")


@rule("lead", "<greeting>? <courtesy>? <asking>")
@rule("first_lead", "<greeting>? <courtesy>? <opening>")
def polite(_: bool | None, __: bool | None, lead: Lead) -> Lead:
    return lead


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
        "on my|the desktop": phrase(OnDesktop(), sure=Sure.WEAK),
        "as|by|via a? desktop notification": phrase(OnDesktop()),
    },
)


@rule("phrase", "for goal #? <number>", "for goal #? <number> ,? step <number>")
def of_goal(number: int, step: int | None = None) -> Phrase:
    return phrase(OfGoal(number, step))

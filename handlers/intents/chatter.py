"""Answers what is no request, or one that needs a model, where there is none."""

from actions.help import takes_plain_words, without_a_model
from core.i18n import LazyText, _, lazy
from handlers import memory, timezone
from handlers.intents import ask
from handlers.turn import Turn
from language import when
from language.classifier import classify
from language.intents import ChatState, Intent
from language.intents import IntentKind as Kind
from language.mentions import updates
from language.requests import WORTH_OFFERING, is_question

_REPLIES: dict[Kind, LazyText | str] = {
    Kind.GREETING: lazy("Hello. What can I do for you?"),
    Kind.THANKS: lazy("You're welcome."),
    Kind.GOODBYE: lazy("Goodbye for now."),
    Kind.YES: "👍",
    Kind.NO: lazy("All right."),
    Kind.UNWANTED: lazy("All right. If I speak up too often, tell me to be quiet for a while."),
    Kind.CONFUSED: lazy("I'm not sure what you mean. /help shows what I can do."),
    Kind.FEELING_LOW: lazy(
        "I'm sorry, that sounds hard. If it weighs on you, it may help to talk to someone you trust."
    ),
    Kind.CRISIS: lazy(
        "I'm so sorry that you feel this way. Please don't stay alone with it: tell someone near you now, or call a "
        "crisis line. findahelpline.com lists free ones for your country. If you may act on it, call your emergency "
        "number, such as 112, 999 or 911."
    ),
    Kind.REMARK: lazy("Thanks for telling me. I haven't set or changed anything."),
}
_NEEDS_MODEL = lazy(
    "I took that for something beyond reminders, lists, plans and places, and for that I need a language model."
)
_OWNER_CAN_ADD = lazy(
    "You can add one by running “betimes setup” where I am installed. /help shows what I can do without."
)
_OTHERS_CAN_ASK = lazy("Whoever runs this bot can add one with “betimes setup”. /help shows what I can do without.")
_MODEL_IS_DOWN = lazy("For part of that I need my language model, and I couldn't get an answer from it just now.")
_STILL_ASKING = lazy("I still need a time, such as “tomorrow 5pm”.")
_MAY_BE_NEWS = 0.3  # From this chance of a change, mere thanks would sound as if it had been made.


async def answer(turn: Turn, intent: Intent, state: ChatState) -> None:
    kind, odds = intent.kind, classify(intent.text)
    muddle = kind == Kind.CONFUSED or (kind in (Kind.REMARK, Kind.OTHER_REQUEST) and len(intent.text.split()) <= 2)
    if muddle and state.question and state.question.wants == "time":
        return turn.reply(_(_STILL_ASKING), kept=False)
    if not turn.caller.zone_known and kind in (Kind.CONFUSED, Kind.REMARK, Kind.OTHER_REQUEST):
        return await timezone.ask_again(turn, intent.text)
    if kind == Kind.OTHER_REQUEST:
        if not (is_question(intent.text) and await memory.answer_from_notes(turn, intent.text)):
            advice = _OWNER_CAN_ADD if turn.user.access == "owner" else _OTHERS_CAN_ASK
            reason = _(_NEEDS_MODEL) if takes_plain_words(turn) else without_a_model()
            text = f"{reason} {_(advice)}" if turn.context.assistant is None else _(_MODEL_IS_DOWN)
            await ask.offer(turn, text, intent, intent.others, state)
        return None
    others = intent.others
    if kind in (Kind.REMARK, Kind.UPCOMING) and when.read(intent.text, turn.speaker).schedule:
        others = (
            (Kind.NOTE_TO_SELF, *others)
            if kind == Kind.UPCOMING or odds[Kind.NOTE_TO_SELF] >= WORTH_OFFERING
            else others
        )
    may_be_news = kind == Kind.UPCOMING or (kind == Kind.REMARK and updates.chance(intent.text) >= _MAY_BE_NEWS)
    if may_be_news or (others and kind == Kind.REMARK):
        return await ask.offer(
            turn, _("I took that as a remark, so I haven't set or changed anything."), intent, others, state
        )
    unsure_of_feeling = kind == Kind.FEELING_LOW and odds[kind] < 0.5
    turn.reply(str(_REPLIES[Kind.REMARK if unsure_of_feeling else kind]), kept=False)

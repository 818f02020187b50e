"""Acts on what a remark tells: notes what is coming up, and moves or closes what has changed, or asks first."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial

from actions.mentions import HELD_BRIEFLY, HELD_FOR, AlreadyKnown, hold_nudges, note_mention
from agenda.commitments import wording
from agent.web.urls import urls_in
from core.i18n import LazyText, _, lazy
from core.message import Text
from handlers.intents import ask, changes, labels
from handlers.intents.one_receipt import do_each
from handlers.turn import Turn
from language.en import cues
from language.intents import ChatState, Intent, IntentKind
from language.mentions.classifier import RemarkKind
from language.mentions.precedence import news_in
from language.mentions.types import Change, Mention, News, Update
from storage import undo

NewsReader = Callable[[str, ChatState], list[News]]

_KINDS: dict[Change, IntentKind] = {"move": IntentKind.MOVE, "finish": IntentKind.FINISH, "cancel": IntentKind.CANCEL}
_ABOUT_ONE: dict[Change, LazyText] = {
    "move": lazy("Has {title} moved to {when}?"),
    "finish": lazy("Does that mean that {title} is done?"),
    # Translators: "Off" is cancelled.
    "cancel": lazy("Does that mean that {title} is off?"),
}
_ABOUT_SEVERAL: dict[Change, LazyText] = {
    "move": lazy("Has one of these moved to {when}?"),
    "finish": lazy("Does that mean that one of these is done?"),
    "cancel": lazy("Does that mean that one of these is off?"),
}
_TOO_SOON = timedelta(hours=3)  # What is closer than this, the user needs no telling of.


async def follow(
    turn: Turn, text: str, state: ChatState, *, forwarded: bool = False, reader: NewsReader = news_in
) -> bool:
    """Act on a remark, and return whether it told anything. A forward changes nothing without a tap."""
    if not (text and turn.caller.zone_known):
        return False
    told = await turn.reckon(partial(reader, text, state), text, state.things)
    news = [each for each in told if _is_wanted(turn, each)]
    jobs = [partial(_act, turn, each, forwarded=forwarded) for each in news]
    if len(jobs) > 1:
        await do_each(turn, jobs)
    elif jobs:
        await jobs[0]()
    return bool(news)


async def finish_too(turn: Turn, text: str, state: ChatState) -> None:
    """Close the mention that a report names, where that report has ticked off a reminder or an item."""
    for news in news_in(text, state):
        if isinstance(news, Update) and news.sure and news.change == "finish" and news.things[0].mentioned:
            await _act(turn, news, forwarded=False)


async def note_address(turn: Turn, text: str) -> bool:
    """Acknowledge a web address that the user has just put out. A signal finds it in the history."""
    if meant := bool(urls_in(text) and cues.SHIPPED.search(text)):
        await undo.add_barrier(turn.db, turn.user.id, turn.now)
        turn.reply(_("Noted."), kept=False)
    return meant


def _is_wanted(turn: Turn, news: News) -> bool:
    if isinstance(news, Update):
        return True
    if not turn.user.preferences.proactive:
        return False
    if (due := news.when) is None or due.day > turn.speaker.local.date():
        return True
    if due.day < turn.speaker.local.date() and not due.whole_month:  # As in an old message that is forwarded.
        return False
    if due.clock is None:
        return news.kind in (RemarkKind.EXPIRY, RemarkKind.DOCUMENT, RemarkKind.BILL_NOTICE)
    return wording.timing(due, turn.speaker).first - turn.sent_at >= _TOO_SOON


async def _act(turn: Turn, news: News, *, forwarded: bool) -> None:
    if isinstance(news, Mention):
        try:
            turn.reply(await note_mention(turn, replace(wording.from_mention(news, turn.speaker), forwarded=forwarded)))
        except AlreadyKnown as known:
            if not turn.outgoing:
                turn.reply(str(known), kept=False)
        return
    words = news.when.words if news.when else ""
    intents = [Intent(_KINDS[news.change], words, each.title, words, things=(each,)) for each in news.things]
    if news.sure and not forwarded:
        return await changes.change(turn, intents[0], news.things[0])
    held = [] if forwarded else [each.id for each in news.things if each.mentioned]
    await hold_nudges(turn, held, HELD_FOR if news.likely else HELD_BRIEFLY)
    await ask.whether(turn, _question(turn, news, holding=bool(held) and news.likely), intents, held)


def _question(turn: Turn, update: Update, *, holding: bool) -> Text:
    date = ""
    if update.when:
        date = labels.day_or_moment(
            wording.timing(update.when, turn.speaker).first, turn.caller, update.when.clock is None
        )
    wordings = _ABOUT_ONE if len(update.things) == 1 else _ABOUT_SEVERAL
    question = _(wordings[update.change], title=labels.thing_line(update.things[0], turn.caller), when=date)
    if holding:
        question += " " + _("Unless you answer, I won't bring it up for a week.")
    listed = "".join(f"\n• {labels.thing_line(each, turn.caller)}" for each in update.things if len(update.things) > 1)
    return Text(question + listed, untrusted=True)

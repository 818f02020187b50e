"""Tells what the bot can do, by topic, with sentences that one can simply write."""

import re
from dataclasses import dataclass

from actions.action import Result, action
from actions.context import ActionContext, LocationsOff
from core.i18n import ENGLISH, LazyText, _, current_language, lazy, lazy_pgettext
from core.message import Text, bold, compose, say, styled
from core.zones import plain_name


@dataclass(frozen=True)
class Topic:
    word: str  # What follows /help.
    title: LazyText
    commands: str
    examples: tuple[LazyText, ...]  # Plain words.
    command: LazyText  # The example for someone whose plain words would need a model.
    other_words: str  # What else people call it.
    needs_geo: bool = False

    def is_on(self, ctx: ActionContext) -> bool:
        return ctx.services.geo is not None or not self.needs_geo


# Sent buttons count these by position.
TOPICS = (
    Topic(
        "day",
        lazy("📆 See my day"),
        "today agenda calendar",
        (
            lazy_pgettext("a user might write", "what's on tomorrow"),
            lazy_pgettext("a user might write", "what do I have next week"),
            lazy_pgettext("a user might write", "what time is it in Tokyo"),
        ),
        lazy("/agenda tomorrow"),
        "schedule brief overdue time clock",
    ),
    Topic(
        "reminders",
        lazy("⏰ Be reminded"),
        "remind reminders done snooze timer alarm tasks",
        (
            lazy_pgettext("a user might write", "remind me tomorrow at 9 to call the dentist"),
            lazy_pgettext("a user might write", "set a timer for 10 minutes"),
            lazy_pgettext("a user might write", "wake me up at 7"),
        ),
        lazy("/remind every Monday at 7pm put the bins out"),
        "wake repeat recurring countdown",
    ),
    Topic(
        "lists",
        lazy("🛒 Keep lists"),
        "todo list",
        (
            lazy_pgettext("a user might write", "add milk to the shopping list"),
            lazy_pgettext("a user might write", "what's on my to-do list"),
            lazy_pgettext("a user might write", "take milk off the shopping list"),
        ),
        lazy("/list shopping milk, eggs, bread"),
        "shopping grocery groceries task checklist item",
    ),
    Topic(
        "dates",
        lazy("🎂 Keep dates"),
        "event deadline birthday anniversary promise owed",
        (
            lazy_pgettext("a user might write", "add the dentist on Thursday at 3pm to my calendar"),
            lazy_pgettext("a user might write", "move the dentist to Friday"),
            lazy_pgettext("a user might write", "Ana's birthday is 3 May"),
        ),
        lazy("/event dentist Thursday 10:15"),
        "appointment meeting commitment",
    ),
    Topic(
        "goals",
        lazy("🎯 Reach goals, keep habits"),
        "goal goals habits habit",
        (
            lazy_pgettext("a user might write", "I'd like to run a half marathon in May"),
            lazy_pgettext("a user might write", "how are my goals going"),
            lazy_pgettext("a user might write", "track a habit: read every day"),
        ),
        lazy("/habits add run 3 times a week"),
        "step streak progress project",
    ),
    Topic(
        "notes",
        lazy("📝 Keep notes"),
        "remember memory",
        (
            lazy_pgettext("a user might write", "remember that the spare key is with Ana"),
            lazy_pgettext("a user might write", "what did I tell you about the spare key?"),
        ),
        lazy("/remember the spare key is with Ana"),
        "memories fact",
    ),
    Topic(
        "places",
        lazy("📍 Get around"),
        "go weather near where place visits",
        (
            lazy_pgettext("a user might write", "will it rain tomorrow"),
            lazy_pgettext("a user might write", "where is the nearest pharmacy"),
            lazy_pgettext("a user might write", "how do I get to the station"),
        ),
        lazy("/near pharmacy"),
        "forecast rain direction route map location nearest nearby trip travel traffic",
        needs_geo=True,
    ),
    Topic(
        "people",
        lazy("👪 Share with others"),
        "household invite people remove",
        (lazy("/remind Ben at 6pm to put the bins out"), lazy("/list share shopping with Ben")),
        lazy("/remind Ben at 6pm to put the bins out"),
        "share sharing family partner friend someone invitation",
    ),
    Topic(
        "nudges",
        lazy("🔕 Tune my nudges"),
        "mute attention why routines diary",
        (
            lazy_pgettext("a user might write", "mute for 2 hours"),
            lazy_pgettext("a user might write", "leave me alone until Monday"),
        ),
        lazy("/mute until Monday"),
        "quiet silence unmute notification disturb",
    ),
    Topic(
        "settings",
        lazy("⚙️ Settings and my data"),
        "settings undo timezone language usage export forget help",
        (lazy_pgettext("a user might write", "undo that"), lazy("/settings clock 12")),
        lazy("/settings clock 12"),
        "preference zone data privacy erase",
    ),
)
# Translators: The bot must be able to read this without a model: a day, a time, and then what to do.
NOTE_WITH_A_TIME = lazy_pgettext("a user might write", "tomorrow at 9 call the dentist")
# These name a topic only where no other word does: "where do I see my lists".
_WEAK_WORDS = frozenset({"day", "today", "time", "done", "go", "where", "near", "why", "remove", "forget", "remember"})


@action(tool="help")
async def show_help(ctx: ActionContext, topic: str = "") -> Result[Topic | None]:
    """Explain the topic that some words name, or else give an overview. The value is the topic, if one fits."""
    if found := find_topic(topic):
        return Result(found, say(explanation(ctx, found)))
    lines = [compose("\n", summary(ctx, each)) for each in TOPICS if each.is_on(ctx)]
    return Result(None, say(_("Here is what I can do. Just write to me."), *lines))


def takes_plain_words(ctx: ActionContext) -> bool:
    """Whether the user can simply write what they want. Without a model, that works only in English."""
    return ctx.services.has_model or current_language() == ENGLISH


def without_a_model() -> str:
    """Say what is understood where plain words are not."""
    return _(
        "I understand commands, buttons and notes with a time, such as “{example}”, but the rest needs a "
        "language model.",
        example=_(NOTE_WITH_A_TIME),
    )


def find_topic(words: str) -> Topic | None:
    """Return the topic that a part of its title names, or else the first telling word, as in "a timer"."""
    titled = [topic for topic in TOPICS if _bare_words(words[:200]) <= _bare_words(_(topic.title))]
    if len(titled) == 1:
        return titled[0]
    said = re.findall(r"[a-z]+", re.sub(r"\bto(?:-do| do(?=s?\W*$))", "todo", words[:200].casefold()))
    for word in sorted(said, key=lambda word: word in _WEAK_WORDS):
        for topic in TOPICS:
            names = f"{topic.word} {topic.commands} {topic.other_words}".split()
            if word != "help" and any(word.removesuffix("s") == name.removesuffix("s") for name in names):
                return topic
    return None


def _bare_words(text: str) -> set[str]:
    """Return a text's words without case, accents or a plural's s."""
    return {word.removesuffix("s") for word in plain_name(text).split()}


def summary(ctx: ActionContext, topic: Topic) -> Text:
    """Return a topic's line in the overview."""
    title = bold(_(topic.title))
    if not takes_plain_words(ctx):
        return title
    return styled("{title}: “{example}”", title=title, example=str(topic.examples[0]))


def explanation(ctx: ActionContext, topic: Topic) -> Text:
    """Return a topic's title, with those of its examples that would be understood."""
    title = bold(_(topic.title))
    if not topic.is_on(ctx):
        return compose(title, f"\n{LocationsOff()}")
    if takes_plain_words(ctx):
        opening, examples = _("You can simply write:"), topic.examples
    else:
        opening, examples = without_a_model(), (topic.command,)
    return compose(title, "\n", opening, *(f"\n• {each}" for each in examples))

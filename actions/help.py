"""Tells what the bot can do, by topic, with sentences that one can simply write."""

import re
from dataclasses import dataclass

from actions.action import Result, action
from actions.context import ActionContext, LocationsOff
from core.message import Text, bold, compose, say


@dataclass(frozen=True)
class Topic:
    word: str  # What follows /help.
    title: str
    commands: str
    examples: tuple[str, ...]
    other_words: str  # What else people call it.
    needs_geo: bool = False

    def is_on(self, ctx: ActionContext) -> bool:
        return ctx.services.geo is not None or not self.needs_geo


# Sent buttons count these by position.
TOPICS = (
    Topic(
        "day",
        "📆 See my day",
        "today agenda calendar",
        ("what's on tomorrow", "what do I have next week", "what time is it in Tokyo"),
        "schedule brief overdue time clock",
    ),
    Topic(
        "reminders",
        "⏰ Be reminded",
        "remind reminders done snooze timer alarm tasks",
        ("remind me tomorrow at 9 to call the dentist", "set a timer for 10 minutes", "wake me up at 7"),
        "wake repeat recurring countdown",
    ),
    Topic(
        "lists",
        "🛒 Keep lists",
        "todo list",
        ("add milk to the shopping list", "what's on my to-do list", "take milk off the shopping list"),
        "shopping grocery groceries task checklist item",
    ),
    Topic(
        "dates",
        "🎂 Keep dates",
        "event deadline birthday anniversary promise owed",
        ("add the dentist on Thursday at 3pm to my calendar", "move the dentist to Friday", "Ana's birthday is 3 May"),
        "appointment meeting commitment",
    ),
    Topic(
        "goals",
        "🎯 Reach goals, keep habits",
        "goal goals habits habit",
        ("I'd like to run a half marathon in May", "how are my goals going", "track a habit: read every day"),
        "step streak progress project",
    ),
    Topic(
        "notes",
        "📝 Keep notes",
        "remember memory",
        ("remember that the spare key is with Ana", "what did I tell you about the spare key?"),
        "memories fact",
    ),
    Topic(
        "places",
        "📍 Get around",
        "go weather near where place visits",
        ("will it rain tomorrow", "where is the nearest pharmacy", "how do I get to the station"),
        "forecast rain direction route map location nearest nearby trip travel traffic",
        needs_geo=True,
    ),
    Topic(
        "people",
        "👪 Share with others",
        "household invite people remove",
        ("/remind Ben at 6pm to put the bins out", "/list share shopping with Ben"),
        "share sharing family partner friend someone invitation",
    ),
    Topic(
        "nudges",
        "🔕 Tune my nudges",
        "mute attention why routines diary",
        ("mute for 2 hours", "leave me alone until Monday"),
        "quiet silence unmute notification disturb",
    ),
    Topic(
        "settings",
        "⚙️ Settings and my data",
        "settings undo timezone usage export forget help",
        ("undo that", "/settings clock 12"),
        "preference zone data privacy erase language",
    ),
)
# These name a topic only where no other word does: "where do I see my lists".
_WEAK_WORDS = frozenset({"day", "today", "time", "done", "go", "where", "near", "why", "remove", "forget", "remember"})


@action(tool="help")
async def show_help(ctx: ActionContext, topic: str = "") -> Result[Topic | None]:
    """Explain the topic that some words name, or else give an overview. The value is the topic, if one fits."""
    if found := find_topic(topic):
        return Result(found, say(explanation(ctx, found)))
    lines = [compose("\n", summary(each)) for each in TOPICS if each.is_on(ctx)]
    return Result(None, say("Here is what I can do. Just write to me.", *lines))


def find_topic(words: str) -> Topic | None:
    """Return the topic that loose words such as "a timer" or "the weather" name. The first telling word decides."""
    said = re.findall(r"[a-z]+", re.sub(r"\bto(?:-do| do(?=s?\W*$))", "todo", words[:200].casefold()))
    for word in sorted(said, key=lambda word: word in _WEAK_WORDS):
        for topic in TOPICS:
            names = f"{topic.word} {topic.commands} {topic.other_words}".split()
            if word != "help" and any(word.removesuffix("s") == name.removesuffix("s") for name in names):
                return topic
    return None


def summary(topic: Topic) -> Text:
    """Return a topic's line in the overview."""
    return compose(bold(topic.title), f": “{topic.examples[0]}”")


def explanation(ctx: ActionContext, topic: Topic) -> Text:
    if not topic.is_on(ctx):
        return compose(bold(topic.title), f"\n{LocationsOff()}")
    return compose(bold(topic.title), "\nYou can simply write:", *(f"\n• {each}" for each in topic.examples))

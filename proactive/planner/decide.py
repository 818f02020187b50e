"""Chooses what to say, if anything. It has no side effects, never raises, and makes one model call at most."""

import logging
import re
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache
from itertools import groupby
from typing import Literal

from pydantic import Field, ValidationError, create_model, field_validator

from agent.gateway import Gateway, json_in
from agent.prompt import Prompt, prompt_text
from core import formatting
from core.base_model import Schema
from core.i18n import ENGLISH, _, speaking
from core.message import Text, clip
from core.model import ModelError
from core.subject import Subject, SubjectKind
from language import when
from language.en import cues
from language.keywords import keywords, word_overlap
from proactive.candidate import Candidate, Priority, thanks
from proactive.context import Fact, PlannerContext
from storage.tasks import Task

log = logging.getLogger(__name__)

PlannerAction = Literal["skip", "nudge", "nudge_inject", "nudge_defer", "spawn_agent"]

MAX_IN_ONE_MESSAGE = 4

_MEANINGS: dict[PlannerAction, str] = {
    "nudge": "send now",
    "nudge_inject": "add to your next reply",
    "nudge_defer": "send once the chat is idle",
    "spawn_agent": "look something up in the background, at medium priority or above",
    "skip": "say nothing",
}
_MAX_MESSAGE_LENGTH = 1000
_DATE_WORDS = re.compile(
    r"\b(?:January|February|March|April|June|July|August|September|October|November|December"
    r"|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)\b"
)
_DAY_OF_MONTH = re.compile(r"\b\d\d? (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")
_FAR_OFF = timedelta(days=7)
_IDEA_KEEPS = timedelta(days=1)


@dataclass(frozen=True)
class Decision:
    action: PlannerAction
    reason: str
    candidates: tuple[Candidate, ...] = ()  # The evidence. An idea of the model's own is made into one.
    message: str = ""  # Empty where the candidates speak for themselves.
    task: Task | None = None
    passed_over: tuple[Candidate, ...] = ()  # Seen by the model, and not to be offered to it again.


class PlannerAnswer(Schema):
    evidence: list[str]
    reason: str
    action: PlannerAction
    topic: str = ""
    priority: Literal["low", "medium", "high"] = "low"
    message: str = ""
    task: str = ""

    @field_validator("priority", mode="before")
    @classmethod
    def _low_unless_said(cls, value: object) -> object:
        return str(value or "low").lower()

    @field_validator("topic", "message", "task", mode="before")
    @classmethod
    def _null_is_empty(cls, value: object) -> object:
        return value or ""


async def plan(context: PlannerContext, gateway: Gateway) -> Decision:
    """Ask the model what to say. If it can't be reached, or its answer makes no sense, `rank` decides."""
    shown = tuple(context.passing[:MAX_IN_ONE_MESSAGE])
    try:
        evidence, actions = _labelled(context, shown), _open_actions(context)
        answer = await gateway.complete(
            context.caller, _prompt(context, evidence, actions), shape=_answer_schema(actions)
        )
        decision = _validated(PlannerAnswer.model_validate(json_in(answer.content)), context, evidence)
    except (ModelError, ValidationError):
        return _without_the_model(context, shown)
    except Exception:
        log.exception("The Planner failed")
        return _without_the_model(context, shown)
    return replace(decision, passed_over=shown) if decision.action == "skip" else decision


def _without_the_model(context: PlannerContext, shown: tuple[Candidate, ...]) -> Decision:
    return rank(context, [each for each in shown if each.by_rule])


def rank(context: PlannerContext, passing: list[Candidate]) -> Decision:
    """Choose the most pressing candidates by rule. Unless they are urgent, they wait while the user is talking."""
    if not passing:
        return Decision("skip", _("nothing new that the gate would pass"))
    first = passing[0]
    if first.task and context.policy.preferences.tasks:
        return Decision("spawn_agent", first.why, (first,), task=first.task)
    # A menu or a task's result is sent alone, because of its numbers or its length.
    chosen = [first] if not first.chasing else [each for each in passing if each.chasing][:MAX_IN_ONE_MESSAGE]
    return Decision("nudge_defer" if context.talking and first.priority < Priority.HIGH else "nudge", "", tuple(chosen))


def _open_actions(context: PlannerContext) -> tuple[PlannerAction, ...]:
    """Return the actions that can take effect now. Small models pick nudge_inject even when no chat is under way."""
    talking, may_spawn = context.talking, context.policy.preferences.tasks
    possible = {"nudge_inject": talking, "nudge_defer": talking, "spawn_agent": may_spawn}
    return tuple(action for action in _MEANINGS if possible.get(action, True))


@cache
def _answer_schema(actions: tuple[PlannerAction, ...]) -> type[PlannerAnswer]:
    """Return an answer type whose schema lists only these actions. Answers are still validated as `PlannerAnswer`."""
    field = Field(json_schema_extra={"enum": [*actions]})
    return create_model("Answer", __base__=PlannerAnswer, action=(PlannerAction, field))


def _labelled(context: PlannerContext, shown: tuple[Candidate, ...]) -> dict[str, Candidate | Fact]:
    citable = [fact for fact in context.facts if fact.evidence]
    return {f"c{n}": each for n, each in enumerate(shown, 1)} | {f"e{n}": each for n, each in enumerate(citable, 1)}


def _prompt(
    context: PlannerContext, evidence: dict[str, Candidate | Fact], actions: tuple[PlannerAction, ...]
) -> Prompt:
    labels = {each: f"[{label}] " for label, each in evidence.items() if isinstance(each, Fact)}
    background = [
        "\n".join([f"{section}:", *(f"- {labels.get(fact, '')}{fact.text}" for fact in facts)])
        for section, facts in groupby(context.facts, lambda fact: fact.section)
    ]
    candidates = [
        f"- [{label}] ({each.priority.name.lower()}; {context.in_english(each).why}) "
        + clip(" ".join(each.text.plain.split()), 400)  # As it would be sent, so in the user's language.
        for label, each in evidence.items()
        if isinstance(each, Candidate)
    ]
    message = "\n".join(["Candidates:", *(candidates or ["none"])])
    return Prompt(instructions(actions), message, recalled="\n".join(background))


def instructions(actions: tuple[PlannerAction, ...]) -> str:
    """Return the Planner's system prompt, which offers these actions."""
    choices = "; ".join(f'"{action}" ({_MEANINGS[action]})' for action in actions)
    return prompt_text("planner").replace("$actions", choices)


def _validated(answer: PlannerAnswer, context: PlannerContext, evidence: dict[str, Candidate | Fact]) -> Decision:
    reason, message = clip(" ".join(answer.reason.split()), 200), clip(answer.message.strip(), _MAX_MESSAGE_LENGTH)
    labels = dict.fromkeys(re.findall(r"\b[ce]\d+\b", " ".join(answer.evidence).lower()))
    cited = [evidence[label] for label in labels if label in evidence]
    if answer.action == "skip":
        return Decision("skip", reason)
    if not cited:
        return _without_the_model(context, tuple(each for each in evidence.values() if isinstance(each, Candidate)))
    spawning = answer.action == "spawn_agent"
    chosen = tuple(each for each in cited if isinstance(each, Candidate))
    if not chosen:
        facts = [each for each in cited if isinstance(each, Fact)]
        if (idea := _idea(answer, answer.task if spawning else message, reason, facts, context)) is None:
            return Decision("skip", _("the evidence did not bear the decision out"))
        chosen = (idea,)
    if _is_unfit(message, cited, context):
        message = ""
        if not all(each.by_rule for each in chosen):
            return Decision("skip", _("the message was a bare check-in, or had a date of its own"))
    if not spawning:
        urgent = any(each.priority == Priority.HIGH for each in chosen)  # There may be no next reply in time.
        action = "nudge" if urgent and answer.action == "nudge_inject" else answer.action
        return Decision(action, reason, chosen, message)
    task = chosen[0].task
    if task is None and answer.task:
        task = Task("agent", clip(answer.task, 80), answer.task, topic=chosen[0].topic, subject=chosen[0].subject)
    if not context.policy.preferences.tasks and chosen[0].task:
        return Decision("nudge", reason, chosen[:1])  # It offers the task, which is the user's to allow.
    if task is None or answer.priority == "low" or not context.policy.preferences.tasks:
        return Decision("skip", _("a task needs an instruction, medium priority and the user's permission"))
    return Decision("spawn_agent", reason, chosen[:1], task=task)


def _is_unfit(message: str, cited: list[Candidate | Fact], context: PlannerContext) -> bool:
    """Whether a message is a reproach, or names a day or month that the evidence lacks. Models invent dates."""
    caller = context.caller
    texts = [each.text if isinstance(each, Fact) else context.in_english(each).text.plain for each in cited]
    near = {"today": 0, "tomorrow": 1, "yesterday": -1}
    days = [ahead for word, ahead in near.items() if not ahead or word in " ".join(texts).casefold()]
    with speaking(ENGLISH):
        known = " ".join([*texts, *(formatting.day(caller.now + timedelta(each), caller) for each in days)]).casefold()
    dates = [*(name[:3] for name in _DATE_WORDS.findall(message)), *_DAY_OF_MONTH.findall(message)]
    invented = any(not re.search(rf"\b{each.casefold()}", known) for each in dates)
    return invented or bool(cues.REPROACH.search(message))


def _idea(
    answer: PlannerAnswer, words: str, reason: str, facts: list[Fact], context: PlannerContext
) -> Candidate | None:
    """Make a candidate of the model's own idea, if it is about a fact that it cites and that is not far ahead.

    Small models say yes to almost anything, which is why both are checked.
    """
    now, fact = context.caller.now, max(facts, key=lambda each: word_overlap(each.text, words))
    said, evidence = fact.quote or fact.text, fact.evidence
    assert evidence
    dated = when.read(said, context.caller, deadline=True).schedule
    if not word_overlap(cues.UNFINISHED.without(said), words) or (dated and dated.first - now > _FAR_OFF):
        return None
    words_key = "-".join(keywords(answer.topic or said, 3))
    is_goal = evidence.kind == "goal"
    subject = Subject(SubjectKind.GOAL, evidence.id) if is_goal else Subject(SubjectKind.IDEA, part=words_key)
    # Only a rule can make something urgent enough to pass the quotas.
    priority = Priority.LOW if answer.priority == "low" else Priority.MEDIUM
    occasion, ends_at = f"idea:{evidence.kind}:{evidence.id}", now + _IDEA_KEEPS
    idea = Candidate("idea", occasion, priority, now, ends_at, Text(words), (thanks(),), clip(said, 120), reason)
    return replace(idea, by_rule=False, rests_on=(evidence,), subject=subject, is_idea=True)

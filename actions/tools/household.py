"""Reminders for someone else, as tools. No tool gives or refuses consent."""

from typing import Annotated

from pydantic import Field

from actions import sent_reminders as sending
from actions.action import Result
from actions.consent import find_person, name_of, others
from actions.context import ActionContext
from actions.household import show_household
from actions.tools.declare import ToolList
from agenda.household import messages
from core.base_model import Schema
from core.errors import ModelAdvice
from core.i18n import _
from core.tool import Words
from language import when
from language.keywords import word_overlap
from storage import sent_reminders
from storage.sent_reminders import SentReminder

TOOLS = ToolList()


class SendArguments(Schema):
    person: Annotated[Words, Field(description="Their name")]
    task: Words
    when: Annotated[Words, Field(description="The user's own time words, in English")]


class WhichSent(Schema):
    which: Annotated[Words, Field(description="Words from its task, the person's name, or its #number")]


class ShowArguments(Schema):
    page: int = 1


@TOOLS.add("reminder_send", "Set a reminder for another person who uses this bot.", writes=True, on_request=True)
async def _send(ctx: ActionContext, arguments: SendArguments) -> Result[SentReminder]:
    person = await find_person(ctx, arguments.person)
    reading = when.read_time(arguments.when, ctx.caller)
    advice = "Give it in plain English, like 'friday at 5pm', or ask the user."
    schedule = sending.schedule_of(ctx, reading, advice if ctx.caller.scene else _("Try “Friday 3pm” or “3 March”."))
    return await sending.send_reminder(ctx, person, arguments.task, schedule)


@TOOLS.add("reminder_unsend", "Take back a reminder that was set for another person.", writes=True, on_request=True)
async def _unsend(ctx: ActionContext, arguments: WhichSent) -> Result[SentReminder]:
    sent, which = await sent_reminders.still_open(ctx.db, ctx.user_id), arguments.which
    names = {each.id: name_of(each) for each in await others(ctx)}
    scores = [
        2
        if which.lstrip("#") == str(each.id)
        else word_overlap(which, f"{names.get(each.recipient_id, '')} {each.text}")
        for each in sent
    ]
    best = [each for each, score in zip(sent, scores, strict=True) if score == max(scores) > 0.5]
    if len(best) == 1:
        return await sending.unsend_reminder(ctx, best[0].id)
    lines = [
        f"#{each.id} {messages.sent_line(each, names.get(each.recipient_id, 'someone'), ctx.caller)}"
        for each in best or sent
    ]
    problem = "Several sent reminders match" if best else "No sent reminder matches"
    raise ModelAdvice("\n".join([f"{problem}. Use the #number, or ask the user:", *(lines or ["(none)"])]))


@TOOLS.add(
    "household_show",
    "Show who may send the user things, and the reminders that the user has set for others.",
    outside=True,
    on_request=True,
)
async def _show(ctx: ActionContext, arguments: ShowArguments) -> Result[list[SentReminder]]:
    return await show_household(ctx, arguments.page - 1)

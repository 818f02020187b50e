"""Finds another user of this bot, and asks whether they will take things from the caller."""

from contextlib import AbstractContextManager
from datetime import timedelta

from actions.context import ActionContext
from agenda.household import messages
from agenda.household.names import display_name
from core.errors import Refusal
from core.i18n import _, speaking
from core.message import Message, clip
from core.notification import Notification
from core.subject import NO_SUBJECT, Subject
from core.user import Caller, User
from storage import consents, traces, users

# Of requests, and likewise of changed answers. Counted for whoever gets them, so a sender can't reset it by erasing.
MAX_A_DAY = 3
_REQUEST = "consent request"


async def others(ctx: ActionContext) -> list[User]:
    return [each for each in [await users.owner(ctx.db), *await users.members(ctx.db)] if each.id != ctx.user_id]


def called(name: str, among: list[User]) -> list[User]:
    """Return the users who have a whole name, or failing that a first name, in any case."""
    wanted = name.strip(' \n@,:"“”').casefold().split()
    whole = [each for each in among if wanted and wanted == each.name.casefold().split()]
    return whole or [each for each in among if wanted and wanted == each.name.casefold().split()[:1]]


async def find_person(ctx: ActionContext, name: str) -> User:
    """Return the other user who has a name, a first name or a Telegram id. A refusal names nobody else."""
    everyone, wanted = await others(ctx), name.strip().casefold()
    found = [each for each in everyone if each.telegram_id and wanted == str(each.telegram_id)]
    found = found or called(name, everyone) or [each for each in everyone if wanted == name_of(each).casefold()]
    if len(found) != 1:
        advice = _("Give their name as Telegram shows it. They have to use this bot too.")
        raise Refusal(_("I can't tell who “{name}” is.", name=clip(name, 40)) + " " + advice)
    return found[0]


def name_of(user: User) -> str:
    return display_name(user.name, user.telegram_id)


async def ensure_asked(ctx: ActionContext, person: User) -> bool:
    """Return whether a person has agreed to take things from the caller, and ask them if nobody has yet."""
    state, sender = await consents.state(ctx.db, person.id, ctx.user_id), await users.get(ctx.db, ctx.user_id)
    if state == "refused":
        raise Refusal(_("{name} isn't taking lists or reminders from you.", name=name_of(person)))
    if state is None:
        if await told_enough(ctx, person, _REQUEST):
            raise Refusal(
                _(
                    "{name} has had several requests today, so I won't ask now. Try again tomorrow.",
                    name=name_of(person),
                )
            )
        await consents.put(ctx.db, person.id, ctx.user_id, "asked", ctx.caller.now)
        with speaking_to(ctx, person):
            await tell(ctx, person, messages.request(name_of(sender), sender.id), occasion=_REQUEST)
    await note_contact(ctx, sender, person)
    return state == "agreed"


async def note_contact(ctx: ActionContext, one: User, other: User) -> None:
    """Record the names under which two users see each other, for when either is erased."""
    for viewer, seen in ((one, other), (other, one)):
        with speaking_to(ctx, viewer):
            await traces.note_contact(ctx.db, viewer.id, seen.id, name_of(seen), ctx.caller.now)


def caller_for(ctx: ActionContext, person: User) -> Caller:
    return ctx.services.defaults.caller(person, ctx.caller.now)


def speaking_to(ctx: ActionContext, person: User) -> AbstractContextManager[None]:
    """Have all that is worded inside the block come out in a person's language."""
    return speaking(ctx.services.defaults.language_of(person))


async def tell(
    ctx: ActionContext, person: User, message: Message, subject: Subject = NO_SUBJECT, occasion: str = ""
) -> None:
    """Send a message to a user other than the caller, unless they have lost their access."""
    if person.admitted:
        await ctx.services.notify(caller_for(ctx, person), Notification("requested", message, subject, occasion))


async def told_enough(ctx: ActionContext, person: User, occasion: str) -> bool:
    """Whether a person has had as many messages of one occasion as a day allows."""
    return await consents.times_told(ctx.db, person.id, occasion, ctx.caller.now - timedelta(days=1)) >= MAX_A_DAY

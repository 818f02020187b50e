"""Finds another user of this bot, and asks whether they will take things from the caller."""

from actions.context import ActionContext
from core.errors import Refusal
from core.message import button, clip, say
from core.notification import Notification
from core.user import User
from storage import consents, users


async def find_person(ctx: ActionContext, name: str) -> User:
    """Return the other user who has a name, a first name or a Telegram id. A refusal names nobody else."""
    wanted, everyone = name.strip().casefold(), [await users.owner(ctx.db), *await users.members(ctx.db)]
    found = [
        each
        for each in everyone
        if each.id != ctx.user_id
        and wanted in (str(each.telegram_id), each.name.casefold(), each.name.casefold().partition(" ")[0])
    ]
    if len(found) != 1 or not wanted:
        raise Refusal(
            f"I can't tell who “{clip(name, 40)}” is. Give their name as Telegram shows it. They have to use this bot too."
        )
    return found[0]


def name_of(user: User) -> str:
    return user.name or f"user {user.telegram_id or user.id}"


async def ensure_asked(ctx: ActionContext, person: User) -> bool:
    """Return whether a person has agreed to take things from the caller, and ask them if nobody has yet."""
    state = await consents.state(ctx.db, person.id, ctx.user_id)
    if state == "refused":
        raise Refusal(f"{name_of(person)} isn't taking lists or reminders from you.")
    if state is None:
        await consents.put(ctx.db, person.id, ctx.user_id, "asked", ctx.caller.now)
        question = f"{name_of(await users.get(ctx.db, ctx.user_id))} would like to share lists with you and set reminders for you. Is that all right?"
        buttons = [[button("Yes, allow", "consent", ctx.user_id, 1), button("No", "consent", ctx.user_id, 0)]]
        await ctx.services.notify(
            ctx.services.defaults.caller(person, ctx.caller.now),
            Notification("requested", say(question, buttons=buttons)),
        )
    return state == "agreed"

"""Lets the owner invite, list and remove the bot's other users."""

import hashlib
import secrets
from datetime import datetime, timedelta

from actions.action import Result, action
from actions.context import ActionContext
from actions.data import erase_user
from actions.household import part_from_everyone
from actions.memory import FOR_GOOD
from core.errors import Gone, Refusal
from core.i18n import _, ngettext, pgettext
from core.message import Message, ask_to_erase, button, clip, say
from core.user import Access, User
from storage import invitations, meta, users
from storage.database import Database

INVITATION_LASTS = timedelta(days=7)
_OWNER_ONLY = "Who has access is decided by the owner's own hand, never by a model or another program."


@action(writes=True, no_tool=_OWNER_ONLY, no_undo="A link that is not passed on does nothing.")
async def invite(ctx: ActionContext) -> Result[str]:
    username = await meta.get(ctx.db, meta.BOT_USERNAME)
    if username is None or (await _require_owner(ctx)).telegram_id is None:
        raise Refusal(_("Invitations are for Telegram. Connect it first, with `betimes setup` and `betimes run`."))
    url = await new_link(ctx.db, username, "invited", ctx.caller.now + INVITATION_LASTS)
    text = ngettext(
        "Pass this link on. It lets one person in, within {count} day:",
        "Pass this link on. It lets one person in, within {count} days:",
        INVITATION_LASTS.days,
    )
    return Result(url, say(text, "\n", url))


@action(no_tool=_OWNER_ONLY)
async def list_people(ctx: ActionContext) -> Result[list[User]]:
    await _require_owner(ctx)
    if not (others := await users.members(ctx.db)):
        return Result(others, say(_("Only you use this bot. /invite lets someone else in.")))
    buttons = [
        [button(pgettext("person", "Remove {name}", name=clip(_name(person), 40)), "remove", person.id)]
        for person in others[:20]
    ]
    return Result(others, say(_("Besides you:"), *(f"\n• {_name(person)}" for person in others), buttons=buttons))


@action(writes=True, no_tool=_OWNER_ONLY, no_undo="A new invitation lets them back in, to the same data.")
async def remove_person(ctx: ActionContext, user_id: int) -> Result[User]:
    person = await _find_person(ctx, await users.members(ctx.db), user_id)
    await users.set_access(ctx.db, person.id, "removed")
    await part_from_everyone(ctx, person.id)
    await invitations.withdraw(ctx.db, "invited")  # They may have seen one of the links.
    text = _("{name} can no longer use this bot. Their data is kept; unused links are void.", name=_name(person))
    return Result(person, say(text, buttons=[[button(_("Erase their data"), "offer_to_erase", person.id)]]))


@action(writes=True, no_tool=_OWNER_ONLY, no_undo=FOR_GOOD)
async def erase_person(ctx: ActionContext, user_id: int) -> Result[None]:
    await erase_user(ctx, (await _find_person(ctx, await users.outsiders(ctx.db), user_id)).id)
    return Result(None, say(_("I've erased their data.")))


async def offer_to_erase(ctx: ActionContext, user_id: int) -> Message:
    outsider = await _find_person(ctx, await users.outsiders(ctx.db), user_id)
    question = _("{name} has no access. Erase all their data? This can't be undone.", name=_name(outsider))
    return ask_to_erase(question, button(_("Yes, erase it"), "erase_user", user_id))


async def new_link(db: Database, username: str, access: Access, expires_at: datetime | None = None) -> str:
    code = secrets.token_urlsafe(18)
    await invitations.add(db, code_digest(code), access, expires_at)
    return f"https://t.me/{username}?start={code}"


def code_digest(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()


async def _require_owner(ctx: ActionContext) -> User:
    if (user := await users.get(ctx.db, ctx.user_id)).access != "owner":
        raise Gone
    return user


async def _find_person(ctx: ActionContext, people: list[User], user_id: int) -> User:
    await _require_owner(ctx)
    if (found := next((each for each in people if each.id == user_id), None)) is None:
        raise Gone
    return found


def _name(user: User) -> str:
    return f"{user.name} ({user.telegram_id})" if user.name else str(user.telegram_id)

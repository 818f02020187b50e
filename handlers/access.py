"""Who may use the bot: the allow-list, pairing, invitations and removal."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from core.errors import Refusal
from core.events import BlockStatus, ButtonTap, LocationUpdate, TextMessage
from core.message import ask_to_erase, button, clip, say
from core.user import Access, User
from handlers import data
from handlers.parsing import split_command
from handlers.turn import STALE, ButtonHandler, Command, Turn
from storage import invitations, meta, users
from storage.database import Database

INVITATION_LASTS = timedelta(days=7)
WRONG_CODES_AN_HOUR = 5
REFUSED_AGAIN_AFTER = timedelta(days=30)
_PRIVATE = "This is a private assistant. To use it, ask its owner for a fresh invitation link."


async def apply_allow_list(db: Database, telegram_ids: Sequence[int]) -> list[User]:
    """Make the stored access agree with the setting. Returns those listed but removed in the chat."""
    async with db.transaction():
        if telegram_ids:
            await _make_owner(db, telegram_ids[0])
            await invitations.withdraw(db, "owner")
        for guest in await users.guests(db):
            if guest.access == "listed" and guest.telegram_id not in telegram_ids:
                await users.set_access(db, guest.id, "stranger")
        known = {user.telegram_id: user for user in await users.among(db, telegram_ids)}
        listed = [known.get(each) or await users.find_or_add(db, each) for each in telegram_ids[1:]]
        for user in listed:
            if user.access == "stranger":
                await users.set_access(db, user.id, "listed")
    return [user for user in listed if user.access == "removed"]


async def _make_owner(db: Database, telegram_id: int) -> None:
    owner, account = await users.owner(db), await users.find_or_add(db, telegram_id)
    if owner.telegram_id is None:
        await users.connect_owner(db, account)
    elif owner.id != account.id:  # The role moves; each keeps their own data.
        await invitations.withdraw(db, "invited")
        await users.set_access(db, owner.id, "listed")
        await users.set_access(db, account.id, "owner")


async def new_link(db: Database, username: str, access: Access, expires_at: datetime | None = None) -> str:
    code = secrets.token_urlsafe(18)
    await invitations.add(db, _digest(code), access, expires_at)
    return f"https://t.me/{username}?start={code}"


async def admit(turn: Turn) -> bool:
    """Admit someone who brings a good code. Anyone else is refused, once."""
    event, db = turn.event, turn.db
    if isinstance(event, TextMessage) and await _redeem(turn, event.text):
        return True
    if isinstance(event, ButtonTap):
        turn.toast = _PRIVATE
    elif isinstance(event, BlockStatus) or (isinstance(event, LocationUpdate) and event.phase in ("fix", "stop")):
        pass
    elif not await invitations.attempts_since(db, turn.user.id, "refused", turn.now - REFUSED_AGAIN_AFTER):
        await invitations.record_attempt(db, turn.user.id, "refused", turn.now)
        turn.reply(_PRIVATE)
    return False


async def _redeem(turn: Turn, text: str) -> bool:
    db, user = turn.db, turn.user
    command, code = split_command(text) or ("", "")
    if command != "start" or not code:
        return False
    if (
        await invitations.attempts_since(db, user.id, "wrong code", turn.now - timedelta(hours=1))
        >= WRONG_CODES_AN_HOUR
    ):
        return False
    access = await invitations.take(db, _digest(code), turn.now)
    if access is None:
        await invitations.record_attempt(db, user.id, "wrong code", turn.now)
    elif access == "owner":
        await invitations.withdraw(db, "owner")
        turn.user = await users.connect_owner(db, user)
    else:
        await users.set_access(db, user.id, access)
        await invitations.forget_attempts(db, user.id)
        turn.user = replace(user, access=access)
    return access is not None


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()


async def _invite(turn: Turn, _: str) -> None:
    username = await meta.get(turn.db, meta.BOT_USERNAME)
    if username is None or turn.user.telegram_id is None:
        raise Refusal("Invitations are for Telegram. Connect it first, with `betimes setup` and `betimes run`.")
    link = await new_link(turn.db, username, "invited", turn.now + INVITATION_LASTS)
    turn.keep_out_of_history = True
    turn.reply(f"Pass this link on. It lets one person in, within {INVITATION_LASTS.days} days:\n{link}")


async def _people(turn: Turn, _: str) -> None:
    guests = await users.guests(turn.db)
    if not guests:
        turn.reply("Only you use this bot. /invite lets someone else in.")
        return
    lines = "\n".join(f"• {_name(guest)}" for guest in guests)
    buttons = [[button(f"Remove {clip(_name(guest), 40)}", "remove", guest.id)] for guest in guests[:20]]
    turn.reply(say(f"Besides you:\n{lines}", buttons=buttons))


async def _remove_command(turn: Turn, argument: str) -> None:
    if not argument:
        return await _people(turn, "")

    def named(people: list[User]) -> list[User]:
        return [each for each in people if argument.casefold() in (str(each.telegram_id), each.name.casefold())]

    found = named(await users.guests(turn.db)) or named(await users.outsiders(turn.db))
    if len(found) != 1:
        raise Refusal("I can't tell who that is. /people lists everyone, each with a button.")
    await (_remove if found[0].admitted else _offer_to_erase)(turn, found[0].id)


async def _remove(turn: Turn, user_id: int) -> None:
    guest = next((guest for guest in await users.guests(turn.db) if guest.id == user_id), None)
    if turn.user.access != "owner" or guest is None:
        turn.toast = STALE
        return
    await users.set_access(turn.db, guest.id, "removed")
    await invitations.withdraw(turn.db, "invited")  # They may have seen one of the links.
    text = f"{_name(guest)} can no longer use this bot. Their data is kept; unused links are void."
    turn.rewrite(say(text, buttons=[[button("Erase their data", "offer_to_erase", guest.id)]]))


async def _offer_to_erase(turn: Turn, user_id: int) -> None:
    if outsider := await _outsider(turn, user_id):
        question = f"{_name(outsider)} has no access. Erase all their data? This can't be undone."
        turn.rewrite(ask_to_erase(question, button("Yes, erase it", "erase_user", user_id)))


async def _erase(turn: Turn, user_id: int) -> None:
    if await _outsider(turn, user_id):
        await data.erase(turn, user_id)
        turn.rewrite("I've erased their data.")


async def _outsider(turn: Turn, user_id: int) -> User | None:
    everyone = await users.outsiders(turn.db) if turn.user.access == "owner" else []
    if (found := next((each for each in everyone if each.id == user_id), None)) is None:
        turn.toast = STALE
    return found


def _name(user: User) -> str:
    return f"{user.name} ({user.telegram_id})" if user.name else str(user.telegram_id)


COMMANDS = (
    Command("invite", "make a link that lets one more person in", _invite, owner_only=True),
    Command("people", "who uses this bot", _people, owner_only=True),
    Command("remove", "take someone's access away", _remove_command, owner_only=True),
)
BUTTONS: dict[str, ButtonHandler] = {"remove": _remove, "offer_to_erase": _offer_to_erase, "erase_user": _erase}

"""Who may use the bot: the allow-list, pairing, invitations and removal."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from actions import people
from actions.people import code_digest
from core.errors import Refusal
from core.events import BlockStatus, ButtonTap, LocationUpdate, TextMessage
from core.i18n import _, lazy
from core.user import User
from handlers.parsing import split_command
from handlers.turn import ButtonHandler, Command, Turn, replying, rewriting
from storage import invitations, users
from storage.database import Database

WRONG_CODES_AN_HOUR = 5
REFUSED_AGAIN_AFTER = timedelta(days=30)
_PRIVATE = lazy("This is a private assistant. To use it, ask its owner for a fresh invitation link.")


async def apply_allow_list(db: Database, telegram_ids: Sequence[int]) -> list[User]:
    """Make stored access agree with the allow-list. Return the listed users who were removed in the chat."""
    async with db.transaction():
        if telegram_ids:
            await _make_owner(db, telegram_ids[0])
            await invitations.withdraw(db, "owner")
        for person in await users.members(db):
            if person.access == "listed" and person.telegram_id not in telegram_ids:
                await users.set_access(db, person.id, "stranger")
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


async def admit(turn: Turn) -> bool:
    """Admit a sender with a valid invitation code, and return whether they got in. Others are refused just once."""
    event, db = turn.event, turn.db
    if isinstance(event, TextMessage) and await _redeem(turn, event.text):
        return True
    if isinstance(event, ButtonTap):
        turn.toast = _(_PRIVATE)
    elif isinstance(event, BlockStatus) or (isinstance(event, LocationUpdate) and event.phase in ("fix", "stop")):
        pass
    elif not await invitations.attempts_since(db, turn.user.id, "refused", turn.now - REFUSED_AGAIN_AFTER):
        await invitations.record_attempt(db, turn.user.id, "refused", turn.now)
        turn.reply(_(_PRIVATE))
    return False


async def _redeem(turn: Turn, text: str) -> bool:
    db, user = turn.db, turn.user
    command, code = split_command(text) or ("", "")
    if command != "start" or not code:
        return False
    wrong_codes = await invitations.attempts_since(db, user.id, "wrong code", turn.now - timedelta(hours=1))
    if wrong_codes >= WRONG_CODES_AN_HOUR:
        return False
    access = await invitations.take(db, code_digest(code), turn.now)
    if access is None:
        await invitations.record_attempt(db, user.id, "wrong code", turn.now)
    elif access == "owner":
        await invitations.withdraw(db, "owner")
        turn.set_user(await users.connect_owner(db, user))
    else:
        await users.set_access(db, user.id, access)
        await invitations.forget_attempts(db, user.id)
        turn.user = replace(user, access=access)
    return access is not None


async def _remove_command(turn: Turn, argument: str) -> None:
    if not argument:
        return turn.reply(await people.list_people(turn))

    def named(among: list[User]) -> list[User]:
        return [each for each in among if argument.casefold() in (str(each.telegram_id), each.name.casefold())]

    found = named(await users.members(turn.db)) or named(await users.outsiders(turn.db))
    if len(found) != 1:
        raise Refusal(_("I can't tell who that is. /people lists everyone, each with a button."))
    remove = people.remove_person if found[0].admitted else people.offer_to_erase
    turn.rewrite(await remove(turn, found[0].id))


async def _offer_to_erase(turn: Turn, user_id: int) -> None:
    turn.rewrite(await people.offer_to_erase(turn, user_id))


COMMANDS = (
    Command(
        "invite",
        lazy("make a link that lets one more person in"),
        replying(people.invite, private=True),
        owner_only=True,
    ),
    Command("people", lazy("who uses this bot"), replying(people.list_people), owner_only=True),
    Command("remove", lazy("take someone's access away"), _remove_command, owner_only=True),
)
BUTTONS: dict[str, ButtonHandler] = {
    "remove": rewriting(people.remove_person),
    "offer_to_erase": _offer_to_erase,
    "erase_user": rewriting(people.erase_person),
}

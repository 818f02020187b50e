"""Handles a user's own position. A live share gets a reply only at its start, or when the time zone changes."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from actions.location import LocationTracker
from core import formatting
from core.errors import Gone
from core.events import IncomingEvent, LocationUpdate, TextMessage
from core.i18n import _, pgettext
from core.message import Message, Text, button, say
from core.place import Point
from core.zones import zone_label
from geo import tracking
from geo.timezones import zone_at
from handlers import timezone
from handlers.turn import ButtonHandler, Turn
from storage import fixes, inbox, questions

_WAITING = "position"
_OFFER = "zone offer"
_WAITS_FOR = timedelta(minutes=15)
_OFFERED_AGAIN_AFTER = timedelta(days=1)
_NEW_ZONE_METRES = 20_000


async def handle(turn: Turn, positions: Sequence[tuple[datetime, LocationUpdate]]) -> None:
    """Store a position, or several fixes of one live share, and check the time zone against it."""
    db, position = turn.db, positions[-1][1]
    point, sent_by_hand = Point(position.lat, position.lon), position.phase in ("once", "start")
    if turn.services.geo is None:
        if sent_by_hand:
            turn.reply(_("Locations are turned off on this bot, so I haven't stored that."))
        return
    tracker, found = await tracking.load(db, turn.user.id), None
    if position.phase == "stop" and not await _ends_the_share(turn, tracker, position):
        return
    before = tracker.zone
    if sent_by_hand or before is None or before[0].metres_to(point) > _NEW_ZONE_METRES:
        async with db.paused():
            found = await zone_at(point.lat, point.lon) or "UTC"
        tracker = await tracking.load(db, turn.user.id)
    if position.phase in ("start", "fix"):
        tracker = replace(tracker, share_id=position.message_id)
    locations = LocationTracker(db, turn.services.geo, turn.services.notify)
    await locations.take(turn.caller, tracker, positions, (point, found) if found else None)
    turn.located = True
    receipts = {"once": _("Got your location."), "start": _("Following your live location, quietly.")}
    stored = f"📍 {receipts[position.phase]}" if sent_by_hand else None
    if found and stored and await timezone.is_wanted(turn):
        await timezone.change(turn, found, preface=f"{stored} ")
    elif (
        found
        and (sent_by_hand or (before and before[1] != found))
        and (offer := await _offer_zone(turn, found, stored))
    ):
        turn.reply(offer)
    elif stored:
        turn.reply(Message(Text(stored), location_key="hide"))
    if sent_by_hand:
        await _requeue_waiting_message(turn)


async def _ends_the_share(turn: Turn, tracker: tracking.Tracker, edit: LocationUpdate) -> bool:
    """Whether an edit is the end of the live share. A reaction to an old pin looks just the same, but for its id."""
    if edit.message_id is None:
        return True
    return tracker.share_id in (None, edit.message_id) and await fixes.share(turn.db, turn.user.id) is not None


async def ask(turn: Turn, reason: str) -> None:
    """Ask for a position, and deal with the message again once it has come."""
    if not turn.can_locate:
        return turn.reply(_("I don't know where you are, and only Telegram can tell me. Name a place instead."))
    await wait(turn)
    turn.reply(Message(Text(reason), location_key="show"))


async def wait(turn: Turn) -> None:
    """Keep the user's message, to be handled again once their position has come."""
    if isinstance(turn.event, TextMessage):
        await questions.ask(turn.db, turn.user.id, _WAITING, turn.event.text, turn.now)


async def _requeue_waiting_message(turn: Turn) -> None:
    if question := await questions.latest(turn.db, turn.user.id, _WAITING):
        await questions.close_all(turn.db, turn.user.id, _WAITING)
        if turn.sent_at < question.at + _WAITS_FOR:
            again = IncomingEvent(f"again:{question.id}", None, turn.sent_at, TextMessage(question.detail))
            await inbox.add(turn.db, turn.channel, [(turn.user.id, again)])


async def _offer_zone(turn: Turn, found: str, preface: str | None) -> Message | None:
    there = turn.now.astimezone(ZoneInfo(found))
    at_sea = found == "UTC" or found.startswith("Etc/")
    if at_sea or there.utcoffset() == turn.caller.local.utcoffset():
        return None
    last = await questions.latest(turn.db, turn.user.id, _OFFER)
    if last and last.detail == found and turn.now < last.at + _OFFERED_AGAIN_AFTER:
        return None
    question_id = await questions.ask(turn.db, turn.user.id, _OFFER, found, turn.now)
    switch = button(_("Switch time zone"), "zone_offer", question_id, 1)
    here, mine = (formatting.time_of_day(each, turn.caller) for each in (there, turn.caller.local))
    return say(
        f"{preface or '📍'} ",
        _(
            "It is {time} where you are, in the time zone {zone}, but I have you on {old_zone}, at {old_time}. "
            "Shall I switch?",
            time=here,
            zone=zone_label(found),
            old_zone=zone_label(turn.caller.zone.key),
            old_time=mine,
        ),
        buttons=[[switch, button(pgettext("time zone", "Keep mine"), "zone_offer", question_id, 0)]],
    )


async def _answer(turn: Turn, question_id: int, switch: int) -> None:
    question = await questions.get(turn.db, turn.user.id, _OFFER, question_id)
    if question is None:
        raise Gone
    if switch:
        await questions.close_all(turn.db, turn.user.id, _OFFER)
        await timezone.change(turn, question.detail)
    else:
        turn.rewrite(_("All right, you stay on {zone}. /timezone changes it.", zone=zone_label(turn.caller.zone.key)))


BUTTONS: dict[str, ButtonHandler] = {"zone_offer": _answer}

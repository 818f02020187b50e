"""Lets the user choose among places of one name, and carries on with the command that asked."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta

from core import formatting
from core.errors import Gone
from core.i18n import _
from core.message import Button, button, clip, say
from core.place import Place
from geo import position
from geo.maps.kinds import kind_label
from geo.maps.types import OSM_CREDIT
from geo.trips.messages import credit_line
from handlers.turn import Turn
from storage import questions
from storage.codec import Codec

# A command, given its argument and the place that was chosen.
PlaceCommand = Callable[[Turn, str, Place | None], Awaitable[None]]

PIN = "pin"  # The command of buttons that each send a pin, and so can be tapped one after another.

_KIND = "place"
_GOOD_FOR = timedelta(hours=12)


@dataclass(frozen=True)
class PlaceChoice:
    command: str
    argument: str
    places: tuple[Place, ...]


_CHOICE = Codec[PlaceChoice](PlaceChoice)


async def buttons(turn: Turn, choice: PlaceChoice) -> list[list[Button]]:
    if not choice.places:
        return []
    question_id = await questions.ask(turn.db, turn.user.id, _KIND, _CHOICE.dump(choice), turn.sent_at)
    last = await position.last(turn.db, turn.caller)
    rows = []
    for index, place in enumerate(choice.places):
        detail = formatting.distance(last.point.metres_to(place.point)) if last else kind_label(place.kind)
        label = f"📍 {clip(place.label, 50)}" if choice.command == PIN else f"{clip(place.label, 50)} ({detail})"
        rows.append([button(label, "place_pick", question_id, index)])
    return rows


async def ask(turn: Turn, choice: PlaceChoice) -> None:
    turn.reply(say(_("Which one do you mean?"), credit_line([OSM_CREDIT]), buttons=await buttons(turn, choice)))


async def pick(commands: Mapping[str, PlaceCommand], turn: Turn, question_id: int, index: int) -> None:
    question = await questions.get(turn.db, turn.user.id, _KIND, question_id)
    choice = _CHOICE.load(question.detail) if question and turn.now < question.at + _GOOD_FOR else None
    if question is None or choice is None or index >= len(choice.places):
        raise Gone
    turn.sent_at = question.at  # "In 40 minutes" counts from when it was written.
    await commands[choice.command](turn, choice.argument, choice.places[index])
    if choice.command != PIN:
        await questions.close(turn.db, question_id)

"""What a message can mean, and the little that the reader is told about the chat."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from typing import Literal

from core.schedule import Repeat
from core.user import Caller


class IntentKind(StrEnum):
    """What someone wants. Each kind but ANSWER has a file of its name in `en/examples/`. The values are stored."""

    REMINDER_SET = auto()
    NOTE_TO_SELF = auto()
    ALARM_SET = auto()
    TIMER_SET = auto()
    REMINDER_LIST = auto()
    ALARM_LIST = auto()
    SNOOZE = auto()
    CANCEL = auto()
    MOVE = auto()
    RENAME = auto()
    FINISH = auto()
    SKIP = auto()
    PAUSE = auto()
    RESUME = auto()
    DONE_CHECK = auto()
    LIST_ADD = auto()
    SHOPPING_ADD = auto()  # "We're out of coffee", which names no list.
    LIST_REMOVE = auto()
    LIST_TICK = auto()
    LIST_CREATE = auto()
    LIST_CLEAR = auto()
    LIST_DELETE = auto()
    LIST_SHOW = auto()
    LIST_SHARE = auto()  # Its `new` is with whom.
    LIST_UNSHARE = auto()
    AGENDA_SHOW = auto()
    AGENDA_FIND = auto()
    OWED_SHOW = auto()
    EVENT_ADD = auto()
    OCCASION_ADD = auto()
    GOAL_ADD = auto()
    GOAL_SHOW = auto()
    STEP_ADD = auto()
    HABIT_ADD = auto()
    HABIT_SHOW = auto()
    NOTE_ADD = auto()
    NOTE_FIND = auto()
    NOTE_FORGET = auto()
    WEATHER = auto()
    NEARBY = auto()
    PLACE_FIND = auto()
    ROUTE = auto()
    HEADING = auto()
    WHERE_AM_I = auto()
    WHERE_WAS_I = auto()
    PLACE_SAVE = auto()
    CLOCK = auto()
    ZONE_SET = auto()
    MUTE = auto()
    UNMUTE = auto()
    QUIET_HOURS = auto()
    FEWER_NUDGES = auto()
    DROP_SUBJECT = auto()
    TASK_ADD = auto()  # Something to look up on a schedule. Its `new` is the condition.
    BRIEF_SET = auto()
    BRIEF_STOP = auto()
    UNDO = auto()
    HELP = auto()
    CALENDAR_CONNECT = auto()
    DATA_EXPORT = auto()
    DATA_ERASE = auto()
    ANSWER = auto()  # It answers the open question.
    YES = auto()
    NO = auto()
    UNWANTED = auto()  # "Not useful", said of a nudge.
    GREETING = auto()
    THANKS = auto()
    GOODBYE = auto()
    CONFUSED = auto()
    FEELING_LOW = auto()
    CRISIS = auto()  # The user may be about to harm themselves.
    UPCOMING = auto()  # Something with a date is mentioned in passing.
    REMARK = auto()
    OTHER_REQUEST = auto()  # Something that only a model can help with.


Role = Literal["what", "when", "list", "place", "origin", "new"]
ThingKind = Literal["reminder", "alarm", "timer", "commitment", "item", "list", "habit", "goal", "step", "sent"]


@dataclass(frozen=True)
class Thing:
    """Something that the user has stored, and may name in a message."""

    kind: ThingKind
    id: int
    title: str
    at: datetime | None = None  # When it is next due.
    repeat: Repeat | None = None
    within: str = ""  # An item's list, or a step's goal.
    number: int = 0  # What the user sees a goal or a step numbered as.
    turn: datetime | None = None  # The one turn of a repeat that a message names.
    periods: tuple[tuple[datetime, datetime], ...] = ()  # All the days that it names, of which `turn` is the first.
    event_at: datetime | None = None  # When the event is that a reminder gives notice of.
    paused: bool = False
    has_reminder: bool = False  # An item that is among the things as a reminder too.
    mentioned: bool = False  # A commitment that came up in passing.
    said: str = ""  # The words in which it did.
    happens: bool = False  # A commitment that takes place, and can't be done ahead of its day.


@dataclass(frozen=True)
class Intent:
    """One request or remark in a message. Its arguments are the user's own words, and empty where none were given."""

    kind: IntentKind
    text: str
    what: str = ""
    when: str = ""
    list: str = ""
    place: str = ""
    origin: str = ""
    new: str = ""
    earlier: str = ""  # A request before it in the same message, whose day it shares.
    things: tuple[Thing, ...] = ()  # The stored things that it is about. If in doubt "which", those to choose from.
    doubt: Literal["kind", "which", "many", "missing", "time"] | None = None  # Why the chat has to ask first.
    missing: Role | None = None
    unmistakable: bool = False  # It is sure enough, and explains enough of its words, to go ahead of a model.
    others: tuple[IntentKind, ...] = ()  # What else it could be, likeliest first.

    @property
    def sure(self) -> bool:
        return self.doubt is None

    @property
    def only_looks(self) -> bool:
        """Whether it is a search, which is answered with whatever fits and asks nothing."""
        return self.doubt == "which" and self.kind in ONLY_READS


@dataclass(frozen=True)
class OpenQuestion:
    """A question of the bot's that the next message may answer."""

    wants: Literal["time", "task", "words", "choice"]  # A "task" may come with a time; "words" are taken as they are.
    options: int = 0


@dataclass(frozen=True)
class ChatState:
    caller: Caller
    question: OpenQuestion | None = None
    wants_zone: bool = False
    last: Thing | None = None  # What the quoted message is about, or else the bot's latest one.
    quoting: bool = False
    last_list: str = ""  # The list that was just shown or changed.
    rang: Thing | None = None  # The latest reminder that came within hours and is not ticked off.
    things: tuple[Thing, ...] = ()
    previous: str = ""  # What the user wrote a moment ago.


def _kinds(names: str) -> frozenset[IntentKind]:
    return frozenset(map(IntentKind, names.split()))


SETS_REMINDER = _kinds("reminder_set note_to_self alarm_set timer_set")
CHANGES_THING = _kinds(
    "cancel move rename finish skip pause resume list_remove list_tick list_clear list_delete step_add"
)
NAMES_THING = CHANGES_THING | _kinds("agenda_find done_check")
CHATTER = _kinds("yes no unwanted greeting thanks goodbye confused feeling_low crisis upcoming remark")
SOCIAL = _kinds("yes no unwanted greeting thanks goodbye crisis")  # Said to the bot itself.
NO_REQUEST = CHATTER | _kinds("other_request")
ONLY_READS = _kinds(
    "reminder_list alarm_list done_check list_show agenda_show agenda_find goal_show habit_show note_find note_forget "
    "owed_show weather nearby place_find route where_am_i where_was_i clock help calendar_connect "
    "data_export data_erase"  # Erasing takes a tap of its own.
)

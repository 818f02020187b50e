"""Users, their preferences, and the `Caller` for whom a piece of work is done."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import Literal
from zoneinfo import ZoneInfo

from core.i18n import ENGLISH, languages
from core.place import TravelMode
from core.schedule import EVERY_DAY, WEEKEND, WORKDAYS, wall_time

Access = Literal["owner", "listed", "invited", "removed", "stranger"]
DateOrder = Literal["day-first", "month-first"]

MAX_NUDGES_A_DAY = 6  # In any 24 hours, however urgent they are.
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class Origin(StrEnum):
    """Who started a turn."""

    USER = "user"
    REMINDER = "reminder"
    PLANNER = "planner"
    MEMORY = "beat"
    TASK = "task"


@dataclass(frozen=True)
class Hours:
    """A stretch of every day, which may cross midnight. Equal ends make it empty."""

    start: time
    end: time

    @classmethod
    def parse(cls, text: str) -> "Hours":
        """Return the hours that `str` wrote, such as "23:00-07:00". What people type goes through the time grammar."""
        start, _, end = ("00:00-00:00" if text == "off" else text).partition("-")
        return cls(time.fromisoformat(start), time.fromisoformat(end))

    def __contains__(self, moment: time) -> bool:
        if self.start <= self.end:
            return self.start <= moment < self.end
        return moment >= self.start or moment < self.end

    def __str__(self) -> str:
        return "off" if self.start == self.end else f"{self.start:%H:%M}-{self.end:%H:%M}"


@dataclass(frozen=True)
class Window:
    """Some hours of some weekdays. One that crosses midnight belongs to the day on which it starts."""

    weekdays: tuple[int, ...]
    hours: Hours | None = None  # None is all day.
    last_day: date | None = None  # Set where it holds just once.

    def __contains__(self, local: datetime) -> bool:
        if self.is_over(local) or (self.hours and local.time() not in self.hours):
            return False
        began_yesterday = self.hours is not None and local.time() < self.hours.start
        return (local.weekday() - began_yesterday) % 7 in self.weekdays

    def is_over(self, local: datetime) -> bool:
        """Whether a window that holds just once has ended, which for one that crosses midnight is the next day."""
        if self.last_day is None:
            return False
        end = self.hours.end if self.hours and self.hours.end < self.hours.start else time(0)
        return (local.date(), local.time()) >= (self.last_day + timedelta(days=1), end)

    def __str__(self) -> str:
        """Return the window as a setting's value, which is English."""
        named: dict[tuple[int, ...], str] = {EVERY_DAY: "", WORKDAYS: "weekdays", WEEKEND: "weekends"}
        days = named.get(self.weekdays, " ".join(WEEKDAYS[day][:3] for day in self.weekdays))
        days += f" {self.last_day.day} {self.last_day:%b}" if self.last_day else ""
        return f"{days} {self.hours or ''}".strip() or "mon-sun"


@dataclass(frozen=True)
class Preferences:
    proactive: bool = True
    proactive_minutes: int = 30
    quiet_hours: Hours | None = None  # None follows the operator's setting.
    date_order: DateOrder | None = None  # How 03/04 is read. None asks.
    brief: time | None = None  # When the daily brief comes. None sends none.
    research: bool = True
    travel_mode: TravelMode | None = None  # None goes by the distance.
    name_visits: bool = False
    daily_nudges: int = 4  # Before it is scaled by how they are received.
    dnd: tuple[Window, ...] = ()
    muted_until: datetime | None = None
    tasks: bool = False
    discovery: bool = False
    diary: bool = True
    leave_alerts: bool = True
    clock: Literal[12, 24] = 24
    language: str | None = None  # A code such as "es". None follows `User.first_language`.

    def is_muted(self, now: datetime) -> bool:
        return self.muted_until is not None and now < self.muted_until


@dataclass(frozen=True)
class User:
    id: int
    telegram_id: int | None
    name: str
    access: Access
    zone: str | None
    preferences: Preferences
    blocked: bool
    first_language: str | None = None  # That of their Telegram app when they came. It may have no translation.

    @property
    def language(self) -> str | None:
        return self.preferences.language or self.first_language

    @property
    def admitted(self) -> bool:
        return self.access in ("owner", "listed", "invited")


@dataclass(frozen=True)
class Scene:
    """What code knows of a conversation, against which a model's tool calls are checked."""

    message: str = ""  # The user's own words in this turn.
    earlier: str = ""  # What either side said just before.
    addresses: frozenset[str] = frozenset()  # Web addresses that the user gave or a search returned.
    forwarded: bool = False  # `message` is someone else's.


@dataclass(frozen=True)
class Caller:
    """For whom, where and when a piece of work is done."""

    user_id: int
    zone: ZoneInfo
    now: datetime
    origin: Origin = Origin.USER
    zone_known: bool = True  # While it is not, `zone` is UTC.
    date_order: DateOrder | None = None
    scene: Scene | None = None  # None where a person calls a tool directly.
    twelve_hour: bool = False
    language: str = ENGLISH  # That of the bot's own words.
    own_language: str = ENGLISH  # The user's, which a model can speak even where the bot has no translation.

    @property
    def local(self) -> datetime:
        return self.now.astimezone(self.zone)

    def midnight(self, day: date) -> datetime:
        """Return the instant at which a day begins in the caller's zone."""
        return wall_time(day, time(0), self.zone)


@dataclass(frozen=True)
class Defaults:
    """The operator's choices for users who have not made their own."""

    zone: str | None
    quiet_hours: Hours
    locations: bool = True
    language: str = ENGLISH

    def caller(self, user: User, now: datetime, origin: Origin = Origin.USER) -> Caller:
        zone = user.zone or self.zone
        return Caller(
            user.id,
            ZoneInfo(zone or "UTC"),
            now,
            origin,
            zone is not None,
            user.preferences.date_order,
            twelve_hour=user.preferences.clock == 12,
            language=self.language_of(user),
            own_language=user.language or self.language,
        )

    def language_of(self, user: User) -> str:
        """Return the language in which the bot's own words go to a user."""
        return user.language if user.language and user.language in languages() else self.language

    def quiet_hours_of(self, user: User) -> Hours:
        return user.preferences.quiet_hours or self.quiet_hours

"""What an action is given besides its arguments: the services, and who is calling."""

from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, replace

from actions.research import Researcher
from agenda.calendar.feeds import Feeds
from agenda.goals.plan import GoalPlanner
from agent.gateway import Budget
from agent.memory.recall import Recall
from core.errors import Refusal, ZoneNeeded
from core.i18n import _
from core.notification import Notify
from core.user import Caller, Defaults, User
from geo.services import GeoServices
from storage.database import Database


class LocationsOff(Refusal):
    def __init__(self) -> None:
        super().__init__(_("Maps and locations are turned off on this bot."))


@dataclass(frozen=True)
class Services:
    db: Database
    defaults: Defaults
    notify: Notify
    feeds: Feeds
    recall: Recall
    researcher: Researcher
    budget: Budget
    geo: GeoServices | None  # None where locations are turned off.
    goal_planner: GoalPlanner | None  # None where no model is set up.

    @property
    def has_model(self) -> bool:
        return self.goal_planner is not None


@dataclass
class ActionContext:
    """One request. In the chat it is the `Turn`; tools and the command line make a plain one."""

    services: Services
    caller: Caller
    located: bool = field(default=False, kw_only=True)  # It used the maps, so it is forgotten along with locations.

    @property
    def db(self) -> Database:
        return self.services.db

    @property
    def user_id(self) -> int:
        return self.caller.user_id

    @property
    def can_locate(self) -> bool:
        return self.services.geo is not None

    def require_geo(self) -> GeoServices:
        if self.services.geo is None:
            raise LocationsOff
        self.located = True
        return self.services.geo

    def require_zone(self) -> None:
        if not self.caller.zone_known:
            raise ZoneNeeded

    def waiting(self) -> AbstractAsyncContextManager[None]:
        """Release the database around a network call. Nothing may have been written yet."""
        return self.db.paused()

    def set_user(self, user: User) -> None:
        """Rebuild the caller after a change to the user's zone or preferences."""
        caller = self.services.defaults.caller(user, self.caller.now, self.caller.origin)
        self.caller = replace(caller, scene=self.caller.scene)

"""Changes a user's time zone, and moves what depends on it."""

from actions.action import Result, action
from actions.context import ActionContext
from actions.undo import undone_by
from agenda import brief_schedule
from agenda.reminders import service
from core import formatting
from core.errors import Refusal
from core.i18n import _, lazy, ngettext
from core.message import clip, say
from core.user import Caller
from core.zones import zone_label
from geo.maps.geocoder import RESULTS_REQUESTED
from geo.maps.types import MapError
from geo.timezones import TownMatch, match_town
from language.en.zones import town_in, zone_in
from storage import inbox, questions, reminders, scheduled_jobs, users

ZONE_QUESTION = "zone"

_MAX_TOWN_LENGTH = 80
_TRY_A_CITY = lazy("Which big city is nearest? A zone such as Europe/Berlin works too.")


class NoGeocoder(Refusal):
    """A town could not be looked for on the map."""

    def __init__(self, problem: str) -> None:
        super().__init__(f"{problem} {_TRY_A_CITY}")
        self.problem = problem


@action(writes=True, tool="timezone_set")
async def set_timezone(ctx: ActionContext, zone: str, *, channel: str | None = None) -> Result[bool]:
    """Set the zone, and take up the requests that waited for it, on `channel`. The value is whether there were any."""
    db, before = ctx.db, ctx.caller
    await users.set_zone(db, ctx.user_id, zone)
    ctx.set_user(await users.get(db, ctx.user_id))
    await questions.close_all(db, ctx.user_id, ZONE_QUESTION)
    await brief_schedule.follow_to_zone(db, before, ctx.caller)
    await scheduled_jobs.no_later_than(db, ctx.user_id, "calendars", before.now)
    await scheduled_jobs.no_later_than(db, ctx.user_id, "commitments", before.now)
    released = await inbox.release(db, ctx.user_id, channel)
    moved = await _carry_reminders(ctx) if before.zone_known and before.zone.key != zone else ""
    undo_id = await undone_by(ctx, "settings", "zone", set_timezone, before.zone.key) if before.zone_known else None
    fixed = " " + _("It does not follow summer time, as a city's zone would.") if zone.startswith("Etc/") else ""
    return Result(released, say(zone_in_use(ctx.caller), fixed, moved), undo_id)


async def find_town(ctx: ActionContext, words: str, *, exactly: bool = False) -> TownMatch:
    """Look on the map for a town that `zone_in` does not know. Nothing may have been written yet."""
    name = town_in(words)
    if ctx.services.geo is None or not any(map(str.isalpha, name)) or "/" in name or len(name) > _MAX_TOWN_LENGTH:
        return TownMatch()
    maps = ctx.require_geo().maps
    async with ctx.waiting():
        try:
            found = await maps.geocode(ctx.user_id, name, limit=RESULTS_REQUESTED)
        except MapError as error:
            raise NoGeocoder(f"{unknown_zone(words)} {error}") from None
        return await match_town(name, found, ctx.caller.now, exactly=exactly)


async def require_zone_in(ctx: ActionContext, words: str) -> str:
    """Return the zone that some words clearly name, or raise Refusal with what to ask."""
    if zone := zone_in(words):
        return zone
    match = await find_town(ctx, words)
    if match.sure:
        return match.towns[0].zone
    if not match.towns:
        raise Refusal(f"{unknown_zone(words)} {_TRY_A_CITY}")
    options = "".join(f"\n• {each.place.label}: {each.zone}" for each in match.towns)
    raise Refusal(_("I am not sure which place that is. Give the zone of the right one:") + options)


def unknown_zone(words: str) -> str:
    return _("I can't find a time zone for “{place}”.", place=clip(words.strip(), 80))


def zone_in_use(caller: Caller) -> str:
    clock = formatting.time_of_day(caller.local, caller)
    return _("Your time zone is {zone}, where it is {time}.", zone=zone_label(caller.zone.key), time=clock)


async def _carry_reminders(ctx: ActionContext) -> str:
    """Move the repeats to the new zone, and say what happened to each kind of reminder."""
    moved = await service.follow_to_zone(ctx.db, ctx.caller)
    others = await reminders.count_pending(ctx.db, ctx.user_id) - len(moved)
    sentences = []
    if moved:
        soonest = min(moved, key=lambda each: each.due_at)
        title, when = clip(soonest.text, 60), formatting.brief_moment(soonest.due_at, ctx.caller)
        sentences.append(
            ngettext(
                "Repeats keep their clock time here, so I moved {count} repeating reminder:",
                "Repeats keep their clock time here, so I moved {count} repeating reminders:",
                len(moved),
            )
        )
        if soonest.due_at <= ctx.caller.now:
            sentences.append(_("“{title}” has gone by here, so it comes now.", title=title))
        else:
            sentences.append(_("“{title}” is next due {when}.", title=title, when=when))
    if others and moved:
        sentences.append(
            ngettext(
                "{count} other reminder will come at the same instant as before, so the clock may show another time.",
                "{count} other reminders will come at the same instant as before, so the clock may show another time.",
                others,
            )
        )
    elif others:
        sentences.append(
            ngettext(
                "{count} reminder will come at the same instant as before, so the clock may show another time.",
                "{count} reminders will come at the same instant as before, so the clock may show another time.",
                others,
            )
        )
    if others:
        sentences.append(_("/reminders has the new times."))
    return "".join(f" {sentence}" for sentence in sentences)

"""Adds, changes, closes and lists what a user has coming up."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from actions.action import Result, action
from actions.commitment_reminders import with_reminders
from actions.context import ActionContext
from actions.leave_alerts import has_departure
from actions.undo import ONLY_FOR_UNDO, CannotUndo, undone_by
from agenda.commitments import dates, messages, service, wording
from agenda.commitments.dates import Timing
from agenda.commitments.parse import Request
from core.errors import Gone, Refusal
from core.i18n import _, ngettext, pgettext
from core.message import Text, bold, button, clip, compose, joined, say, styled
from core.subject import Subject, SubjectKind
from core.user import Caller
from language.keywords import keywords, word_overlap
from storage import commitments, users
from storage.commitments import Commitment, Kind, Notice

MAX_PLACE_LENGTH = 200
LISTED_KINDS: tuple[Kind | None, ...] = (None, "event", "deadline", "promise", "occasion", "owed")  # Buttons index it.


class NoSuchCommitment(Refusal):
    def __init__(self, words: str) -> None:
        super().__init__(
            _("You have nothing called “{title}” coming up. /event lists what there is.", title=clip(words, 60))
        )


@action(writes=True, tool="agenda_add")
async def add_commitment(ctx: ActionContext, request: Request) -> Result[Commitment]:
    """Add a commitment. It takes the place of a passing mention of the same thing on the same day."""
    ctx.require_zone()
    db, caller = ctx.db, ctx.caller
    new = Commitment("", request.kind, caller.now, place=_place(request.place), notices=request.notices)
    new = dates.timed(wording.titled(new, _title(request.title)), request.timing)
    alike = await service.alike(db, caller, new)
    for each in alike:
        if each.asked and each.title.casefold() == new.title.casefold() and each.due_at == new.due_at:
            summary = messages.summary(wording.with_capital(each), caller).plain
            # Translators: {summary} is a title with its date, as in "Dentist: tomorrow at 10:15".
            raise Refusal(_("You have that already. {summary}. /event can change it.", summary=summary))
    await _require_room(ctx)
    for each in (mentioned := [each for each in alike if not each.asked]):
        await service.close(db, caller, each, "replaced")
    stored = await service.add(db, caller, new)
    return await _receipt(ctx, stored, await undone_by_restoring(ctx, mentioned, added=[stored]))


@action(writes=True, tool="agenda_change")
async def move_commitment(ctx: ActionContext, commitment_id: int, timing: Timing) -> Result[Commitment]:
    """Give a commitment another date. Of a series, only the next one moves, unless the timing has a repeat."""
    before = await open_commitment(ctx, commitment_id)
    if not before.asked and before.kind == "occasion" and not before.repeat:  # A wedding comes only once.
        timing = replace(timing, repeat=None)
    current = dates.in_hand(before, ctx.caller)
    if before.repeat and not timing.repeat and current and (following := dates.after(current, ctx.caller)):
        if (timing.day is not None) != current.all_day:
            raise Refusal(_("To change a repeat's time of day, say the repeat too, as in “every Monday 9am”."))
        if timing.first >= following.at:
            raise Refusal(
                # Translators: "Done" is the label of a button.
                _("The one after it is {when}. Done skips to that one.", when=messages.when(following, ctx.caller))
            )
        timing = replace(timing, repeat=replace(before.repeat, start=following.at, count=None))
    is_series = timing.repeat is not None and before.kind != "occasion"
    moved = replace(dates.timed(before, timing), moves=before.moves + 1, asked=before.asked or is_series)
    return await with_reminders(ctx, before, await _change(ctx, before, moved, _("Moved.")))


@action(writes=True, tool="agenda_change")
async def rename_commitment(ctx: ActionContext, commitment_id: int, title: str) -> Result[Commitment]:
    before = await open_commitment(ctx, commitment_id)
    return await _change(ctx, before, wording.titled(before, _title(title)), _("Renamed."))


@action(writes=True, tool="agenda_change")
async def set_commitment_place(ctx: ActionContext, commitment_id: int, place: str) -> Result[Commitment]:
    before = await open_commitment(ctx, commitment_id)
    return await _change(ctx, before, replace(before, place=_place(place)), _("Changed."))


@action(writes=True, tool="agenda_change")
async def set_commitment_notice(
    ctx: ActionContext, commitment_id: int, notices: tuple[Notice, ...] | None
) -> Result[Commitment]:
    """Set a commitment's notices, or with None the usual ones. A passing mention then counts as asked for."""
    before = await open_commitment(ctx, commitment_id)
    if before.due_at is None:
        raise Refusal(_("“{title}” has no date yet, so move it to one first.", title=before.title))
    if not before.asked:
        await _require_room(ctx)
    return await _change(ctx, before, replace(before, notices=notices, asked=True), _("Changed."))


@action(writes=True, tool="agenda_change")
async def finish_commitment(
    ctx: ActionContext, commitment_id: int, ending_at: datetime | None = None
) -> Result[Commitment]:
    """Mark a commitment as done. Of a series, only the occurrence in hand, or the one `ending_at`, is."""
    before, caller = await open_commitment(ctx, commitment_id), ctx.caller
    current = dates.in_hand(before, caller)
    if before.repeat and ending_at:
        current = next(dates.occurrences(before, caller, ending_at - dates.DAY / 2), None)
        if current is None or abs(current.ends_at - ending_at) > dates.DAY / 2:
            raise Gone(_("That one is done already, or has moved."))
    done = styled("✅ Done: {title}.", title=bold(before.title))
    if current and (following := dates.after(current, caller)):
        day = following.day if following.all_day else None
        after = await service.change(ctx.db, caller, replace(before, due_at=following.ends_at, day=day))
        done = compose(done, " ", _("The next is {when}.", when=messages.when(following, caller)))
    else:
        after = await service.close(ctx.db, caller, before, "done")
    undo_id = await undone_by_restoring(ctx, [before])
    return await with_reminders(ctx, before, Result(after, say(done), undo_id, _subject(after)))


@action(writes=True, tool="agenda_change")
async def cancel_commitment(ctx: ActionContext, commitment_id: int) -> Result[Commitment]:
    before = await open_commitment(ctx, commitment_id)
    after = await service.close(ctx.db, ctx.caller, before, "cancelled")
    if after.repeat:
        text = styled("Cancelled: {title}, and all its repeats.", title=bold(after.title))
    else:
        text = styled("Cancelled: {title}.", title=bold(after.title))
    undo_id = await undone_by_restoring(ctx, [before])
    return await with_reminders(ctx, before, Result(after, say(text), undo_id, _subject(after)))


@action(tool="agenda_list")
async def list_commitments(ctx: ActionContext, kind: Kind | None = None, page: int = 0) -> Result[list[Commitment]]:
    found = [each for each in await service.current(ctx.db, ctx.caller) if kind in (None, each.kind)]
    return Result(found, messages.listing(found, ctx.caller, page, LISTED_KINDS.index(kind)))


@action(no_tool="It is the card behind a button. `agenda_list` shows the same facts.")
async def show_commitment(ctx: ActionContext, commitment_id: int) -> Result[Commitment]:
    found = await open_commitment(ctx, commitment_id)
    card = say(await _detail(ctx, found), buttons=[messages.buttons(found, ctx.caller)])
    return Result(found, card, about=_subject(found))


@action(writes=True, no_tool=ONLY_FOR_UNDO, no_undo=ONLY_FOR_UNDO)
async def restore_commitments(ctx: ActionContext, rows: list[Commitment], versions: list[int]) -> Result[None]:
    """Put commitments back as they were, provided that each is still at its version."""
    lines = []
    for row, version in zip(rows, versions, strict=True):
        stored = await commitments.get(ctx.db, ctx.user_id, row.id)
        if stored is None or stored.version != version:
            raise CannotUndo
        await service.put(ctx.db, ctx.caller, replace(row, source_from=stored.source_from, source_to=stored.source_to))
        shown = wording.with_capital(row)
        gone = styled("{title} is off your agenda.", title=bold(shown.title))
        lines.append(messages.sentence(shown, ctx.caller) if row.status == "open" else gone)
    return Result(None, say(joined("\n", lines) if lines else _("Nothing had changed.")))


async def undone_by_restoring(
    ctx: ActionContext, changed: Sequence[Commitment], *, added: Sequence[Commitment] = ()
) -> int:
    """Record how to take back a change, given the `changed` rows as they were, and return its undo id."""
    dropped = [replace(each, status="cancelled", closed_at=ctx.caller.now) for each in added]
    versions = [each.version for each in added] + [each.version + 1 for each in changed]
    rows = [*dropped, *changed]
    return await undone_by(ctx, "commitments", f"commitment {rows[0].id}", restore_commitments, rows, versions)


async def open_commitment(ctx: ActionContext, commitment_id: int) -> Commitment:
    """Return one of the user's open commitments, or refuse."""
    if (found := await service.get(ctx.db, ctx.caller, commitment_id)) is None:
        raise Gone
    if found.status != "open":
        raise Gone(_("That is done already.") if found.status == "done" else _("That is no longer on your agenda."))
    return found


async def find_commitment(ctx: ActionContext, words: str) -> Commitment:
    return named(await service.current(ctx.db, ctx.caller), words, ctx.caller)


def matching(known: Sequence[Commitment], words: str) -> list[Commitment]:
    """Return the commitments of exactly that title, or else those that have all of its key words. Refuse if none."""
    words = words.strip(' "“”')
    found = [each for each in known if each.title.casefold() == words.casefold()]
    if not found and keywords(words):
        found = [each for each in known if word_overlap(words, each.title) == 1]
    if not found:
        raise NoSuchCommitment(words)
    return found


def named(known: Sequence[Commitment], words: str, caller: Caller) -> Commitment:
    """Return the one commitment that some words name. Refuse if there is none, or if several fit."""
    found = matching(known, words)
    if len(found) > 1:
        problem = _("Several match. Give more of the title, or pick one from /event:")
        raise Refusal(f"{problem}\n{messages.bullets(found, caller)}")
    return found[0]


async def _change(ctx: ActionContext, before: Commitment, after: Commitment, heading: str) -> Result[Commitment]:
    stored = await service.change(ctx.db, ctx.caller, after)
    return await _receipt(ctx, stored, await undone_by_restoring(ctx, [before]), heading)


async def _receipt(ctx: ActionContext, stored: Commitment, undo_id: int, heading: str = "") -> Result[Commitment]:
    row = [button(pgettext("button", "Change"), "commitment", stored.id), button(_("Undo"), "undo", undo_id)]
    receipt = say(await _detail(ctx, stored, heading), buttons=[row])
    return Result(stored, receipt, undo_id, _subject(stored), offers_undo=True)


async def _detail(ctx: ActionContext, commitment: Commitment, heading: str = "") -> Text:
    leaving = has_departure(commitment) and (await users.get(ctx.db, ctx.user_id)).preferences.leave_alerts
    return messages.detail(commitment, ctx.caller, heading, leaving=leaving)


async def _require_room(ctx: ActionContext) -> None:
    if await commitments.count_asked(ctx.db, ctx.user_id, ctx.caller.now) >= service.MAX_COMMITMENTS:
        raise Refusal(
            ngettext(
                "You have {count} thing coming up or overdue, which is the limit. /event can finish or cancel some.",
                "You have {count} things coming up or overdue, which is the limit. /event can finish or cancel some.",
                service.MAX_COMMITMENTS,
            )
        )


def _subject(commitment: Commitment) -> Subject:
    return Subject(SubjectKind.COMMITMENT, commitment.id)


def _title(words: str) -> str:
    if not (title := " ".join(words.split()).strip(' "“”,')):
        raise Refusal(_("It needs a title, such as “dentist”."))
    if len(title) > wording.MAX_TITLE_LENGTH:
        raise Refusal(
            ngettext(
                "That is long for a title. I keep up to {count} character.",
                "That is long for a title. I keep up to {count} characters.",
                wording.MAX_TITLE_LENGTH,
            )
        )
    return title


def _place(words: str) -> str:
    if len(place := " ".join(words.split()).strip(" ,")) > MAX_PLACE_LENGTH:
        raise Refusal(
            ngettext(
                "That is long for a place. I keep up to {count} character.",
                "That is long for a place. I keep up to {count} characters.",
                MAX_PLACE_LENGTH,
            )
        )
    return place

"""Checks a reminder or nudge once more just before it is sent, and records whether it was."""

from dataclasses import dataclass
from datetime import datetime

from actions.commitment_notices import current_notice
from agenda.reminders import firing
from agent import history
from core.message import Message
from core.subject import SubjectKind
from core.user import Defaults, Origin, User
from proactive import nudges
from proactive.gate.policy import NudgePolicy
from storage import ledger, reminders
from storage.database import Database
from storage.outbox import Outgoing


@dataclass(frozen=True)
class Delivery:
    db: Database
    defaults: Defaults

    async def review(self, user: User, outgoing: Outgoing, now: datetime) -> Message | None:
        """Return the message as it should read now, or None if it should no longer be sent."""
        if outgoing.kind == "reminder" and outgoing.about.kind == SubjectKind.COMMITMENT and outgoing.about.part:
            return await current_notice(self.db, self.defaults.caller(user, now, Origin.REMINDER), outgoing.about)
        if outgoing.ledger_id is None:
            return outgoing.message
        entry = await ledger.get(self.db, user.id, outgoing.ledger_id)
        if entry is None or not user.admitted:
            return None
        if entry.alert:
            caller = self.defaults.caller(user, now, Origin.REMINDER)
            return await firing.current_alert(self.db, caller, entry.alert, locations=self.defaults.locations)
        return await nudges.current_nudge(self.db, self.defaults, user, entry, now)

    async def record(self, user: User, outgoing: Outgoing, sent: Message | None, now: datetime) -> None:
        if outgoing.ledger_id is None:
            return
        if sent and outgoing.kind == "nudge":
            await NudgePolicy.record_sent(self.db, user.id, outgoing.ledger_id, now)
        else:
            await ledger.close(self.db, outgoing.ledger_id, "sent" if sent else "dropped", now)
        if not sent:
            return
        entry = await ledger.get(self.db, user.id, outgoing.ledger_id) if outgoing.kind == "reminder" else None
        if entry and entry.alert:
            await reminders.mark_delivered(self.db, entry.alert.reminder_id, now)
        origin = Origin.REMINDER if outgoing.kind == "reminder" else Origin.PLANNER
        await history.record_spoken(self.db, self.defaults.caller(user, now, origin), sent)

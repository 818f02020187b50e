"""`betimes replay`: plays a file of events on a scratch database, and prints what the bot sends."""

import itertools
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import httpx

from bot.channels.replay.script import ScriptEvent, read_script
from bot.channels.replay.simulation import SentMessage, Transcript, simulate
from bot.channels.terminal.channel import printable_json
from bot.settings import Settings
from core.clock import VirtualClock
from core.events import Event, LocationUpdate, TextMessage


class _ScriptUsers:
    """Gives each `user` of the file, a number or a name, a Telegram id."""

    def __init__(self, allowed: tuple[int, ...], entries: Iterable[ScriptEvent]) -> None:
        written = list(dict.fromkeys(entry.user for entry in entries))
        self.owner = allowed[0] if allowed else 1
        spare = itertools.count(10**16)
        self.ids: dict[int | str | None, int] = {None: self.owner, "owner": self.owner}
        for user in written:
            if user not in self.ids:
                numeric = str(user).isdecimal() and len(str(user)) <= 16
                self.ids[user] = int(str(user)) if numeric else next(spare)
        self.labels: dict[int | None, int | str] = {self.ids[user]: user for user in written if user is not None}
        self.names = {self.ids[user]: user for user in written if isinstance(user, str) and not user.isdecimal()}
        # An allow-list still applies, so that a file can play a stranger. With none, everyone is let in.
        named = [number for number in self.ids.values() if not allowed or number >= 10**16]
        self.admitted = tuple(dict.fromkeys([self.owner, *allowed, *named]))


async def replay(settings: Settings, path: Path) -> None:
    script = read_script(path)
    offset = script[0][1].at.tzinfo

    def write(line: SentMessage, user: int | str | None) -> None:
        caller = settings.defaults.caller(line.user, line.at)
        record = {
            "at": line.at.astimezone(caller.zone if caller.zone_known else offset).isoformat(),
            "user": user,
            "text": line.message.text.plain,
            "buttons": [button.label for button in line.message.choices],
            "kind": line.kind,
        }
        print(printable_json(record), flush=True)

    await play(settings, script, write)


async def play(
    settings: Settings,
    script: Sequence[tuple[int, ScriptEvent]],
    write: Callable[[SentMessage, int | str | None], None],
    announce: Callable[[ScriptEvent], None] = lambda _: None,
    transport: httpx.AsyncBaseTransport | None = None,
) -> None:
    """Play a script in virtual time.

    `write` gets each message sent, with its user as the script names them. `announce` gets each event as it is played.
    """
    users = _ScriptUsers(settings.allowed_users, (entry for _, entry in script))
    clock = VirtualClock(script[0][1].at)
    sent: deque[SentMessage] = deque()
    transcript = Transcript(clock, sent.append)
    sharing: set[int] = set()
    languages: dict[int, str] = {}
    last_said: dict[int, int] = {}  # The line of each user's last message, which serves as its id.

    def write_sent() -> None:
        """Write the queued messages. Doing so in the sender would make a closed pipe look like an outage."""
        while sent:
            line = sent.popleft()
            write(line, users.labels.get(line.user.telegram_id, line.user.telegram_id))

    with tempfile.TemporaryDirectory(prefix="betimes-replay-") as scratch:
        scratch_settings = settings.model_copy(update={"data_dir": Path(scratch), "allowed_users": users.admitted})
        async with simulate(scratch_settings, clock, transcript, transport) as simulation:
            for telegram_id, name in users.names.items():  # So that someone can be named before they first speak.
                await simulation.introduce(telegram_id, name)
            for number, entry in script:
                await simulation.run_until(entry.at)
                write_sent()
                announce(entry)
                user = users.ids[entry.user]
                languages[user] = entry.language or languages.get(user, "")
                if entry.say and not entry.edit:
                    last_said[user] = number
                elif entry.edit and user not in last_said:
                    print(f"Warning: line {number}: there is no message to edit.", file=sys.stderr)
                if incoming := _to_event(entry, user, transcript, sharing, last_said.get(user, number)):
                    await simulation.send_event(
                        user, incoming, name=users.names.get(user, ""), language=languages[user]
                    )
                elif entry.tap:
                    print(f"Warning: line {number}: no button's label contains {entry.tap!r}.", file=sys.stderr)
                write_sent()


def _to_event(
    entry: ScriptEvent, user: int, transcript: Transcript, sharing: set[int], message_id: int
) -> Event | None:
    if entry.say:
        return TextMessage(entry.say, forwarded=entry.forwarded, message_id=message_id, edited=entry.edit)
    if entry.tap:
        return transcript.find(user, entry.tap)
    if entry.location and entry.live:
        started = user in sharing
        sharing.add(user)
        return LocationUpdate(*entry.location, phase="fix" if started else "start")
    return LocationUpdate(*entry.location) if entry.location else None

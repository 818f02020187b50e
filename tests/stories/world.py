"""The whole service in virtual time, as the people in a story see it."""

import json
from contextlib import AsyncExitStack, aclosing
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from bot.channels.replay.simulation import Transcript, simulate
from bot.settings import Settings
from bot.wiring.components import build_components
from core.clock import VirtualClock
from core.events import Attachment, ButtonTap, LocationUpdate, Quote, TextMessage
from core.http import Http
from storage import users

LONDON = ZoneInfo("Europe/London")
START = datetime(2027, 1, 12, 10, 15, tzinfo=LONDON)  # A Tuesday.


def text(line):
    return line.message.text.plain


def labels(line):
    return [button.label for button in line.message.choices]


class World:
    def __init__(self, folder, search_url, maps):
        self.options = maps | {
            "duckduckgo_url": search_url,
            "data_dir": folder,
            "allowed_users": (1, 2),
            "timezone": "Europe/London",
        }
        self.clock = VirtualClock(START)
        self.lines = []
        self.names = {}
        self.languages = {}
        self.message_ids = count(1)
        self.last_said = {}
        self.transcript = Transcript(self.clock, self.lines.append)
        self._stack = AsyncExitStack()

    async def start(self, **options):
        self.options |= options
        running = simulate(Settings(**self.options), self.clock, self.transcript)
        self.simulation = await self._stack.enter_async_context(running)
        self.service = self.simulation.service
        self.db = self.service.db

    async def stop(self):
        await self._stack.aclose()

    async def restart(self, down=timedelta(), **options):
        """Returns what was sent on coming back."""
        seen = len(self.lines)
        await self.stop()
        self.clock.move_to(self.clock.now() + down)
        await self.start(**options)
        return self.lines[seen:]

    async def wait(self, **length):
        """Returns what was sent meanwhile."""
        seen = len(self.lines)
        await self.simulation.run_until(self.clock.now() + timedelta(**length))
        return self.lines[seen:]

    async def call_tool(self, name, arguments):
        """Calls a tool as the owner's script would, and returns its text."""
        settings = Settings(**self.options)
        caller = settings.defaults.caller(await users.owner(self.db), self.clock.now())
        async with aclosing(Http()) as http:
            toolbox = build_components(settings, self.db, http, self.clock).toolbox
            return (await toolbox.call(name, json.dumps(arguments), caller)).text

    async def column(self, sql, *values):
        return [row[0] for row in await self.db.all(sql, *values)]

    def person(self, telegram_id, name=None, language=None):
        """A name or a language stays with the person, and the bot learns it from the next thing that they do."""
        if language is not None:
            self.languages[telegram_id] = language
        if name is not None:
            self.names[telegram_id] = name
        return Person(self, telegram_id)


class Person:
    def __init__(self, world, telegram_id):
        self.world = world
        self.id = telegram_id

    async def do(self, event, sent_at=None):
        """Returns what this person was sent in answer."""
        seen = len(self.world.lines)
        name, language = self.world.names.get(self.id, ""), self.world.languages.get(self.id, "")
        await self.world.simulation.send_event(self.id, event, sent_at, name, language)
        return [line for line in self.world.lines[seen:] if line.user.telegram_id == self.id]

    async def say(self, words, reply_to=None):
        """Returns the text of the answer."""
        quote = Quote(reply_to.message_id, text(reply_to)) if reply_to else None
        said = self.world.last_said[self.id] = TextMessage(words, quote, message_id=next(self.world.message_ids))
        return "\n".join(map(text, await self.do(said)))

    async def edit(self, words, message=None):
        """Edits the last message, or one that `said` gave earlier. Returns the text of the answer."""
        return "\n".join(map(text, await self.do(replace(message or self.said, text=words, edited=True))))

    @property
    def said(self):
        return self.world.last_said[self.id]

    async def tap(self, label, on=None):
        """Taps a button that is showing or, with `on`, one of that message even if it is gone."""
        if on:
            data = next(button.data for button in on.message.choices if label in button.label)
            event = ButtonTap(data, on.message_id)
        else:
            event = self.world.transcript.find(self.id, label)
            assert event, f"no button with {label!r}"
        return "\n".join(map(text, await self.do(event)))

    async def at(self, point, phase="fix", **more):
        """Sends a position, and returns the text of whatever that brings."""
        return "\n".join(map(text, await self.do(LocationUpdate(*point, phase=phase, **more))))

    async def send(self, kind, content, caption="", **facts):
        self.world.transcript.files["file"] = content
        file = Attachment(kind, "file", **{"size": len(content), "caption": TextMessage(caption)} | facts)
        return "\n".join(map(text, await self.do(file)))

    async def travel(self, start, end, minutes, every=30):
        """Shares a fix every so many seconds along a straight line, and returns all that was sent meanwhile."""
        seen, steps = len(self.world.lines), round(minutes * 60 / every)
        for step in range(1, steps + 1):
            await self.world.wait(seconds=every)
            await self.at([a + (b - a) * step / steps for a, b in zip(start, end, strict=True)])
        return self.world.lines[seen:]

    @property
    def last(self):
        return next(line for line in reversed(self.world.lines) if line.user.telegram_id == self.id)

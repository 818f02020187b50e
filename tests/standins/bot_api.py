"""A stand-in for Telegram's Bot API on loopback, as strict as the real one.

with BotApi() as api:  # point the bot at api.url, with api.token
    ada = api.user(1001)
    ada.say("remind me in 2 seconds to stretch")
    ada.expect("stretch")
"""

import itertools
import math
import re
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from tests.standins import bot_api_rules as rules
from tests.standins.bot_api_http import HangUp, Listener
from tests.standins.bot_api_rules import ApiError, Json, Params, bad_request
from tests.standins.bot_api_user import DEADLINE, Message, Tap, User

__all__ = ["TOKEN", "BotApi", "Call", "Fault", "Message", "Tap", "User"]

T = TypeVar("T")

TOKEN = "123456789:stand-in_token_that_opens_nothing_0"
CHAT_BURST = 4  # refilled at one a second
OVERALL_PER_SECOND = 30
TAP_QUEUE_SECONDS = 150
TAP_ANSWER_SECONDS = 15

_ONLY_SENT_AGAIN = ("video", "animation", "audio", "voice", "video_note", "sticker")
_CHAT_ACTIONS = re.compile(r"typing|choose_sticker|find_location|(upload|record)_\w+")


@dataclass
class Call:
    """A request with a valid token."""

    method: str
    params: Params
    at: float  # time.monotonic()
    status: int | None = None  # None while under way, 0 where the connection was closed instead
    error: str = ""

    @property
    def chat_id(self) -> int | None:
        value = self.params.get("chat_id", "")
        return int(value) if re.fullmatch(r"-?\d+", value) else None


@dataclass
class Fault:
    method: str
    how: int | Literal["hang", "drop", "lose answer"]
    chat_id: int | None
    times: float
    retry_after: int
    holding: str  # spoils only calls with this in a parameter
    page: bool  # answers with a web page, as a proxy or a captive portal does
    hits: int = 0
    cleared: bool = False


class BotApi:
    def __init__(self, *, token: str = TOKEN, flood_limits: bool = True, drafts: bool = True) -> None:
        self.token = token
        self.flood_limits = flood_limits
        self.drafts = drafts
        self.username = "betimes_test_bot"
        self.me = {
            "id": int(token.partition(":")[0]),
            "is_bot": True,
            "first_name": "Betimes",
            "username": self.username,
        }
        self.calls: list[Call] = []
        self.messages: list[Message] = []  # to every chat, in order of arrival
        self.deleted: list[tuple[int, int]] = []  # chat and message ids
        self.commands: dict[str, str] = {}  # the menu of the default scope
        self.chat_commands: dict[int, dict[str, str]] = {}  # the menus of single chats
        self.files: dict[str, bytes] = {}  # what users have sent, by id
        self.file_kinds: dict[str, str] = {}  # such as "photo", by id
        self.topics: set[int] = set()  # those that exist, in any chat
        self.local_folder: Path | None = None  # where a server run with --local keeps files
        self._changed = threading.Condition()  # guards all state
        self._users: dict[int, User] = {}
        self._known_chats: set[int] = set()
        self._by_id: dict[tuple[int, int], Message] = {}
        self._updates: deque[Json] = deque()
        self._allowed_updates: list[str] = []
        self._taps: dict[str, Tap] = {}
        self._faults: list[Fault] = []
        self._buckets: dict[int, tuple[float, float]] = {}
        self._recent_sends: deque[float] = deque(maxlen=OVERALL_PER_SECOND)
        self._update_ids = itertools.count(700_001)
        self._message_ids = itertools.count(1)
        self._newest_poll = 0
        self._running = False
        self._listener = Listener(self._respond)
        self.url = f"http://127.0.0.1:{self._listener.port}"
        self._methods: dict[str, Callable[[Params], Any]] = {
            "getme": lambda params: self.me,
            "deletewebhook": self._delete_webhook,
            "getupdates": self._get_updates,
            "sendmessage": lambda params: self._send(params, *rules.formatted_text(params)),
            "sendphoto": self._send_photo,
            "senddocument": self._send_document,
            **{f"send{kind.replace('_', '')}": partial(self._send_again, kind) for kind in _ONLY_SENT_AGAIN},
            "deletemessage": self._delete_message,
            "sendvenue": self._send_venue,
            "getfile": self._get_file,
            "editmessagetext": lambda params: self._edit(params, rules.formatted_text(params)),
            "editmessagereplymarkup": lambda params: self._edit(params, None),
            "answercallbackquery": self._answer_callback_query,
            "setmycommands": self._set_my_commands,
            "sendchataction": self._send_chat_action,
            "sendmessagedraft": self._send_message_draft,
        }

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.stop()
        self._listener.close()

    def start(self) -> None:
        self._running = True
        self._listener.start()

    def stop(self) -> None:
        """Cut every connection and refuse new ones. Chats and waiting updates survive until `start`."""
        with self._changed:
            self._running = False
            self._changed.notify_all()
        self._listener.stop()

    # What a test does and sees

    def user(self, user_id: int, name: str = "Ada") -> User:
        with self._changed:
            return self._users.setdefault(user_id, User(self, user_id, name))

    def fail(
        self,
        method: str,
        how: int | Literal["hang", "drop", "lose answer"],
        *,
        chat_id: int | None = None,
        times: float = 1,
        retry_after: int = 1,
        holding: str = "",
        page: bool = False,
    ) -> Fault:
        """Spoil the next calls of a method (`*` for any); `times` may be `math.inf`.

        `how` is an HTTP status; "hang" (no answer until `clear`); "drop" (the connection closes and
        nothing happens); or "lose answer" (it closes after the call has taken effect).
        """
        with self._changed:
            self._faults.append(Fault(method, how, chat_id, times, retry_after, holding, page))
            return self._faults[-1]

    def clear(self, fault: Fault) -> None:
        """End a fault. Calls that it holds are dropped."""
        with self._changed:
            fault.cleared = True
            self._changed.notify_all()

    def calls_to(self, method: str, chat_id: int | None = None) -> list[Call]:
        with self._changed:
            return [call for call in self.calls if call.method == method and chat_id in (None, call.chat_id)]

    @property
    def unconfirmed(self) -> int:
        """How many updates the bot has yet to confirm with an offset."""
        return len(self._updates)

    def wait_for(self, find: Callable[[], T | None], what: str, *, timeout: float = DEADLINE) -> T:
        """Block until `find`, which looks at this server's state, returns something true."""
        with self._changed:
            if found := self._changed.wait_for(find, timeout):
                return found
            seen = "".join(f"\n  to {m.chat_id}: {m.text[:200]!r} {list(m.buttons)}" for m in self.messages[-12:])
            errors = {f"{call.method}: {call.error}" for call in self.calls if call.error}
        raise AssertionError(f"Waited {timeout:g} s for {what}. Refused: {errors or 'nothing'}. Sent:{seen}")

    # For User

    def push(self, kind: str, payload: Json) -> None:
        with self._changed:
            if kind in self._allowed_updates or not (self._allowed_updates or kind == "message_reaction"):
                self._updates.append({"update_id": next(self._update_ids), kind: payload})
                self._changed.notify_all()

    def next_message_id(self, chat_id: int) -> int:
        with self._changed:
            self._known_chats.add(chat_id)
            return next(self._message_ids)

    def new_tap(self) -> Tap:
        with self._changed:
            tap = Tap(str(4_000_000_000 + len(self._taps)))
            self._taps[tap.id] = tap
            return tap

    # Serving

    def _respond(self, path: str, params: Params) -> tuple[int, Json | str]:
        if (name := path.removeprefix(f"/file/bot{self.token}/files/")) in self.files and not self.local_folder:
            return 200, self.files[name]
        route = re.fullmatch(r"/bot(\d+:[^/]+)/(\w+)", path)
        if not route:
            return 404, ApiError(404, "Not Found").body
        if route[1] != self.token:
            return 401, ApiError(401, "Unauthorized").body
        with self._changed:
            call = Call(route[2], params, time.monotonic())
            self.calls.append(call)
            self._changed.notify_all()
            try:
                result = self._perform(call)
            except HangUp:
                call.status = 0
                raise
            except ApiError as error:
                call.status, call.error = error.status, str(error)
                return error.status, error.body
            else:
                call.status = 200
                return 200, {"ok": True, "result": result}
            finally:
                self._changed.notify_all()

    def _perform(self, call: Call) -> Any:
        method = self._methods.get(call.method.lower())
        if method is None:
            raise ApiError(404, "Not Found")
        fault = self._fault_for(call)
        if fault is None:
            return method(call.params)
        fault.hits += 1
        if fault.how == 429:
            raise rules.too_many_requests(fault.retry_after)
        if isinstance(fault.how, int):
            error = ApiError(fault.how, HTTPStatus(fault.how).phrase)
            if fault.page or fault.how == 502:  # A 502 comes from the proxy in front of the API, which speaks no JSON.
                error.body = f"<h1>{fault.how} {error}</h1>"
            raise error
        if fault.how == "hang":
            self._changed.wait_for(lambda: fault.cleared or not self._running)
        elif fault.how == "lose answer":
            method(call.params)
        raise HangUp

    def _fault_for(self, call: Call) -> Fault | None:
        for fault in self._faults:
            matches = fault.method in ("*", call.method) and fault.chat_id in (None, call.chat_id)
            matches = matches and fault.holding in " ".join([*call.params, *call.params.values()])
            if matches and fault.hits < fault.times and not fault.cleared:
                return fault
        return None

    def _writable_chat(self, params: Params) -> int:
        chat_id = rules.integer(params, "chat_id")
        if chat_id in self._users and self._users[chat_id].blocked:
            raise ApiError(403, "Forbidden: bot was blocked by the user")
        if chat_id not in self._known_chats:
            raise bad_request("chat not found")
        return chat_id

    def _charge(self, chat_id: int) -> None:
        if not self.flood_limits:
            return
        now = time.monotonic()
        tokens, then = self._buckets.get(chat_id, (CHAT_BURST, now))
        tokens = min(CHAT_BURST, tokens + now - then)
        wait = 1 - tokens
        if len(self._recent_sends) == OVERALL_PER_SECOND:
            wait = max(wait, self._recent_sends[0] + 1 - now)
        if wait > 0:
            raise rules.too_many_requests(math.ceil(wait))
        self._buckets[chat_id] = (tokens - 1, now)
        self._recent_sends.append(now)

    # The methods

    def _delete_webhook(self, params: Params) -> bool:
        if params.get("drop_pending_updates", "").lower() == "true":
            self._updates.clear()
        return True

    def _get_updates(self, params: Params) -> list[Json]:
        if (allowed := rules.nested(params, "allowed_updates", list)) is not None:
            self._allowed_updates = allowed
        offset = rules.integer(params, "offset", 0)
        while self._updates and (self._updates[0]["update_id"] < offset or 0 < -offset < len(self._updates)):
            self._updates.popleft()
        self._updates = deque(update for update in self._updates if not self._expired(update))

        # As in Telegram, it is the older of two polls that gets the conflict.
        poll = self._newest_poll = self._newest_poll + 1
        self._changed.notify_all()
        self._changed.wait_for(
            lambda: self._updates or poll != self._newest_poll or not self._running,
            rules.integer(params, "timeout", 0),
        )
        if not self._running:
            raise HangUp
        if poll != self._newest_poll:
            raise ApiError(
                409,
                "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running",
            )
        return list(itertools.islice(self._updates, min(max(rules.integer(params, "limit", 100), 1), 100)))

    def _expired(self, update: Json) -> bool:
        query = update.get("callback_query")
        return query is not None and time.monotonic() - self._taps[query["id"]].at > TAP_QUEUE_SECONDS

    def _delete_message(self, params: Params) -> bool:
        key = self._writable_chat(params), rules.integer(params, "message_id")
        if key in self.deleted:
            raise bad_request("message to delete not found")
        self.deleted.append(key)
        return True

    def _send_venue(self, params: Params) -> Json:
        if not (params.get("title") and "address" in params and abs(float(params["latitude"])) <= 90):
            raise bad_request("wrong venue specified")
        sent = self._send(params, "", [])
        self.messages[-1].venue = params["title"], float(params["latitude"]), float(params["longitude"])
        return sent

    def _get_file(self, params: Params) -> Json:
        if (name := params.get("file_id")) not in self.files:
            raise bad_request("invalid file_id")
        if len(self.files[name]) > 20 * 2**20:
            raise bad_request("file is too big")
        return {
            "file_id": name,
            "file_unique_id": name,
            "file_size": len(self.files[name]),
            "file_path": str(self.local_folder / name) if self.local_folder else f"files/{name}",
        }

    def _send_again(self, kind: str, params: Params) -> Json:
        """Send a file by its id, which has to be known and of the method's kind."""
        if not (name := params.get(kind)):
            raise bad_request(f"there is no {kind} in the request")
        if name not in self.files:
            raise bad_request("wrong file identifier/HTTP URL specified")
        if (actual := self.file_kinds.get(name, kind)) != kind:
            raise bad_request(f"can't use file of type {actual.title()} as {kind.title()}")
        sent = self._send(params, *rules.caption(params))
        self.messages[-1].file = kind, name
        return sent

    def _send_photo(self, params: Params) -> Json:
        if not isinstance(params.get("photo"), rules.Upload):
            return self._send_again("photo", params)
        return self._send(params, *rules.caption(params), rules.photo(params))

    def _send_document(self, params: Params) -> Json:
        upload = params.get("document")
        if not isinstance(upload, rules.Upload):
            return self._send_again("document", params)
        if not upload.content:
            raise bad_request("there is no document in the request")
        sent = self._send(params, *rules.caption(params))
        self.messages[-1].document = upload.content
        return sent

    def _send(self, params: Params, text: str, entities: list[Json], photo: bytes | None = None) -> Json:
        markup = rules.reply_markup(params)
        chat_id = self._writable_chat(params)
        if chat_id < 0 and "request_location" in str(markup.get("keyboard")):
            raise bad_request("location can be requested in private chats only")
        if rules.integer(params, "message_thread_id", 0) not in (0, *self.topics):
            raise bad_request("message thread not found")
        self._charge(chat_id)
        message = Message(chat_id, next(self._message_ids), text, entities, markup, time.time(), photo=photo)
        message.thread_id = rules.integer(params, "message_thread_id", 0) or None
        self.messages.append(message)
        self._by_id[chat_id, message.message_id] = message
        if user := self._users.get(chat_id):
            user.messages.append(message)
            if "keyboard" in markup or markup.get("remove_keyboard"):
                user.keyboard = markup.get("keyboard")
        return message.as_json(self.me)

    def _edit(self, params: Params, content: tuple[str, list[Json]] | None) -> Json:
        markup = rules.reply_markup(params)
        if markup and "inline_keyboard" not in markup:
            raise bad_request("inline keyboard expected")
        chat_id = self._writable_chat(params)
        message = self._by_id.get((chat_id, rules.integer(params, "message_id")))
        if message is None:
            raise bad_request("message to edit not found")
        if message.markup and not message.buttons:
            raise bad_request("message can't be edited")
        if (message.photo or message.document or message.file) and content:
            raise bad_request("there is no text in the message to edit")
        text, entities = content or (message.text, message.entities)
        if (text, entities, markup) == (message.text, message.entities, message.markup):
            raise bad_request(
                "message is not modified: specified new message content and reply markup "
                "are exactly the same as a current content and reply markup of the message"
            )
        self._charge(chat_id)
        message.text, message.entities, message.markup = text, entities, markup
        message.edits += 1
        return message.as_json(self.me) | {"edit_date": int(time.time())}

    def _answer_callback_query(self, params: Params) -> bool:
        tap = self._taps.get(params.get("callback_query_id", ""))
        if tap is None or tap.answer is not None or time.monotonic() - tap.at > TAP_ANSWER_SECONDS:
            raise bad_request("query is too old and response timeout expired or query ID is invalid")
        if len(params.get("text", "")) > 200:
            raise bad_request("MESSAGE_TOO_LONG")
        tap.answer = params.get("text", "")
        return True

    def _set_my_commands(self, params: Params) -> bool:
        commands = rules.commands(params)
        scope = rules.nested(params, "scope", dict) or {}
        if "chat_id" not in scope:
            self.commands = commands
        elif int(scope["chat_id"]) not in self._known_chats:
            raise bad_request("chat not found")
        else:
            self.chat_commands[int(scope["chat_id"])] = commands
        return True

    def _send_chat_action(self, params: Params) -> bool:
        self._writable_chat(params)
        if not _CHAT_ACTIONS.fullmatch(params.get("action", "")):
            raise bad_request("wrong parameter action in request")
        return True

    def _send_message_draft(self, params: Params) -> bool:
        if not self.drafts:
            raise ApiError(404, "Not Found")
        if self._writable_chat(params) < 0:
            raise bad_request("TEXTDRAFT_PEER_INVALID")
        if not rules.integer(params, "draft_id"):
            raise bad_request("RANDOM_ID_INVALID")
        if params.get("text"):  # an empty draft shows a placeholder
            rules.formatted_text(params)
        return True

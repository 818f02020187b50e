"""A scripted OpenAI-compatible server on loopback, as strict as the real ones."""

import itertools
import json
import re
import socket
import socketserver
import threading
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler
from typing import Self

from tests.standins import model_api_wire as wire
from tests.standins.model_api_wire import Json


@dataclass(frozen=True)
class Call:
    name: str
    arguments: dict | str = field(default_factory=dict)  # Text is sent as it is, so it can be broken.


@dataclass(frozen=True)
class Raw:
    """Exactly this body, whatever was asked."""

    body: Json | str
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Stream:
    """Exactly these events, whatever was asked."""

    events: Iterable[Json | str]
    hang_up: bool = False


Answer = str | Call | list[Call] | int | Raw | Stream


def bag_of_words(text: str) -> list[float]:
    vector = [0.0] * 256
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.encode()) % len(vector)] += 1
    return vector


def error(status: int, message: str) -> Raw:
    return Raw({"error": {"message": message, "code": status}}, status)


class ModelApi:
    def __init__(self) -> None:
        self.default: Answer | Callable[[Json], Answer] = "OK."
        self.requests: list[Json] = []  # Chat calls in either API, rejected ones too.
        self.rejections: list[str] = []
        self.embedded: list[str] = []
        self.paths: list[str] = []
        self.keys: list[str | None] = []  # Each request's Authorization header.
        self.chunk_seconds = 0.0
        self.embed: Callable[[str], list[float]] = bag_of_words
        self.models = ["stand-in"]
        self.key: str | None = None
        self.signatures = False  # As Gemini 3.
        self.needs_responses = False  # As OpenAI's models that take no tools on chat completions.
        self.streams = True
        self.transcript = ""
        self.recordings: list[bytes] = []
        self.is_ollama = False  # Which tells its version, and takes a temperature.
        self.efforts = ("none", "low", "high")
        self._answers: deque = deque()
        self._ids = itertools.count(1)
        self._server = _Server(self)
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True)
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}/v1"

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._server.closing.set()
        self._server.shutdown()
        for connection in self._server.connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self._server.server_close()

    def script(self, *answers: Answer | Callable[[Json], Answer]) -> None:
        self._answers.extend(answers)

    def respond(self, path: str, key: str | None, body: Json) -> Raw | Stream:
        if path == "/api/version":
            return Raw({"version": "0.24.0"}) if self.is_ollama else Raw("404 page not found", 404)
        self.paths.append(path)
        self.keys.append(key)
        if self.key and key != f"Bearer {self.key}":
            return error(401, f"Incorrect API key provided: {key}")
        if path == "/v1/models":
            return Raw({"object": "list", "data": [{"id": name} for name in self.models] or None})
        if path == "/v1/embeddings":
            texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
            self.embedded += texts
            return Raw({"data": [{"index": n, "embedding": self.embed(text)} for n, text in enumerate(texts)]})
        if path == "/v1/audio/transcriptions":
            name, sound = body["file"]
            if not (body.get("model") and name.endswith((".ogg", ".mp3", ".m4a", ".mp4", ".wav"))):
                return error(400, "Invalid file format.")
            self.recordings.append(sound)
            return Raw({"text": self.transcript})
        if path not in ("/v1/chat/completions", "/v1/responses"):
            return Raw("404 page not found", 404)
        self.requests.append(body)
        chat = path != "/v1/responses"
        try:
            self._check(body, chat)
        except wire.Rejected as rejection:
            self.rejections.append(str(rejection))
            return error(400, str(rejection))
        return self._answer(body, chat)

    def _check(self, body: Json, chat: bool) -> None:
        wire.demand(body.get("model"), "model is required")
        if not chat:
            return wire.check_responses(body)
        wire.demand(
            not (self.needs_responses and body.get("tools")),
            "Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses.",
        )
        wire.demand(self.is_ollama or "temperature" not in body, "temperature can't be set")
        effort = body.get("reasoning_effort")
        wire.demand(effort is None or effort in self.efforts, f"Unsupported value: 'reasoning_effort': {effort}")
        wire.check_chat(body, self.signatures)

    def _answer(self, body: Json, chat: bool) -> Raw | Stream:
        try:
            answer = self._answers.popleft()
        except IndexError:
            answer = self.default
        answer = answer(body) if callable(answer) else answer
        if isinstance(answer, Raw | Stream):
            return answer
        if isinstance(answer, int):
            return error(answer, "A scripted failure")
        text = answer if isinstance(answer, str) else ""
        calls = [
            {
                "call_id": f"call_{next(self._ids)}",
                "name": call.name,
                "arguments": call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments),
            }
            for call in ([] if isinstance(answer, str) else [answer] if isinstance(answer, Call) else answer)
        ]
        tokens = len(json.dumps(body)) // 4, len(text or json.dumps(calls)) // 4 + 1
        if chat:
            whole = wire.chat_answer(text, calls, tokens, self.signatures)
            events = wire.chat_events(whole, body.get("stream_options", {}).get("include_usage", False))
        else:
            whole = wire.responses_answer(text, calls, tokens, "reasoning.encrypted_content" in body.get("include", ()))
            events = wire.responses_events(whole, text)
        return Stream(events) if body.get("stream") and self.streams else Raw(whole)


def _text(value: Json | str) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        if len(body := self.rfile.read(length)) < length:  # the client died in mid-request
            self.close_connection = True
            return
        answer = self.server.api.respond(self.path, self.headers["Authorization"], self._parsed(body))
        if isinstance(answer, Stream):
            return self._stream(answer)
        payload = _text(answer.body).encode()
        kind = "text/html" if isinstance(answer.body, str) else "application/json"
        self._begin(answer.status, {"Content-Type": kind, "Content-Length": str(len(payload)), **answer.headers})
        self.wfile.write(payload)

    do_GET = do_POST

    def _parsed(self, body: bytes) -> Json:
        if self.headers.get_content_type() != "multipart/form-data":
            return json.loads(body or "{}")
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        parts = message_from_bytes(head + body, policy=policy.HTTP).iter_parts()
        return {
            part.get_param("name", header="Content-Disposition"): (part.get_filename(), part.get_payload(decode=True))
            for part in parts
        }

    def _begin(self, status: int, headers: Mapping[str, str]) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _stream(self, stream: Stream) -> None:
        self._begin(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        self._chunk(": PROCESSING\n\n")
        for event in stream.events:
            self._chunk(f"data: {_text(event)}\n\n")
            self.server.closing.wait(self.server.api.chunk_seconds)
        if stream.hang_up:
            self.close_connection = True
        else:
            self._chunk("")

    def _chunk(self, text: str) -> None:
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text.encode()), text.encode()))

    def log_message(self, format: str, *args: object) -> None:
        pass


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True  # a scripted answer may still be blocking when its test ends
    request_queue_size = 256

    def __init__(self, api: ModelApi) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.api = api
        self.closing = threading.Event()
        self.connections: set[socket.socket] = set()

    def finish_request(self, request, client_address) -> None:
        self.connections.add(request)
        with suppress(OSError):  # tests kill clients on purpose
            super().finish_request(request, client_address)
        self.connections.discard(request)

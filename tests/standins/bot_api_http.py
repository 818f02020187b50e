"""The stand-in's HTTP side: a threaded keep-alive server that can go away and come back on its port."""

import json
import socket
import socketserver
import threading
from collections.abc import Callable
from contextlib import suppress
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.standins.bot_api_rules import Json, Params, Upload

# (path, parameters) -> (status, body). Text is sent as a web page, the way a proxy's error is.
Responder = Callable[[str, Params], tuple[int, Json | str]]


class HangUp(Exception):
    """Close the connection without an answer."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1  # headers and body leave in one packet

    def do_POST(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        try:
            if len(body) < length:  # the client died in mid-request
                raise HangUp
            url = urlsplit(self.path)
            status, answer = self.server.respond(unquote(url.path), self._params(url.query, body))
        except HangUp:
            self.close_connection = True
            return
        is_page = isinstance(answer, str)
        payload = answer if isinstance(answer, bytes) else (answer if is_page else json.dumps(answer)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST

    def _params(self, query: str, body: bytes) -> Params:
        params = dict(parse_qsl(query, keep_blank_values=True))
        kind = self.headers.get_content_type()
        if kind == "application/x-www-form-urlencoded":
            params |= parse_qsl(body.decode(), keep_blank_values=True)
        elif kind == "application/json" and body:
            params |= {k: v if isinstance(v, str) else json.dumps(v) for k, v in json.loads(body).items()}
        elif kind == "multipart/form-data":
            head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
            for part in message_from_bytes(head + body, policy=policy.HTTP).iter_parts():
                name, content = part.get_param("name", header="Content-Disposition"), part.get_payload(decode=True)
                params[name] = content.decode() if part.get_filename() is None else Upload(content)
        return params

    def log_message(self, format: str, *args: object) -> None:
        pass


class _Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    request_queue_size = 256

    def __init__(self, port: int, respond: Responder) -> None:
        super().__init__(("127.0.0.1", port), _Handler, bind_and_activate=False)
        self.server_bind()
        self.respond = respond
        self.connections: set[socket.socket] = set()

    def process_request(self, request, client_address) -> None:
        self.connections.add(request)
        super().process_request(request, client_address)

    def finish_request(self, request, client_address) -> None:
        with suppress(OSError):  # tests kill clients on purpose
            super().finish_request(request, client_address)

    def shutdown_request(self, request) -> None:
        self.connections.discard(request)
        super().shutdown_request(request)


class Listener:
    """Keeps its port bound while stopped, so that no other test can take it."""

    def __init__(self, respond: Responder) -> None:
        self._server = _Server(0, respond)
        self._thread: threading.Thread | None = None
        self.port: int = self._server.server_address[1]

    def start(self) -> None:
        if self._thread is None:
            self._server.server_activate()
            self._thread = threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True)
            self._thread.start()

    def stop(self) -> None:
        if self._thread is None:
            return
        self._server.shutdown()
        self._thread.join()
        self._thread = None
        for connection in self._server.connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self._server.server_close()
        self._server = _Server(self.port, self._server.respond)

    def close(self) -> None:
        self.stop()
        self._server.server_close()

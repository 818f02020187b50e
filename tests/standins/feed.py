"""A calendar feed that honours conditional requests, and a way to write what it serves."""

import hashlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.standins.threaded import ThreadedServer

SECRET = "private-5ecre7"


def event(uid, start, *lines, title=None):
    start = start if start.startswith(";") else f":{start}"
    return "\r\n".join(
        ["BEGIN:VEVENT", f"UID:{uid}", f"SUMMARY:{title or uid}", f"DTSTART{start}", *lines, "END:VEVENT"]
    )


def calendar(*parts):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""]).encode()


class Feed(ThreadedServer):
    def __init__(self):
        self.body, self.status, self.answered = calendar(), 200, []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.feed = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/{SECRET}/basic.ics"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        feed = self.server.feed
        tag = f'"{hashlib.sha256(feed.body).hexdigest()}"'
        status = 304 if feed.status == 200 and self.headers["If-None-Match"] == tag else feed.status
        body = feed.body if status == 200 else b""
        feed.answered.append(status)
        self.send_response(status)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass

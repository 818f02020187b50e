"""A calendar feed that honours conditional requests, and a way to write what it serves."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "private-5ecre7"


def event(uid, start, *lines, title=None):
    start = start if start.startswith(";") else f":{start}"
    return "\r\n".join(
        ["BEGIN:VEVENT", f"UID:{uid}", f"SUMMARY:{title or uid}", f"DTSTART{start}", *lines, "END:VEVENT"]
    )


def calendar(*parts):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""]).encode()


class Feed:
    def __init__(self):
        self.body, self.status, self.answered = calendar(), 200, []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.feed = self
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True)
        self.url = f"http://127.0.0.1:{self._server.server_port}/{SECRET}/basic.ics"

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._thread.join()
        self._server.server_close()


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

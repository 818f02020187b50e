"""A real Radicale on loopback, with a way to make it fail and a second client that stands for the user's phone."""

import logging
import tempfile
from pathlib import Path
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import httpx
import icalendar
from radicale import config
from radicale.app import Application

from tests.standins.feed import calendar
from tests.standins.threaded import ThreadedServer

USER, PASSWORD = "ada@example.org", "c0rrect horse: bättery"

_NEW_CALENDAR = """<C:mkcalendar xmlns:D="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav"><D:set><D:prop>
<D:displayname>{name}</D:displayname>
<C:supported-calendar-component-set><C:comp name="{holds}"/></C:supported-calendar-component-set>
</D:prop></D:set></C:mkcalendar>"""
_RIGHTS = """
[root]
user: .+
collection:
permissions: R
[principal]
user: .+
collection: {user}
permissions: RW
[read-only]
user: .+
collection: {user}/holidays
permissions: r
[own]
user: .+
collection: {user}/[^/]+
permissions: rw
"""


class _Server(ThreadingMixIn, WSGIServer):
    pass


class _Quiet(WSGIRequestHandler):
    def log_message(self, *args):
        pass


class CalDavServer(ThreadedServer):
    def __init__(self):
        self.requests = []  # The method of each request from Betimes.
        self.fail = {}  # A status, by method or for "*". The request has no effect.
        self.lose_answer_to = set()  # Methods that take effect, and are then answered with 502.
        self.before = {}  # By method, a function that is called once, just before the request is served.
        self._folder = tempfile.TemporaryDirectory()
        self._root = root = Path(self._folder.name)
        self.set_password(PASSWORD)
        (root / "rights").write_text(_RIGHTS)
        logging.getLogger("radicale").setLevel(logging.CRITICAL)
        settings = config.load()
        auth = {"type": "htpasswd", "htpasswd_filename": str(root / "users"), "htpasswd_encryption": "plain"}
        no_delay = dict.fromkeys(("delay", "failed_auth_delay_min", "failed_auth_delay_max"), "0")
        storage = {"filesystem_folder": str(root / "data"), "filesystem_fsync": "False"}
        rights = {"type": "from_file", "file": str(root / "rights")}
        settings.update({"auth": auth | no_delay, "storage": storage, "rights": rights}, "tests", privileged=True)
        self._radicale = Application(settings)
        self._server = make_server("127.0.0.1", 0, self._serve, _Server, _Quiet)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self._phone = httpx.Client(transport=httpx.WSGITransport(self._radicale), base_url=f"{self.url}/{USER}/")
        self.add_calendar("Home")

    def __exit__(self, *error):
        super().__exit__(*error)
        self._phone.close()
        self._folder.cleanup()

    @property
    def connect(self):
        """The command that connects to it."""
        return f"/calendar connect {self.url} {USER} {self._password}"

    def set_password(self, password):
        self._password = password
        (self._root / "users").write_text(f"{USER}:{password}\n", "utf-8")

    def add_calendar(self, name, holds="VEVENT"):
        """One called Holidays is read-only."""
        self.request("MKCALENDAR", "new/", _NEW_CALENDAR.format(name=name, holds=holds))
        (self._calendars / "new").rename(self._calendars / name.lower())

    def put(self, name, *parts, into="home"):
        self.request("PUT", f"{into}/{name}.ics", calendar("PRODID:phone", *parts))

    def events(self, within="home"):
        """Returns the main event of each file, by title."""
        return {str(event["SUMMARY"]): event for _, _, event in self._files(within)}

    def edit(self, title, **properties):
        """Changes an event as a phone would: it keeps its length. None removes a property."""
        [(path, whole, event)] = [each for each in self._files("home") if each[2]["SUMMARY"] == title]
        if "dtstart" in properties:
            properties.setdefault("dtend", properties["dtstart"] + event.duration)
        for name, value in properties.items():
            event.pop(name, None)
            if value is not None:
                event.add(name, value)
        self.request("PUT", path, whole.to_ical())

    def delete(self, title, move_to=None):
        [(path, whole, _)] = [each for each in self._files("home") if each[2]["SUMMARY"] == title]
        self.request("DELETE", path)
        if move_to:
            self.request("PUT", f"{move_to}/moved event.ics", whole.to_ical())

    def request(self, method, path, body=b""):
        return self._phone.request(method, path, content=body, auth=(USER, self._password)).raise_for_status()

    @property
    def _calendars(self):
        return self._root / "data" / "collection-root" / USER

    def _files(self, within):
        for file in sorted((self._calendars / within).glob("*.ics")):
            whole = icalendar.Calendar.from_ical(self.request("GET", path := f"{within}/{file.name}").content)
            yield path, whole, next(each for each in whole.walk("VEVENT") if "RECURRENCE-ID" not in each)

    def _serve(self, environ, start_response):
        self.requests.append(method := environ["REQUEST_METHOD"])
        self.before.pop(method, lambda: None)()
        if status := self.fail.get(method) or self.fail.get("*"):
            environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
        elif method in self.lose_answer_to:
            self._radicale(environ, lambda *_: None)
            status = 502
        else:
            return self._radicale(environ, start_response)
        start_response(f"{status} Failed", [("Content-Type", "text/html")])
        return [b"<html>Not now.</html>"]

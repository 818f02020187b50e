"""Stands in for any service that has gone wrong."""

import threading

from tests.standins.bot_api_http import HangUp, Listener

FAULTS = ("slow", "down", "limiting", "rubbish")


class Faulty:
    def __init__(self, fault):
        self._fault, self._over = fault, threading.Event()
        self._listener = Listener(self._respond)
        self.url = f"http://127.0.0.1:{self._listener.port}"

    def __enter__(self):
        if self._fault != "down":
            self._listener.start()
        return self

    def __exit__(self, *error):
        self._over.set()
        self._listener.close()

    def _respond(self, path, params):
        if self._fault == "slow":
            self._over.wait()
            raise HangUp
        return (429, {"error": "slow down"}) if self._fault == "limiting" else (200, b'\xff{"results": [[{"a": \x00')

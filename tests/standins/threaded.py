"""Runs a stand-in's HTTP server on a thread, for as long as a `with` block lasts."""

import threading
from socketserver import BaseServer
from typing import Self


class ThreadedServer:
    _server: BaseServer

    def __enter__(self) -> Self:
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._server.shutdown()
        self._thread.join()
        self._server.server_close()

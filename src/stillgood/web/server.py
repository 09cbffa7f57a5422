"""Listening on the loopback address until told to stop."""

import errno
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import uvicorn

from stillgood.model.errors import StillgoodError
from stillgood.repo.layout import Repository
from stillgood.web.admission import Admission
from stillgood.web.routes import application
from stillgood.web.visits import Viewer

_HOST = "127.0.0.1"
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Server:
    """Takes connections from the moment that it is made, and answers them in `run`."""

    def __init__(self, repository: Repository, port: int, *, is_read_only: bool) -> None:
        self._socket = _listen(port)
        port = self._socket.getsockname()[1]
        # One thread does all the work: SQLite wants that, and two changes can then never interleave.
        self._worker = ThreadPoolExecutor(1)
        self._viewer = Viewer(repository, is_read_only=is_read_only)
        admission = Admission(application(self._viewer, self._worker), port)
        self._http = _http_server(admission)
        self.address = f"http://{_HOST}:{port}/?token={admission.token}"
        # For a browser's command line, which other users of the machine can read.
        self.address_for_once = f"http://{_HOST}:{port}/?token={admission.token_for_once}"

    def __enter__(self) -> "Server":
        for stop in _STOP_SIGNALS:
            signal.signal(stop, self._stop)
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()
        self._worker.submit(self._viewer.close)
        with suppress(KeyboardInterrupt):  # being told again ends the wait for a slow page
            for stop in _STOP_SIGNALS:
                signal.signal(stop, signal.default_int_handler)
            self._worker.shutdown()

    def run(self) -> None:
        self._http.run([self._socket])

    def _stop(self, *_: object) -> None:
        """Uvicorn hears signals only once its event loop runs. Raising earlier would leave that half made."""
        self._http.should_exit = True


def _http_server(admission: Admission) -> uvicorn.Server:
    config = uvicorn.Config(
        admission,
        log_level="error",
        access_log=False,  # it would hold the token
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened ({error.strerror})"
        raise StillgoodError(f"Port {port} {cause}. Give another with --port, or leave that out.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

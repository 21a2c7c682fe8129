import signal
import tempfile
import threading
from pathlib import Path

import psutil
import pytest

from pacman_gym import _pool
from support import Served, wait_until


@pytest.fixture
def scratch():
    """A temporary folder for another Python and its server. pytest's own has too long a path for a socket."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.fixture
def ctrl_c():
    """A function that interrupts the test, even in a background job, which ignores that signal."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    signal.signal(signal.SIGINT, previous)


@pytest.fixture
def serve():
    """Starts `pacman-gym serve` with the given flags, and stops it after the test."""
    started = []

    def start(*flags):
        started.append(Served(*flags))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture(scope="session")
def lasting_server():
    server = Served()
    yield server
    server.stop()


@pytest.fixture
def server(lasting_server):
    """A `pacman-gym serve` with no flags and no clients. Tests share it, since starts are slow."""
    yield lasting_server
    psutil.Process(lasting_server.process.pid).resume()
    if connection := _pool._connections.get((lasting_server.address, None)):
        connection.close("The test is over.")
    wait_until(lambda: not any(lasting_server.usage().values()))

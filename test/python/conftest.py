import tempfile
from pathlib import Path

import psutil
import pytest

import pacman_gym  # noqa: F401  Registers the ids.
from support import Served


@pytest.fixture
def scratch():
    """A temporary folder for another Python and its server. pytest's own has too long a path for a socket."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.fixture
def serve():
    """Starts `pacman-gym serve` with the given flags, and stops it after the test."""
    started = []

    def start(*flags):
        started.append(Served(*flags))
        return started[-1]

    yield start
    for server in started:
        if server.process.poll() is None:
            psutil.Process(server.process.pid).resume()
            server.process.terminate()
        server.process.wait()

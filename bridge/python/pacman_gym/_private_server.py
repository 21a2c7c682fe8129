"""Starts the Node server that this process uses when it is given no address."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from pacman_gym._node import find_node, find_script
from pacman_gym.errors import ServerError

_STOP_SECONDS = 2
_STDERR_BYTES = 2000


def _own_process_group() -> dict[str, Any]:
    """Popen's arguments for leaving the terminal's process group, so that Ctrl-C reaches only Python."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    # A new session does it too, but Linux schedules each session apart, which slows the hand-over under load.
    return {"process_group": 0} if sys.version_info >= (3, 11) else {"start_new_session": True}


class PrivateServer:
    """A child process that exits when its stdin closes, which the system does however we end."""

    def __init__(self, timeout: float) -> None:
        script = find_script("bridge/private-server.js")
        command = [find_node(), "--disable-warning=ExperimentalWarning", str(script)]
        # A file with no name: it cannot fill up as a pipe would, and cannot be left behind.
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self.address = ""
        self.process = subprocess.Popen(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            **_own_process_group(),
        )
        try:
            self._await_address(timeout)
        except BaseException:
            self.stop()
            raise

    def _await_address(self, timeout: float) -> None:
        def read() -> None:
            # Whatever NODE_OPTIONS preloads may print first.
            for line in self.process.stdout or ():
                if line.startswith(b'{"address"'):
                    self.address = json.loads(line)["address"]
                    return
            self.process.wait()

        reader = threading.Thread(target=read, daemon=True)
        reader.start()
        reader.join(min(timeout, threading.TIMEOUT_MAX))
        if not self.address:
            raise ServerError(
                self.exit_report() or f"The server did not start within {timeout:g} s.{self.log()}"
            )

    def exit_report(self) -> str | None:
        """How the server ended, or None while it runs."""
        status = self.process.poll()
        if status is None:
            return None
        ending = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        return f"The server (process {self.process.pid}) {ending}.{self.log()}"

    def log(self) -> str:
        """The end of its stderr, ready to follow a sentence."""
        size = self._stderr.seek(0, 2)
        self._stderr.seek(max(0, size - _STDERR_BYTES))
        text = self._stderr.read().decode(errors="replace").strip()
        return f" Its stderr:\n{text}\n" if text else ""

    def stop(self) -> None:
        if self.process.stdin:
            self.process.stdin.close()
        try:
            self.process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self._close_files()
        if self.address.startswith("ipc://"):
            # A server that was killed could not remove these itself.
            socket = Path(self.address.removeprefix("ipc://"))
            with suppress(OSError):
                socket.unlink(missing_ok=True)
                socket.parent.rmdir()

    def disown(self) -> None:
        """In a forked child: lets go of the server, which must live exactly as long as the parent."""
        self._close_files()
        self.process.returncode = 0

    def _close_files(self) -> None:
        for file in (self.process.stdin, self.process.stdout, self._stderr):
            if file:
                file.close()

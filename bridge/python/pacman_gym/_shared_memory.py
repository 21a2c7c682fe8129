"""The file in memory through which a server on this machine gives a batch's arrays, and takes its actions."""

from __future__ import annotations

import mmap
import time
from pathlib import Path
from typing import Any

from pacman_gym._busy_wait import BusyWait

# The mailbox's 32-bit words, and the byte at which its actions start. bridge/mailbox.ts describes them.
_POSTED, _DONE, _IS_WATCHED, _OUTCOME = 0, 16, 17, 18
_ACTIONS_AT = 128


class SharedMemory:
    def __init__(self, memory: memoryview, description: dict[str, Any]) -> None:
        mailbox, *self.frames = (
            memory[offset : offset + size]
            for offset, size in (description["mailbox"], *description["frames"])
        )
        self._words, self._actions = mailbox[:_ACTIONS_AT].cast("I"), mailbox[_ACTIONS_AT:]
        self._posted = 0

    def post(self, actions: bytes) -> bool:
        """Leaves a step in the mailbox. True if the server is watching it, and so needs no message."""
        self._actions[:] = actions
        self._words[_POSTED] = self._posted = (self._posted + 1) % 2**32
        return bool(self._words[_IS_WATCHED])

    def await_outcome(self, busy_wait: BusyWait) -> bool:
        """Whether all `frames` but the observations are those of the latest step, now or in a moment."""
        return self._await(_OUTCOME, busy_wait)

    def await_done(self, busy_wait: BusyWait) -> bool:
        """Whether `frames` hold the whole reply to the latest step, now or in a moment."""
        return self._await(_DONE, busy_wait)

    def _await(self, word: int, busy_wait: BusyWait) -> bool:
        words, posted = self._words, self._posted
        busy_wait.until(lambda: words[word] == posted or not words[_IS_WATCHED], time.monotonic())
        return words[word] == posted


def map_memory(description: dict[str, Any]) -> SharedMemory | None:
    """The file that the reply to `share` describes, or None if this process cannot reach it.

    Behind a tunnel or in another container, the same numbers name some other process's file.
    """
    path = Path(f"/proc/{description['pid']:d}/fd/{description['fd']:d}")
    token = description["token"].encode()
    try:
        if not str(path.readlink()).startswith("/dev/shm/#"):  # Linux's stand-in for a missing name.
            return None
        with path.open("r+b", buffering=0) as file:
            if not token or file.read(len(token)) != token:
                return None
            return SharedMemory(memoryview(mmap.mmap(file.fileno(), 0)), description)
    except OSError:
        return None

"""Maps the file in memory that a server on this machine writes a batch's arrays to."""

from __future__ import annotations

import mmap
from pathlib import Path
from typing import Any


def map_frames(description: dict[str, Any]) -> list[memoryview] | None:
    """The frames that the reply to `share` describes, or None if this process cannot reach them.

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
            memory = memoryview(mmap.mmap(file.fileno(), 0))
    except OSError:
        return None
    return [memory[offset : offset + size] for offset, size in description["frames"]]

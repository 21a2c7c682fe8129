"""The server never opens a path, so maze files are read here and sent as text."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

import webencodings

from pacman_gym.errors import InputError

_BUILT_IN_NAME = re.compile(r"[\w-]*")
_LARGEST_FILE_BYTES = 256 * 2**20


def resolve_maze(maze: Any) -> Any:
    """A string is a path if it has a dot or a slash, and a built-in maze's name otherwise."""
    if isinstance(maze, str) and "\n" in maze:
        raise InputError('maze takes a name or a path. Pass a drawing as maze={"text": ...}.')
    if isinstance(maze, os.PathLike) or (isinstance(maze, str) and not _BUILT_IN_NAME.fullmatch(maze)):
        return {"text": _read_text(Path(maze).expanduser())}
    return maze


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the maze file {path}: {error.strerror}. Check the path.") from None
    if len(data) > _LARGEST_FILE_BYTES:
        raise InputError(f"{path} is far larger than any maze. Check the path.")
    return str(webencodings.decode(data, "utf-8")[0])

"""Writing the files that users ask for."""

import os
from pathlib import Path
from uuid import uuid4

import safer

from pacman_gym._keys import FilePath


def write_atomically(path: FilePath, content: str | bytes) -> None:
    """The file is whole, or as it was."""
    target = Path(path)
    draft = f"{target}.{uuid4().hex}.tmp"  # The library's own would be unreadable to other users.
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with safer.open(target, "wb", temp_file=draft) as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())  # type: ignore[attr-defined]  # Missing from the library's types.
    except OSError as error:
        raise OSError(
            error.errno, f"Cannot write {path} ({error.strerror}), so it is left as it was"
        ) from error

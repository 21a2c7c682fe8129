"""Reads the files that "pacman-gym keys" writes."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

import zmq

from pacman_gym.errors import InputError

_KEY_FILE_VERSION = 1
_Z85_KEY = re.compile(r"[0-9a-zA-Z.\-:+=^!/*?&<>()\[\]{}@%$#]{40}")

FilePath = str | os.PathLike[str]


class Keys(NamedTuple):
    server: bytes
    public: bytes
    secret: bytes

    def apply_to(self, socket: zmq.Socket[bytes]) -> None:
        socket.curve_serverkey = self.server
        socket.curve_publickey = self.public
        socket.curve_secretkey = self.secret


def read_keys(server_key: FilePath | None, client_key: FilePath | None) -> Keys | None:
    if server_key is None and client_key is None:
        return None
    if server_key is None or client_key is None:
        raise InputError("server_key (the server's .pub file) and client_key (your .key file) go together.")
    return Keys(
        _read_key("server_key", server_key, "publicKey", ".pub"),
        _read_key("client_key", client_key, "publicKey", ".key"),
        _read_key("client_key", client_key, "secretKey", ".key"),
    )


def _read_key(argument: str, path: FilePath, field: str, suffix: str) -> bytes:
    """No error quotes the file or the argument, since either may be a secret."""
    wanted = f'Give the path of a {suffix} file made by "pacman-gym keys".'
    try:
        content = json.loads(Path(path).read_bytes())
        if content["version"] == _KEY_FILE_VERSION and _Z85_KEY.fullmatch(content[field]):
            return str(content[field]).encode()
        is_newer = content["version"] > _KEY_FILE_VERSION
    except OSError as error:
        raise InputError(f"Cannot read {argument}: {error.strerror}. {wanted}") from None
    except (ValueError, LookupError, TypeError):
        is_newer = False
    if is_newer:
        raise InputError(f"{argument} has a newer format than this pacman-gym reads. Upgrade pacman-gym.")
    raise InputError(f"{argument} is not the right kind of key file. {wanted}")

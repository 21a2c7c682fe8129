"""This process's connections: one for each server, opened on first use and closed at exit."""

from __future__ import annotations

import atexit
import os
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Real
from typing import Any

from pacman_gym._connection import Connection, Reply
from pacman_gym._keys import FilePath, Keys, read_keys
from pacman_gym._private_server import PrivateServer
from pacman_gym._translate import encode_fields, pythonise_message, refusal
from pacman_gym.errors import InputError

_START_SECONDS = 30  # A short `timeout` is meant for steps, and must not fail a start on a busy machine.
_HANDSHAKE_SECONDS = 5
_LONG_REQUEST_SECONDS = 24 * 3600  # A planner's evaluation can take hours.

_lock = threading.Lock()
_connections: dict[tuple[str | None, Keys | None], Connection] = {}
_spare: list[Connection] = []  # The server of the last `own_connection`, which saves the next one a start.
_inherited: list[Connection] = []  # Kept alive, so that no finaliser touches the parent's sockets.


@dataclass(frozen=True)
class Link:
    """How an env reaches its server. These are keyword arguments of every env."""

    address: str | None = None
    server_key: FilePath | None = None
    client_key: FilePath | None = None
    timeout: float = 30.0

    def __post_init__(self) -> None:
        if not (isinstance(self.timeout, Real) and self.timeout > 0):
            raise InputError(f"timeout is a positive number of seconds, not {self.timeout!r}.")
        if not isinstance(self.address, str | None):
            raise InputError(f'address is a string such as "tcp://127.0.0.1:5555", not {self.address!r}.')
        if self.address is None and (self.server_key or self.client_key):
            raise InputError("Keys are for a running server. Give its address too.")

    @classmethod
    def take_from(cls, kwargs: dict[str, Any]) -> Link:
        """Removes the link's arguments, and leaves the game's options."""
        return cls(**take_link_options(kwargs))

    def connect(self) -> Connection:
        keys = read_keys(self.server_key, self.client_key)
        with _lock:
            connection = _connections.get((self.address, keys))
            if connection is None or not connection.is_usable():
                connection = _connections[self.address, keys] = self.open(keys)
            return connection

    def open(self, keys: Keys | None) -> Connection:
        if self.address is not None:
            connection = Connection(self.address, keys)
            connection.open(min(self.timeout, _HANDSHAKE_SECONDS))
            return connection
        server = PrivateServer(max(self.timeout, _START_SECONDS))
        connection = Connection(server.address, server=server)
        connection.open(_START_SECONDS)
        return connection


def take_link_options(kwargs: dict[str, Any]) -> dict[str, Any]:
    """One that is None keeps its default."""
    taken = {name: kwargs.pop(name, None) for name in Link.__dataclass_fields__}
    return {name: value for name, value in taken.items() if value is not None}


@contextmanager
def own_connection(link_options: dict[str, Any]) -> Iterator[Callable[..., Reply]]:
    """Gives a function that sends a payload and fields, and returns the reply.

    With no address its server is not the envs' own, so that no game waits, and Ctrl-C ends the work.
    """
    link = Link(**{"timeout": _LONG_REQUEST_SECONDS, **link_options})
    with _lock:
        spare = _spare.pop() if _spare and link.address is None else None
    connection = (
        spare if spare and spare.is_usable() else link.open(read_keys(link.server_key, link.client_key))
    )

    def ask(payload: bytes | None = None, **fields: Any) -> Reply:
        try:
            reply = connection.request(encode_fields(**fields), payload, link.timeout)
        except InputError as error:
            sent = [fields.get(name) for name in ("options", "agent", "agents", "ghosts")]
            raise refusal(pythonise_message(str(error), sent)) from None
        for warning in reply.header.get("warnings", ()):
            warnings.warn(warning, stacklevel=4)
        return reply

    is_idle = False
    try:
        yield ask
        is_idle = True
    except InputError:
        is_idle = True
        raise
    finally:
        with _lock:
            is_kept = is_idle and link.address is None and not _spare
            if is_kept:
                _spare.append(connection)
        if not is_kept:
            connection.close("Its requests were answered.")


def ask_once(link_options: dict[str, Any], **fields: Any) -> dict[str, Any]:
    with own_connection(link_options) as ask:
        return ask(**fields).header


@atexit.register
def _close_all() -> None:
    for connection in [*_connections.values(), *_spare]:
        connection.close("Python is exiting.")


def _reset_after_fork() -> None:
    global _lock
    _lock = threading.Lock()
    for connection in [*_connections.values(), *_spare]:
        connection.disown()
        _inherited.append(connection)
    _connections.clear()
    _spare.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_after_fork)

"""An env's games on the server, and what we know about them."""

from __future__ import annotations

import warnings
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from pacman_gym._arrays import Array, to_array
from pacman_gym._connection import Reply
from pacman_gym._pool import Link
from pacman_gym._shared_memory import SharedMemory, map_memory
from pacman_gym._translate import encode_fields, pythonise_message, refusal
from pacman_gym.errors import InputError, ServerError

_START_AGAIN = "Call reset() or restore() on the whole env to start again."
_OUT_OF_SYNC = (
    f"The last call was interrupted or failed, and may or may not have moved the game. {_START_AGAIN}"
)
_STEP_MAILBOX = b'"op":"stepMailbox"'
_IN_MAILBOX = -1  # In place of a request's id, for a step that has had no message.


class Session:
    """A step is never sent twice. After one whose reply was not read, only a fresh start is allowed.

    Pickling or deep-copying a session makes another, with the same games at the same point.
    """

    def __init__(self, link: Link, make_op: str, shares_from: int | None = None, **fields: Any) -> None:
        """A batch's arrays come through shared memory, where they can, if they take `shares_from` bytes."""
        self.link = link
        self._shares_from = shares_from
        self._make_request = (encode_fields(op=make_op, **fields), fields)
        self.description = self._open()
        for warning in self.description.get("warnings", ()):
            warnings.warn(warning, stacklevel=3)

    def _open(self) -> dict[str, Any]:
        connection = self.link.connect()
        connection.flush_closes()
        request, fields = self._make_request
        try:
            description = connection.request_slow(request, self.link.timeout).header
        except InputError as error:
            raise refusal(pythonise_message(str(error), fields)) from None
        self._connection = connection
        self._prefix = b'"session":"%b",' % description["session"].encode()
        self._release = weakref.finalize(self, connection.pending_closes.append, self._prefix)
        self._pending: int | None = None
        self._started = False
        self._out_of_sync = False
        self._closed = False
        self.shared: SharedMemory | None = None
        """It holds the first frames of each reply to a step or a start."""
        shared_bytes = description.get("sharedBytes", -1)
        if self._shares_from is not None and shared_bytes >= self._shares_from and connection.may_be_local:
            self._share()
        return description

    def _share(self) -> None:
        try:
            with suppress(InputError):  # The server has no room for it.
                self.shared = map_memory(self.ask("share").header)
                if not self.shared:
                    self.ask("unshare")
        except BaseException:
            self.close()  # We cannot tell where the frames will come.
            raise

    @property
    def making(self) -> dict[str, Any]:
        """The fields of the request that made it."""
        return self._make_request[1]

    def ask(self, op: str, **fields: Any) -> Reply:
        """A request that does not move the games."""
        self._require_open()
        return self._receive(self._send(encode_fields(op=op, **fields), None))

    def start(self, op: str, payload: bytes | None = None, *, whole: bool = True, **fields: Any) -> Reply:
        """A reset or a restore. Where it is of the `whole` env, it also recovers from any earlier failure."""
        request = encode_fields(op=op, **fields)
        # A caller learns that its games were lost before it gets new ones. A forked child never had any.
        known_lost = self._connection.failure and (self._out_of_sync or self._connection.inherited)
        if not whole:
            self._require_open()
            self._require_in_sync()
        elif known_lost or self._closed:  # Stable-Baselines3 resets envs that it has closed.
            self._open()
        self._abandon_step()
        was_out_of_sync, self._out_of_sync = self._out_of_sync, True
        try:
            reply = self._receive(self._send(request, payload))
        except InputError:
            self._out_of_sync = was_out_of_sync
            raise
        self._started, self._out_of_sync = True, False
        return reply

    def send_step(self, request: bytes, payload: bytes | None = None) -> None:
        """Takes fields that are already encoded, since this is the hot path."""
        if self._out_of_sync or self._closed:
            self._require_open()
            self._require_in_sync()
        self._out_of_sync = True
        try:
            # A forked child has the mapping too, and must not step its parent's games.
            if not (self.shared and payload) or self._connection.failure:
                self._pending = self._send(request, payload)
            else:
                self._pending = _IN_MAILBOX if self.shared.post(payload) else self._send(_STEP_MAILBOX, None)
        except InputError:
            self._out_of_sync = False
            raise

    def receive_step(self, on_outcome: Callable[[list[memoryview]], None] | None = None) -> Reply:
        """`on_outcome` may be given the shared frames early, when all but the observations are ready."""
        pending, self._pending = self._pending, None
        if pending is None:
            raise InputError("No step is under way. Call send(actions) before recv().")
        try:
            reply = self._receive_posted(on_outcome) if pending == _IN_MAILBOX else self._receive(pending)
        except InputError:
            self._out_of_sync = False
            raise
        self._out_of_sync = False
        return reply

    def snapshot(self, index: int | None = None) -> bytes:
        return bytes(self.ask("snapshot", index=index).frames[0])

    def state(self, index: int | None = None) -> dict[str, Any]:
        return dict(self.ask("state", index=index).header["state"])

    def episode_seed(self, index: int | None = None) -> str:
        return str(self.ask("episodeSeed", index=index).header["seed"])

    def global_state(self) -> Array:
        return to_array(self.ask("globalState").frames[0], np.float32)

    def expert_actions(self, name: str) -> dict[str, Array]:
        """For each agent of the side that the expert plays, an action for each game."""
        if not isinstance(name, str):
            raise InputError(
                f'expert_actions() takes the name of an agent, such as "search", not {name!r:.60}.'
            )
        self._require_open()
        self._require_in_sync()
        request = self._prefix + encode_fields(op="expertActions", agent=name)
        try:
            header, frames = self._connection.request_slow(request, self.link.timeout)
        except InputError as error:
            raise InputError(pythonise_message(str(error), name)) from None
        except ServerError as error:
            raise self._with_recovery_advice(error) from None
        rows = zip(header["agents"], frames, strict=True)
        return {agent: np.frombuffer(frame, np.uint8).astype(np.int64) for agent, frame in rows}

    def restore(self, snapshot: bytes, *, whole: bool = True, **fields: Any) -> Reply:
        if not isinstance(snapshot, bytes | bytearray | memoryview):
            raise InputError(
                f"restore() takes the bytes that snapshot() gave, not {type(snapshot).__name__}."
            )
        return self.start("restore", bytes(snapshot), whole=whole, **fields)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        self._abandon_step()
        self.shared = None
        self._release()
        self._connection.flush_closes()

    def __getstate__(self) -> tuple[Any, ...]:
        has_games = self._started and not (self._closed or self._connection.inherited)
        if has_games:
            self._require_in_sync()
        return self.link, self._shares_from, self._make_request, self.snapshot() if has_games else None

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.link, self._shares_from, self._make_request, snapshot = state
        self.description = self._open()
        if snapshot is not None:
            self.restore(snapshot)

    def _send(self, request: bytes, payload: bytes | None) -> int:
        try:
            return self._connection.send(self._prefix + request, payload, self.link.timeout)
        except ServerError as error:
            raise self._with_recovery_advice(error) from None

    def _receive(self, request_id: int) -> Reply:
        try:
            return self._connection.receive(request_id, self.link.timeout)
        except InputError as error:
            raise InputError(pythonise_message(str(error))) from None
        except ServerError as error:
            raise self._with_recovery_advice(error) from None

    def _receive_posted(self, on_outcome: Callable[[list[memoryview]], None] | None) -> Reply:
        shared, busy_wait = self.shared, self._connection.busy_wait
        if shared and not self._connection.inherited and shared.await_outcome(busy_wait):
            if on_outcome:
                on_outcome(shared.frames)
            if shared.await_done(busy_wait):
                return Reply({}, [])
        return self._receive(self._send(_STEP_MAILBOX, None))

    def _with_recovery_advice(self, error: ServerError) -> ServerError:
        if self._connection.failure:
            self._out_of_sync = True
        return ServerError(f"{error} {_START_AGAIN}") if self._out_of_sync else error

    def _abandon_step(self) -> None:
        if self._pending is not None:
            self._connection.abandon(self._pending)
            self._pending = None

    def _require_open(self) -> None:
        if self._closed:
            raise InputError("This env is closed. Call reset() to open it again.")

    def _require_in_sync(self) -> None:
        if self._pending is not None:
            raise InputError("A step is under way. Call recv() first.")
        if self._out_of_sync:
            failure = self._connection.failure
            raise ServerError(f"{failure} {_START_AGAIN}" if failure else _OUT_OF_SYNC)

"""One DEALER socket to one server. It matches replies to requests by id, and never sends anything twice."""

from __future__ import annotations

import json
import threading
import time
from collections import deque
from contextlib import suppress
from typing import Any, NamedTuple

import zmq
from zmq.utils.monitor import recv_monitor_message

from pacman_gym._busy_wait import BusyWait
from pacman_gym._keys import Keys
from pacman_gym._private_server import PrivateServer
from pacman_gym.errors import InputError, PacmanGymError, ServerError

PROTOCOL_VERSION = 1

_POLL_MS = 100  # How often a wait looks up to see whether the server is still there.
_SLOW_POLL_MS = 5  # Another thread may take the signal that a wait outside the lock is waiting for.
_CLOSE_SECONDS = 1
_TOO_MANY_CONNECTIONS = 500  # The status with which a full server refuses a handshake.
_MAX_UNANSWERED = 32  # Well under the replies that the server will queue for one client.
_ENVELOPE = b'{"v":%d,"id":%%d,%%b}' % PROTOCOL_VERSION
# As plain ints, since arithmetic on pyzmq's enums is slow.
_EVENTS, _READABLE = int(zmq.EVENTS), int(zmq.POLLIN)
_DONT_WAIT = _LAST = int(zmq.DONTWAIT)
_MORE = int(zmq.DONTWAIT | zmq.SNDMORE)
_DISCONNECT_EVENTS = (
    zmq.EVENT_DISCONNECTED
    | zmq.EVENT_HANDSHAKE_FAILED_AUTH
    | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
    | zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL
)
_decode = json.JSONDecoder().raw_decode


class Reply(NamedTuple):
    header: dict[str, Any]
    frames: list[memoryview]


class Connection:
    """Shared by all of a process's envs on that server, from any thread."""

    def __init__(self, address: str, keys: Keys | None = None, server: PrivateServer | None = None) -> None:
        self.address = address
        self.server = server
        self.failure: str | None = None
        """Why this connection is of no more use."""
        self.inherited = False
        self.busy_wait = BusyWait(address)
        self.pending_closes: deque[bytes] = deque()
        """Sessions to close at the next chance. The garbage collector adds to it, so it takes no lock."""

        self._lock = threading.RLock()
        self._last_id = self._last_answered = 0
        self._replies: dict[int, Reply | None] = {}
        self._message_limit = 0  # Known once the server has answered `hello`.
        self._in_mid_message = False
        self._unresponsive = False

        self._context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
        self._socket = self._context.socket(zmq.DEALER)
        self._socket.rcvtimeo = _POLL_MS
        self._socket.ipv6 = "[" in address
        if keys:
            keys.apply_to(self._socket)
        self._socket.monitor("inproc://monitor", _DISCONNECT_EVENTS)
        self._monitor = self._context.socket(zmq.PAIR)
        self._monitor.rcvhwm = 0  # A full monitor would block the socket that it watches.
        self._monitor.connect("inproc://monitor")

    @property
    def may_be_local(self) -> bool:
        return self.address.startswith(("ipc://", "tcp://127.", "tcp://localhost:", "tcp://[::1]:"))

    def open(self, timeout: float) -> None:
        try:
            self._socket.connect(self.address)
            self._message_limit = self.request(b'"op":"hello"', None, timeout).header["limits"][
                "messageBytes"
            ]
        except BaseException as error:
            self.close("The connection could not be opened.")
            if isinstance(error, zmq.ZMQError):
                raise InputError(
                    f"Cannot connect to {self.address!r}. An address is tcp://HOST:PORT or ipc://PATH."
                ) from None
            raise

    def request(self, fields: bytes, payload: bytes | None, timeout: float) -> Reply:
        return self.receive(self.send(fields, payload, timeout), timeout)

    def request_slow(self, fields: bytes, timeout: float) -> Reply:
        """For a request that makes a session or asks an agent. Other threads use the connection meanwhile.

        If it times out or is interrupted, the server is told to undo it, since nobody else could.
        """
        request_id = self.send(fields, None, timeout)
        try:
            return self.receive(request_id, timeout, is_slow=True)
        except InputError:
            raise
        except BaseException:
            with self._lock, suppress(PacmanGymError):
                self._last_id += 1
                self._write(_ENVELOPE % (self._last_id, b'"op":"cancel","request":%d' % request_id), None)
            raise

    def send(self, fields: bytes, payload: bytes | None, timeout: float) -> int:
        """Sends the inside of a JSON object, and returns the id to `receive` or `abandon`."""
        if self.failure:
            raise ServerError(self.failure)
        with self._lock:
            request_id = self._last_id = self._last_id + 1
            header = _ENVELOPE % (request_id, fields)
            size = len(header) + (len(payload) if payload else 0)
            if size > self._message_limit > 0:
                raise InputError(
                    f"This request has {size} bytes, and the server takes {self._message_limit}. "
                    'Send less, or start "pacman-gym serve" with a higher --max-message.'
                )
            self._replies[request_id] = None
            self._write(header, payload)
        if request_id - self._last_answered > _MAX_UNANSWERED:
            self._await(request_id, timeout)
        return request_id

    def receive(self, request_id: int, timeout: float, is_slow: bool = False) -> Reply:
        try:
            reply = self._await(request_id, timeout, is_slow)
        finally:
            self._replies.pop(request_id, None)
        if "error" in reply.header:
            raise self._to_exception(**reply.header["error"])
        return reply

    def abandon(self, request_id: int) -> None:
        """The reply will be dropped when it comes."""
        self._replies.pop(request_id, None)

    def flush_closes(self) -> None:
        """Never raises, and waits only briefly: the server frees sessions anyway when the connection ends."""
        with self._lock, suppress(PacmanGymError, IndexError):
            # A `__del__` or a signal handler can bring us here from the middle of another message.
            while not (self._unresponsive or self._in_mid_message):
                self.request(self.pending_closes.popleft() + b'"op":"close"', None, _CLOSE_SECONDS)

    def is_usable(self) -> bool:
        with self._lock:
            if not self.failure and (reason := self._diagnose()):
                self.close(reason)
        return not self.failure

    def close(self, reason: str) -> None:
        with self._lock:
            if self.failure:
                return
            self.failure = reason
            self._socket.disable_monitor()
            self._context.destroy(linger=0)
            if self.server:
                self.server.stop()

    def disown(self) -> None:
        """In a forked child, where the parent's socket must not be touched."""
        self._lock = threading.RLock()
        self.inherited = True
        self.failure = "This env's games stayed in the parent process when it forked."
        if self.server:
            self.server.disown()

    def _write(self, header: bytes, payload: bytes | None) -> None:
        if self.failure:
            raise ServerError(self.failure)
        try:
            if self._in_mid_message:
                self._resynchronise()
            if payload is None:
                self._socket.send(header, _LAST)
                return
            self._in_mid_message = True
            self._socket.send(header, _MORE)
            self._socket.send(payload, _LAST)
            self._in_mid_message = False
        except zmq.Again:
            self.close(self._diagnose() or f"The server at {self.address} takes no more requests.")
            raise ServerError(self.failure) from None

    def _await(self, request_id: int, timeout: float, is_slow: bool = False) -> Reply:
        started = time.monotonic()
        while (reply := self._replies[request_id]) is None:
            with self._lock:
                if self._replies[request_id] or (not self.failure and self._read(started, is_slow)):
                    continue
                if not self.is_usable():
                    raise ServerError(self.failure)
                if time.monotonic() > started + timeout:
                    self._unresponsive = True
                    raise ServerError(self._timeout_message(timeout))
                signal: Any = self._socket.get(zmq.FD)  # pyzmq's types leave out that it can be polled.
            if is_slow:
                zmq.zmq_poll([(signal, zmq.POLLIN)], _SLOW_POLL_MS)
        return reply

    def _read(self, asked_at: float, at_once: bool) -> bool:
        """Files the next reply under its id, if one comes soon."""
        if self._in_mid_message:
            self._resynchronise()
        self.busy_wait.until(self._is_readable, asked_at)
        self._in_mid_message = True
        try:
            first = self._socket.recv(_DONT_WAIT if at_once else 0, False)
        except zmq.Again:
            self._in_mid_message = False
            return False
        frame: Any = first  # pyzmq's types do not say that a frame is a buffer.
        frames = []
        while frame.more:
            frame = self._socket.recv(0, False)
            frames.append(memoryview(frame))
        self._in_mid_message = self._unresponsive = False
        try:
            header = _decode(first.bytes.decode())[0]
            self._last_answered = header["id"] or self._last_answered
            if header["id"] in self._replies:
                self._replies[header["id"]] = Reply(header, frames)
        except (ValueError, LookupError, TypeError):
            self.close(f"What answers at {self.address} is not a pacman-gym server.")
        return True

    def _is_readable(self) -> Any:
        events: Any = self._socket.get(_EVENTS)
        return events & _READABLE

    def _resynchronise(self) -> None:
        """After Ctrl-C between frames: skips the rest of a reply, and spoils a half-sent request."""
        while self._socket.get(zmq.RCVMORE):
            self._socket.recv()
        self._socket.send_multipart([b"", b""], _LAST)
        self._in_mid_message = False

    def _diagnose(self) -> str | None:
        if self.server and (report := self.server.exit_report()):
            return report
        if not self._monitor.poll(0):
            return None
        if self.server:
            return f"The connection to the server broke.{self.server.log()}"
        if self._message_limit:
            return f"The connection to {self.address} broke: the server stopped, or the network failed."
        event = recv_monitor_message(self._monitor)
        if (event["event"], event["value"]) == (zmq.EVENT_HANDSHAKE_FAILED_AUTH, _TOO_MANY_CONNECTIONS):
            return (
                f"The server at {self.address} has as many clients as it allows. "
                'Close some, or start "pacman-gym serve" with a higher --max-connections.'
            )
        return (
            f"The server at {self.address} refused the connection. If it has keys, pass its .pub file as "
            "server_key and your .key file as client_key, and have it --allow your .pub file."
        )

    def _timeout_message(self, timeout: float) -> str:
        if self._message_limit or self.server:
            log = self.server.log() if self.server else ""
            advice = f"It may be paused or overloaded; `timeout` sets the wait.{log}"
        else:
            advice = 'Check that "pacman-gym serve" is running there.'
        return f"The server at {self.address} did not answer within {timeout:g} s. {advice}"

    def _to_exception(self, code: str, message: str) -> PacmanGymError:
        if code == "session":
            self.close(f"The server at {self.address} no longer has this env. {message}")
            return ServerError(self.failure)
        return InputError(message) if code in ("input", "limit") else ServerError(message)

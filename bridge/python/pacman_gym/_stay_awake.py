"""Looks out for a quick reply in place of sleeping, since waking a core would double a round trip."""

from __future__ import annotations

import os
import time
from typing import Any

import zmq

_AWAKE_SECONDS = 0.002
# On a busy machine, giving way costs a whole time slice. So when that happens in two waits close together,
# we sleep for a while instead. A quiet machine loses one now and then too.
_SLICE_SECONDS = 0.001
_CLOSE_WAITS = 8
_REST_PER_SECOND_LOST = 50
# As plain ints, since arithmetic on pyzmq's enums is slow.
_EVENTS, _READABLE = int(zmq.EVENTS), int(zmq.POLLIN)


class StayAwake:
    def __init__(self, socket: zmq.Socket[bytes], address: str) -> None:
        self._get: Any = socket.get
        is_near = address.startswith("ipc://") and hasattr(os, "sched_yield")
        self._rest_until = 0.0 if is_near else float("inf")
        self._waits_since_loss = _CLOSE_WAITS

    def until_readable(self, asked_at: float) -> None:
        """Gives up soon after `asked_at`. It gives way to other threads, ZeroMQ's own among them."""
        now = time.monotonic()
        if now < self._rest_until:
            return
        self._waits_since_loss += 1
        while now < asked_at + _AWAKE_SECONDS and not self._get(_EVENTS) & _READABLE:
            os.sched_yield()
            before, now = now, time.monotonic()
            if now - before > _SLICE_SECONDS:
                if self._waits_since_loss <= _CLOSE_WAITS:
                    self._rest_until = now + min(_REST_PER_SECOND_LOST * (now - before), 1)
                self._waits_since_loss = 0
                return

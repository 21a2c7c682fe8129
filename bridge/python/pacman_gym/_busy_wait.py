"""Polls for a quick reply in place of sleeping, since waking a core would double a round trip."""

from __future__ import annotations

import os
import time
from typing import Any

import zmq

_SPIN_SECONDS = 0.002
# On a busy machine, yielding costs a whole time slice. So when that happens in two waits close together,
# we sleep for a while instead. A quiet machine loses one now and then too.
_TIME_SLICE_SECONDS = 0.001
_PREEMPTION_WINDOW = 8
_BACKOFF_PER_SECOND_LOST = 50
# As plain ints, since arithmetic on pyzmq's enums is slow.
_EVENTS, _READABLE = int(zmq.EVENTS), int(zmq.POLLIN)


class BusyWait:
    def __init__(self, socket: zmq.Socket[bytes], address: str) -> None:
        self._get: Any = socket.get
        is_local = address.startswith("ipc://") and hasattr(os, "sched_yield")
        self._back_off_until = 0.0 if is_local else float("inf")
        self._waits_since_preemption = _PREEMPTION_WINDOW

    def until_readable(self, asked_at: float) -> None:
        """Gives up soon after `asked_at`. It yields to other threads, ZeroMQ's own among them."""
        now = time.monotonic()
        if now < self._back_off_until:
            return
        self._waits_since_preemption += 1
        while now < asked_at + _SPIN_SECONDS and not self._get(_EVENTS) & _READABLE:
            os.sched_yield()
            before, now = now, time.monotonic()
            if now - before > _TIME_SLICE_SECONDS:
                if self._waits_since_preemption <= _PREEMPTION_WINDOW:
                    self._back_off_until = now + min(_BACKOFF_PER_SECOND_LOST * (now - before), 1)
                self._waits_since_preemption = 0
                return

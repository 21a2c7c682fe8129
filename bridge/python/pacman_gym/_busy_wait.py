"""Polls for a quick reply in place of sleeping, since waking a core would double a round trip."""

from __future__ import annotations

import os
import time
from collections.abc import Callable

_SPIN_SECONDS = 0.002
# On a busy machine, yielding costs a whole time slice. So when that happens in waits close together, we sleep
# for a while instead: a multiple of the time lost, which doubles for as long as the machine stays busy.
_TIME_SLICE_SECONDS = 0.001
_PREEMPTION_WINDOW = 8
_MAX_BACKOFF_FACTOR = 64


class BusyWait:
    def __init__(self, address: str) -> None:
        is_local = address.startswith("ipc://") and hasattr(os, "sched_yield")
        self._back_off_until = 0.0 if is_local else float("inf")
        self._backoff_factor = 0
        self._waits_since_preemption = _PREEMPTION_WINDOW

    def until(self, is_ready: Callable[[], object], asked_at: float) -> None:
        """Gives up soon after `asked_at`. It yields to other threads, ZeroMQ's own among them."""
        now = time.monotonic()
        if now < self._back_off_until:
            return
        self._waits_since_preemption += 1
        while now < asked_at + _SPIN_SECONDS and not is_ready():
            os.sched_yield()
            before, now = now, time.monotonic()
            if now - before > _TIME_SLICE_SECONDS:
                is_busy = self._waits_since_preemption <= _PREEMPTION_WINDOW
                doubled = min(2 * self._backoff_factor or 2, _MAX_BACKOFF_FACTOR)
                self._backoff_factor = doubled if is_busy else 0
                self._back_off_until = now + min(self._backoff_factor * (now - before), 1)
                self._waits_since_preemption = 0
                return

"""Spaces from their descriptions, arrays from frames, and actions into bytes."""

from __future__ import annotations

import mmap
import operator
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import DTypeLike, NDArray

from pacman_gym.errors import InputError

Array = NDArray[Any]

# Smaller frames can lie inside ZeroMQ's read buffer, all of which a view would keep alive.
_OWN_ALLOCATION_BYTES = 16384


def to_space(description: dict[str, Any]) -> spaces.Space[Any]:
    if description["type"] == "discrete":
        return spaces.Discrete(description["n"])
    dtype = np.dtype(description["dtype"]).type
    return spaces.Box(description["low"], description["high"], tuple(description["shape"]), dtype)


def to_array(frame: memoryview, dtype: DTypeLike) -> Array:
    """A flat, writable array, which is a view of a large frame or of one in shared memory."""
    array = np.frombuffer(frame, dtype)
    if isinstance(frame.obj, mmap.mmap):
        return array
    if array.nbytes >= _OWN_ALLOCATION_BYTES and array.flags.aligned and array.flags.writeable:
        return array
    return array.copy()


def join(arrays: list[Array]) -> Array:
    """End to end, with no copy of a lone one."""
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


class ObservationReader:
    def __init__(self, description: dict[str, Any]) -> None:
        self._discrete = description["type"] == "discrete"
        self._dtype = np.dtype(description.get("dtype", "int32"))
        self._shape = tuple(description.get("shape", ()))

    def one(self, frame: memoryview) -> Any:
        if self._discrete:
            return np.int64(np.frombuffer(frame, self._dtype)[0])
        return np.ndarray(self._shape, self._dtype, frame).copy()

    def batch(self, frame: memoryview) -> Array:
        rows = to_array(frame, self._dtype).reshape(-1, *self._shape)
        return rows.astype(np.int64) if self._discrete else rows


def check_action(action: Any, choices: int) -> int:
    try:
        number = operator.index(action)
    except TypeError:
        number = -1
    if 0 <= number < choices:
        return number
    raise InputError(f"Bad action {action!r}. An action is an integer from 0 to {choices - 1}.")


def pack_actions(actions: Any, count: int, choices: int) -> bytes:
    """One byte a game. The range is checked here, since 256 would arrive as 0."""
    try:
        array = np.asarray(actions)
    except (TypeError, ValueError) as error:
        raise InputError(f"Actions must be an array of {count} integers: {error}") from None
    if array.shape != (count,):
        raise InputError(f"Expected {count} actions, one for each game, but got shape {array.shape}.")
    if array.dtype.kind not in "iu":
        raise InputError(
            f"Actions must be integers from 0 to {choices - 1}, but their type is {array.dtype}."
        )
    # As unsigned, a negative number is too large, so one pass checks both ends.
    if np.maximum.reduce(array.astype(np.uint64)) >= choices:
        game = int(np.argmax((array < 0) | (array >= choices)))
        raise InputError(
            f"Bad action {array[game]} for game {game}. An action is an integer from 0 to {choices - 1}."
        )
    return array.astype(np.uint8).tobytes()

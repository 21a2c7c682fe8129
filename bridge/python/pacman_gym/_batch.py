"""A batch of games as plain arrays, under both the Gymnasium and the Stable-Baselines3 vector env."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pacman_gym._arrays import Array, ObservationReader, pack_actions, to_array, to_space
from pacman_gym._connection import Reply
from pacman_gym._pool import Link
from pacman_gym._render import Renderer
from pacman_gym._session import Session
from pacman_gym._translate import Seed, snake, wire_options, wire_reset_options, wire_seed
from pacman_gym.errors import InputError

Columns = dict[str, Array]


class BatchStep(NamedTuple):
    observations: Array
    rewards: Array
    terminated: Array
    truncated: Array
    infos: Columns
    finals: tuple[Array, Columns] | None
    """With same-step autoreset: the last observations and infos of just the games that ended."""


class Batch:
    def __init__(
        self, env_id: str, count: int, render_mode: str | None, tile_size: int | None, options: dict[str, Any]
    ) -> None:
        if not isinstance(count, int | np.integer) or count < 1:
            raise InputError(f"num_envs is a positive integer, not {count!r}.")
        self.count = int(count)
        self._renderer = Renderer(render_mode, tile_size)
        self._shows_itself = render_mode == "human"
        link = Link.take_from(options)
        threads = options.pop("threads", None)
        self.session = Session(
            link, "makeVec", env=env_id, count=self.count, threads=threads, options=wire_options(options)
        )
        description = self.session.description
        self.observation_space = to_space(description["observationSpace"])
        self.action_space = to_space(description["actionSpace"])
        self.observation_names: tuple[str, ...] = tuple(description["observationSpace"].get("names", ()))
        self.max_steps: int = description["maxSteps"]
        self._action_count: int = description["actionSpace"]["n"]
        self._reader = ObservationReader(description["observationSpace"])
        self.info_keys = [snake(key) for key in description["infoKeys"]]
        self._boolean_keys = [snake(key) for key in description["booleanInfoKeys"]]
        self._masks: bytes | None = None

    def reset(
        self,
        seed: Seed | Sequence[Seed | None] | None,
        options: dict[str, Any] | None,
        mask: Array | None = None,
    ) -> BatchStep:
        if isinstance(seed, Sequence | np.ndarray) and not isinstance(seed, str):
            seeds = [wire_seed(entry) for entry in seed]
        else:
            seeds = wire_seed(seed)
        whole = mask is None or bool(mask.all())
        payload = None if mask is None or whole else mask.tobytes()
        return self._read(
            self.session.start("reset", payload, whole=whole, seed=seeds, **wire_reset_options(options))
        )

    def send(self, actions: Any) -> None:
        self.session.send_step(b'"op":"step"', pack_actions(actions, self.count, self._action_count))

    def recv(self) -> BatchStep:
        return self._read(self.session.receive_step())

    def restore(self, snapshot: bytes, index: int | None, seed: Seed | None) -> BatchStep:
        return self._read(
            self.session.restore(snapshot, whole=index is None, index=index, seed=wire_seed(seed))
        )

    def action_masks(self) -> Array:
        if self._masks is None:
            raise InputError("There are no games yet. Call reset() first.")
        return np.frombuffer(self._masks, np.int8).reshape(self.count, -1).copy()

    def render(self, index: int) -> Array | str | None:
        """A terminal has room for one game, so `human` shows only the first."""
        if self._shows_itself and index > 0:
            return None
        return self._renderer.render(self.session, index)

    def _read(self, reply: Reply) -> BatchStep:
        observations, rewards, terminated, truncated, masks, infos, *finals = reply.frames
        self._masks = bytes(masks)
        if self._shows_itself:
            self.render(0)
        return BatchStep(
            self._reader.batch(observations),
            to_array(rewards, np.float64),
            to_array(terminated, np.bool_),
            to_array(truncated, np.bool_),
            self._columns(infos),
            (self._reader.batch(finals[0]), self._columns(finals[1])) if finals else None,
        )

    def _columns(self, frame: memoryview) -> Columns:
        """In the types that Gymnasium's own vector envs give to Python ints and bools."""
        table = np.frombuffer(frame, np.int32).reshape(len(self.info_keys), -1).astype(int)
        columns = dict(zip(self.info_keys, table, strict=True))
        for key in self._boolean_keys:
            columns[key] = columns[key].astype(np.bool_)
        return columns

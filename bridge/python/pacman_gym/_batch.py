"""A batch of games as plain arrays, under every kind of vector env: for Pac-Man alone, or for a team."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from pacman_gym._arrays import Array, ObservationReader, to_space
from pacman_gym._connection import Reply
from pacman_gym._pool import Link
from pacman_gym._render import Renderer
from pacman_gym._session import Session
from pacman_gym._translate import (
    Seed,
    is_list,
    snake,
    take_step_limit,
    wire_options,
    wire_reset_options,
    wire_seed,
)
from pacman_gym.errors import InputError

Columns = dict[str, Array]
Seeds = Seed | Sequence[Seed | None] | None

# Less than this is as quick in a message, and each file in shared memory costs both sides a descriptor.
_SMALLEST_SHARED_BYTES = 16384


class BatchStep(NamedTuple):
    """Each list has an array for each agent."""

    observations: list[Array]
    rewards: list[Array]
    terminated: Array
    truncated: Array
    infos: Columns
    finals: tuple[list[Array], Columns] | None
    """With same-step autoreset: the last observations and infos of just the games that ended."""


class _Outcome(NamedTuple):
    """A step's small arrays, which come before its observations."""

    rewards: list[Array]
    terminated: Array
    truncated: Array
    masks: list[bytes]
    infos: Columns


class Batch:
    def __init__(
        self,
        make_op: Literal["makeVec", "makeParallelVec"],
        env_id: str,
        count: int,
        options: dict[str, Any],
    ) -> None:
        if not isinstance(count, int | np.integer) or count < 1:
            raise InputError(f"num_envs is a positive integer, not {count!r}.")
        self.count = int(count)
        self.renderer = Renderer(options.pop("render_mode", None), options.pop("tile_size", None))
        self._copies = options.pop("copy", None)
        if not isinstance(self._copies, bool | np.bool_ | None):
            raise InputError(f"copy is True or False, not {self._copies!r}.")
        self._copies = self._copies is None or bool(self._copies)
        self.session = Session(
            Link.take_from(options),
            make_op,
            shares_from=_SMALLEST_SHARED_BYTES if self._copies else 0,
            env=env_id,
            count=self.count,
            threads=options.pop("threads", None),
            benchmarkRun=options.pop("benchmark_run", None),
            maxEpisodeSteps=take_step_limit(options),
            options=wire_options(options),
        )
        description = self.session.description
        self.agents: list[str] = description.get("agents", ["pacman"])
        spaces = description.get("observationSpaces") or [description["observationSpace"]]
        self.observation_spaces = [to_space(space) for space in spaces]
        self.observation_names: list[tuple[str, ...]] = [tuple(space.get("names", ())) for space in spaces]
        self.action_space = to_space(description["actionSpace"])
        self.action_count: int = description["actionSpace"]["n"]
        self.max_steps: int = description["maxSteps"]
        self.info_keys = [snake(key) for key in description["infoKeys"]]
        self._boolean_keys = [snake(key) for key in description["booleanInfoKeys"]]
        self._readers = [ObservationReader(space) for space in spaces]
        self._masks: list[bytes] | None = None
        self.latest_observations: list[Array] = []

    def reset(self, seed: Seeds, options: Mapping[str, Any] | None, mask: Array | None = None) -> BatchStep:
        given: Any = seed
        seeds = [wire_seed(entry) for entry in given] if is_list(given) else wire_seed(given)
        whole = mask is None or bool(mask.all())
        payload = None if mask is None or whole else mask.tobytes()
        return self._read(
            self.session.start("reset", payload, whole=whole, seed=seeds, **wire_reset_options(options))
        )

    def send(self, actions: bytes) -> None:
        """Takes each agent's `pack_actions`, end to end."""
        self.session.send_step(b'"op":"step"', actions)

    def recv(self) -> BatchStep:
        early: list[_Outcome] = []
        reply = self.session.receive_step(lambda frames: early.append(self._outcome(frames)))
        return self._read(reply, *early)

    def restore(self, snapshot: bytes, index: int | None, seed: Seed | None) -> BatchStep:
        return self._read(
            self.session.restore(snapshot, whole=index is None, index=index, seed=wire_seed(seed))
        )

    def set_next_episodes(self, games: Any, variant_ids: Any, maze_ids: Any) -> None:
        self.session.ask("setNextEpisodes", games=games, variantIds=variant_ids, mazeIds=maze_ids)

    def expert_actions(self, name: str) -> dict[str, Array]:
        return self.session.expert_actions(name)

    def action_masks(self) -> list[Array]:
        if self._masks is None:
            raise InputError("There are no games yet. Call reset() first.")
        return [np.frombuffer(masks, np.int8).reshape(self.count, -1).copy() for masks in self._masks]

    def render(self, index: int) -> Array | str | None:
        """A terminal has room for one game, so `human` shows only the first."""
        if self.renderer.mode == "human" and index > 0:
            return None
        return self.renderer.render(self.session, index)

    def _read(self, reply: Reply, outcome: _Outcome | None = None) -> BatchStep:
        """The frames are in the order that docs/protocol.md gives, wherever they have come."""
        shared = self.session.shared
        frames = shared.frames + reply.frames if shared else reply.frames
        rewards, terminated, truncated, self._masks, infos = outcome or self._outcome(frames)
        if self.renderer.mode == "human":
            self.render(0)
        observations = self._observations(frames)
        if shared and self._copies:
            observations = [each.copy() for each in observations]
        self.latest_observations = observations
        last = frames[3 * len(self.agents) + 3 :]
        finals = (self._observations(last), self._columns(last[-1])) if last else None
        return BatchStep(observations, rewards, terminated, truncated, infos, finals)

    def _outcome(self, frames: list[memoryview]) -> _Outcome:
        agents = len(self.agents)
        terminated, truncated, *masks, infos = frames[2 * agents : 3 * agents + 3]
        return _Outcome(
            [np.frombuffer(frame, np.float64).copy() for frame in frames[agents : 2 * agents]],
            np.frombuffer(terminated, np.bool_).copy(),
            np.frombuffer(truncated, np.bool_).copy(),
            [bytes(each) for each in masks],
            self._columns(infos),
        )

    def _observations(self, frames: list[memoryview]) -> list[Array]:
        return [reader.batch(frame) for reader, frame in zip(self._readers, frames, strict=False)]

    def _columns(self, frame: memoryview) -> Columns:
        """In the types that Gymnasium's own vector envs give to Python ints and bools."""
        table = np.frombuffer(frame, np.int32).reshape(len(self.info_keys), -1).astype(int)
        columns = dict(zip(self.info_keys, table, strict=True))
        for key in self._boolean_keys:
            columns[key] = columns[key].astype(np.bool_)
        return columns

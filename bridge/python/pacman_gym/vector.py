"""A batch of games as a Gymnasium `VectorEnv`, with one message a step. It needs Gymnasium 1.1 or later."""

from __future__ import annotations

from typing import Any

from gymnasium.vector import VectorEnv
from gymnasium.vector.utils import batch_space

from pacman_gym._arrays import Array, pack_actions
from pacman_gym._attributes import GameAttributes
from pacman_gym._batch import Seeds
from pacman_gym._conventions import fixed_names
from pacman_gym._many_games import AutoresetMode, Infos, ManyGames
from pacman_gym._render import render_metadata
from pacman_gym._translate import Seed
from pacman_gym.errors import InputError

__all__ = ["PacManVectorEnv"]

Step = tuple[Array, Array, Array, Array, Infos]


class PacManVectorEnv(ManyGames, VectorEnv[Any, Any, Array]):
    """What `gym.make_vec("PacMan-Classic-v0", num_envs, **options)` returns.

    It plays the same games as a `SyncVectorEnv` over single envs. `options` are those of the single env, and:

    - `copy`: with False, each call overwrites the observations that the last one returned, which is faster.
    - `threads`: spreads the batch over that many of the server's threads.
    """

    metadata = {**render_metadata(), "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        env_id: str,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        batch = self._make("makeVec", env_id, num_envs, autoreset_mode, options)
        self.single_observation_space = batch.observation_spaces[0]
        self.single_action_space = batch.action_space
        self.observation_space = batch_space(self.single_observation_space, batch.count)
        self.action_space = batch_space(batch.action_space, batch.count)
        self.observation_names = batch.observation_names[0]
        self._attributes = GameAttributes(batch)
        self._fixed_names = fixed_names(batch.session.description)

    def reset(self, *, seed: Seeds = None, options: dict[str, Any] | None = None) -> tuple[Array, Infos]:
        """An integer seed gives game i `seed + i`. `options` are the single env's, and `reset_mask`."""
        step, mask = self._reset(seed, options)
        return step.observations[0], self._start_infos(step, mask)

    def step(self, actions: Any) -> Step:
        self.send(actions)
        return self.recv()

    def send(self, actions: Any) -> None:
        """The first half of `step`. The server plays while the caller works on, until it calls `recv`."""
        self._batch.send(pack_actions(actions, self.num_envs, self._batch.action_count))

    def recv(self) -> Step:
        """The second half of `step`."""
        masks = self._full_masks()  # Made while the server plays.
        step = self._batch.recv()
        infos = {**step.infos, **masks, **self._final_infos(step, 0)}
        return step.observations[0], step.rewards[0], step.terminated, step.truncated, infos

    def action_masks(self) -> Array:
        """Shape (num_envs, 5), int8: 1 for no-op and each open direction. It costs no message."""
        return self._attributes.action_masks()

    def expert_actions(self, name: str) -> Array:
        """What a built-in or shipped agent would do now in each game. One that has ended gets the no-op."""
        return self._attributes.expert_actions(name)

    def restore(
        self, snapshot: bytes, *, index: int | None = None, seed: Seed | None = None
    ) -> tuple[Array, Infos]:
        """Returns the observations and infos of the whole batch."""
        step = self._restore(snapshot, index, seed)
        return step.observations[0], self._start_infos(step)

    def state(self, index: int) -> dict[str, Any]:
        """One game as a `PacManState` dict."""
        return self._batch.session.state(index)

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """As in `SyncVectorEnv`: the result of a single env's method, or its attribute, for each game."""
        return tuple(self._attributes.call(name, range(self.num_envs), *args, **kwargs))

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Keeps a value for `get_attr`, or a list of one for each game. The games' options are refused."""
        if not isinstance(values, list | tuple):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise InputError(f"set_attr() got {len(values)} values for {self.num_envs} games.")
        self._attributes.set(name, enumerate(values))

    def close_extras(self, **kwargs: Any) -> None:
        # Gymnasium 1.1 also closes, from `__del__`, an env whose constructor failed.
        if hasattr(self, "_batch"):
            self._batch.session.close()

"""A batch of games as a Gymnasium `VectorEnv`, with one message a step. It needs Gymnasium 1.1 or later."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np

from pacman_gym._arrays import Array
from pacman_gym._batch import Batch, Columns
from pacman_gym._render import render_metadata
from pacman_gym._translate import Seed
from pacman_gym.errors import InputError

if not hasattr(gym.vector, "AutoresetMode"):
    raise ImportError(
        f"pacman_gym's vector env needs Gymnasium 1.1 or later, and this is {gym.__version__}. "
        'Upgrade it, or pass vectorization_mode="sync".'
    )

from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

__all__ = ["PacManVectorEnv"]

Step = tuple[Array, Array, Array, Array, dict[str, Any]]

_WIRE_MODES = {
    AutoresetMode.NEXT_STEP: "next-step",
    AutoresetMode.SAME_STEP: "same-step",
    AutoresetMode.DISABLED: "disabled",
}


class PacManVectorEnv(VectorEnv[Any, Any, Array]):
    """What `gym.make_vec("PacMan-Classic-v0", num_envs, **options)` returns.

    It plays the same games as a `SyncVectorEnv` over single envs. `options` are those of the single env,
    and `threads`, which spreads the batch over that many of the server's threads.
    """

    metadata = {**render_metadata(), "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        env_id: str,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        tile_size: int | None = None,
        **options: Any,
    ) -> None:
        self.autoreset_mode = _parse_mode(autoreset_mode)
        options["autoreset_mode"] = _WIRE_MODES[self.autoreset_mode]
        self._batch = batch = Batch(env_id, num_envs, render_mode, tile_size, options)
        self.metadata = {**render_metadata(), "autoreset_mode": self.autoreset_mode}
        self.render_mode = render_mode
        self.num_envs = batch.count
        self.single_observation_space = batch.observation_space
        self.single_action_space = batch.action_space
        self.observation_space = batch_space(batch.observation_space, batch.count)
        self.action_space = batch_space(batch.action_space, batch.count)
        self.observation_names = batch.observation_names
        self.max_steps = batch.max_steps

    def reset(
        self, *, seed: Seed | Sequence[Seed | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """An integer seed gives game i `seed + i`. `options` are the single env's, and `reset_mask`."""
        mask = self._check_mask(options["reset_mask"]) if options and "reset_mask" in options else None
        step = self._batch.reset(seed, options, mask)
        if isinstance(seed, int):
            super().reset(seed=seed)
        if mask is None:
            return step.observations, step.infos | self._full_masks()
        return step.observations, _scatter_infos(
            {key: column[mask] for key, column in step.infos.items()}, mask
        )

    def step(self, actions: Any) -> Step:
        self._batch.send(actions)
        return self.recv()

    def send(self, actions: Any) -> None:
        """The first half of `step`. The server plays while the caller works on, until it calls `recv`."""
        self._batch.send(actions)

    def recv(self) -> Step:
        """The second half of `step`."""
        masks = self._full_masks()  # Made while the server plays.
        observations, rewards, terminated, truncated, columns, finals = self._batch.recv()
        infos: dict[str, Any] = columns | masks
        if finals:
            ended = terminated | truncated
            last_observations = np.full(self.num_envs, None, dtype=object)
            for game, observation in zip(np.flatnonzero(ended), finals[0], strict=True):
                last_observations[game] = observation
            infos.update(final_obs=last_observations, _final_obs=ended)
            infos.update(final_info=_scatter_infos(finals[1], ended), _final_info=ended.copy())
        return observations, rewards, terminated, truncated, infos

    def action_masks(self) -> Array:
        """Shape (num_envs, 5), int8: 1 for no-op and each open direction. It costs no message."""
        return self._batch.action_masks()

    def snapshot(self, index: int | None = None) -> bytes:
        """Of one game, which a single env can restore too, or of the whole batch."""
        return self._batch.session.snapshot(index=index)

    def restore(
        self, snapshot: bytes, *, index: int | None = None, seed: Seed | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Returns the observations and infos of the whole batch."""
        step = self._batch.restore(snapshot, index, seed)
        return step.observations, step.infos | self._full_masks()

    def state(self, index: int) -> dict[str, Any]:
        """One game as a `PacManState` dict."""
        return self._batch.session.state(index)

    def episode_seed(self, index: int) -> str:
        """A seed with which a single env plays this game's episode again."""
        return self._batch.session.episode_seed(index)

    def render(self) -> tuple[Any, ...]:
        return tuple(self._batch.render(index) for index in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        # Gymnasium 1.1 also closes, from `__del__`, an env whose constructor failed.
        if hasattr(self, "_batch"):
            self._batch.session.close()

    def _full_masks(self) -> Columns:
        """Gymnasium's `_key` masks, where every game has every info."""
        keys = self._batch.info_keys
        present = np.ones((len(keys), self.num_envs), np.bool_)
        return {f"_{key}": row for key, row in zip(keys, present, strict=True)}

    def _check_mask(self, mask: Any) -> Array:
        array = np.asarray(mask)
        if array.dtype != np.bool_ or array.shape != (self.num_envs,) or not array.any():
            raise InputError(
                f"reset_mask must be a bool array of shape ({self.num_envs},) with at least one True, "
                f"but it is {array.dtype} of shape {array.shape} with {np.count_nonzero(array)}."
            )
        return array


def _scatter_infos(columns: Columns, games: Array) -> dict[str, Any]:
    """Spreads values that only some games have over the batch, beside Gymnasium's `_key` masks."""
    infos = {}
    for key, values in columns.items():
        infos[key] = np.zeros(len(games), values.dtype)
        infos[key][games] = values
        infos[f"_{key}"] = games.copy()
    return infos


def _parse_mode(given: AutoresetMode | str) -> AutoresetMode:
    for mode, wire_name in _WIRE_MODES.items():
        if given in (mode, mode.value, wire_name, wire_name.replace("-", "_")):
            return mode
    choices = ", ".join(mode.value for mode in _WIRE_MODES)
    raise InputError(f"Unknown autoreset_mode {given!r}. Give an AutoresetMode, or one of: {choices}.")

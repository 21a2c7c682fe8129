"""What the vector env and the team batch have in common, which is all that is not by agent."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import gymnasium as gym
import numpy as np

from pacman_gym._arrays import Array
from pacman_gym._batch import Batch, BatchStep, Columns, Seeds
from pacman_gym._conventions import Conventions
from pacman_gym._render import render_metadata
from pacman_gym.errors import InputError

if not hasattr(gym.vector, "AutoresetMode"):
    raise ImportError(
        f"pacman_gym's vector envs need Gymnasium 1.1 or later, and this is {gym.__version__}. "
        'Upgrade it, or pass vectorization_mode="sync".'
    )

from gymnasium.vector import AutoresetMode as AutoresetMode

Infos = dict[str, Any]
Ids = Sequence[int | None] | Array | None

_WIRE_MODES = {
    AutoresetMode.NEXT_STEP: "next-step",
    AutoresetMode.SAME_STEP: "same-step",
    AutoresetMode.DISABLED: "disabled",
}


class ManyGames(Conventions):
    def _make(
        self,
        make_op: Literal["makeVec", "makeParallelVec"],
        env_id: str,
        num_envs: int,
        autoreset_mode: AutoresetMode | str,
        options: dict[str, Any],
    ) -> Batch:
        self.autoreset_mode = _parse_mode(autoreset_mode)
        options["autoreset_mode"] = _WIRE_MODES[self.autoreset_mode]
        self._batch = batch = Batch(make_op, env_id, num_envs, options)
        self._renderer = batch.renderer
        self.metadata = {**render_metadata(), "autoreset_mode": self.autoreset_mode}
        self.num_envs = batch.count
        self.max_steps = batch.max_steps
        self.closed = False
        return batch

    def set_next_episodes(
        self, games: Sequence[int] | Array | None = None, variant_ids: Ids = None, maze_ids: Ids = None
    ) -> None:
        """Chooses the variant or the maze of the next episode of these games, or of all of them.

        It holds once, for a reset or an autoreset. An id of None leaves that choice to chance.
        """
        self._batch.set_next_episodes(games, variant_ids, maze_ids)

    def snapshot(self, index: int | None = None) -> bytes:
        """Of one game, which a single env can restore too, or of the whole batch."""
        return self._batch.session.snapshot(index=index)

    def episode_seed(self, index: int) -> str:
        """A seed with which a single env plays this game's episode again."""
        return self._batch.session.episode_seed(index)

    def render(self) -> tuple[Any, ...]:
        return tuple(self._batch.render(index) for index in range(self.num_envs))

    def _reset(self, seed: Seeds, options: Mapping[str, Any] | None) -> tuple[BatchStep, Array | None]:
        """Also gives the `reset_mask`."""
        mask = None
        if isinstance(options, Mapping) and "reset_mask" in options:
            options = dict(options)
            mask = self._check_mask(options.pop("reset_mask"))
        step = self._batch.reset(seed, options, mask)
        self._seed_np_random(seed)
        self.closed = False
        return step, mask

    def _restore(self, snapshot: bytes, index: int | None, seed: Any) -> BatchStep:
        step = self._batch.restore(snapshot, index, seed)
        self.closed = False
        return step

    def _start_infos(self, step: BatchStep, mask: Array | None = None) -> Infos:
        if mask is None:
            return step.infos | self._full_masks()
        return _scatter_infos({key: column[mask] for key, column in step.infos.items()}, mask)

    def _final_infos(self, step: BatchStep, agent: int) -> Infos:
        """Gymnasium's entries for the games that a same-step autoreset has just restarted."""
        if not step.finals:
            return {}
        observations, columns = step.finals
        ended = step.terminated | step.truncated
        last = np.full(self.num_envs, None, dtype=object)
        for game, observation in zip(np.flatnonzero(ended), observations[agent], strict=True):
            last[game] = observation
        return {
            "final_obs": last,
            "_final_obs": ended,
            "final_info": _scatter_infos(columns, ended),
            "_final_info": ended.copy(),
        }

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


def _scatter_infos(columns: Columns, games: Array) -> Infos:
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

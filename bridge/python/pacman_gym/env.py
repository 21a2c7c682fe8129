"""One game as a Gymnasium `Env`. It works on Gymnasium 0.29.1 too."""

from __future__ import annotations

from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from pacman_gym._arrays import ObservationReader, check_action, to_space
from pacman_gym._connection import Reply
from pacman_gym._game import OneGame
from pacman_gym._render import render_metadata
from pacman_gym._translate import Seed, wire_reset_options, wire_seed
from pacman_gym.errors import InputError

__all__ = ["PacManEnv"]


class PacManEnv(OneGame, gym.Env[Any, Any]):
    """What `gym.make("PacMan-Classic-v0", **options)` wraps.

    `options` are the game's options in snake_case, and `address`, `server_key`, `client_key` and `timeout`.
    """

    metadata = render_metadata()

    def __init__(
        self, env_id: str, render_mode: str | None = None, tile_size: int | None = None, **options: Any
    ) -> None:
        description = self._make("make", env_id, render_mode, tile_size, options)
        self.observation_space = to_space(description["observationSpace"])
        self.action_space = to_space(description["actionSpace"])
        self.observation_names: tuple[str, ...] = tuple(description["observationSpace"].get("names", ()))
        """A name for each plane, or for the leading entries of a flat observation."""
        self._reader = ObservationReader(description["observationSpace"])
        self._mask: list[int] | None = None

    def reset(
        self, *, seed: Seed | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """`options` may hold a `state` to start from, a `maze_id` or a `variant_id`."""
        reply = self._session.start("reset", seed=wire_seed(seed), **wire_reset_options(options))
        self._seed_np_random(seed)
        return self._observe(reply)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self._session.send_step(b'"op":"step","action":%d' % check_action(action, self._action_count))
        reply = self._session.receive_step()
        observation, info = self._observe(reply)
        header = reply.header
        return observation, float(header["reward"]), header["terminated"], header["truncated"], info

    def restore(self, snapshot: bytes, *, seed: Seed | None = None) -> tuple[Any, dict[str, Any]]:
        """Goes back to a snapshot. With a seed, the game's chance differs from there on."""
        return self._observe(self._session.restore(snapshot, seed=wire_seed(seed)))

    def action_masks(self) -> NDArray[np.int8]:
        """1 for no-op and each open direction. `action_space.sample` and MaskablePPO both take it."""
        if self._mask is None:
            raise InputError("There is no game yet. Call reset() first.")
        return np.array(self._mask, np.int8)

    def expert_actions(self, name: str) -> int:
        """What a built-in or shipped agent would do now. The game stays as it is."""
        return int(self._session.expert_actions(name)["pacman"][0])

    def state(self) -> dict[str, Any]:
        """The game as a `PacManState` dict, which `reset(options={"state": ...})` takes back."""
        return self._session.state()

    def get_keys_to_action(self) -> dict[tuple[str, ...], int]:
        """For `gymnasium.utils.play`."""
        return {("w",): 1, ("d",): 2, ("a",): 3, ("s",): 4}

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        """An option is refused here, or the outermost wrapper would take it and the game would not."""
        if not (force or hasattr(self, name) or name in self._fixed_names):
            return False
        setattr(self, name, value)
        return True

    def _observe(self, reply: Reply) -> tuple[Any, dict[str, Any]]:
        header, frames = reply
        self._mask = header["actionMask"]
        if self.render_mode == "human":
            self.render()
        return self._reader.one(frames[0]), dict(zip(self._info_keys, header["info"], strict=True))

"""Stable-Baselines3: a batch of games as its `VecEnv`, and a CNN for the `grid` and `local` observations."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, Literal

import gymnasium as gym
import numpy as np

from pacman_gym._arrays import Array
from pacman_gym._batch import Batch, Columns
from pacman_gym._render import render_metadata
from pacman_gym.errors import InputError

try:
    import torch
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
    from stable_baselines3.common.vec_env import VecEnv, VecMonitor
    from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn
except ModuleNotFoundError as error:
    raise ImportError(
        'pacman_gym.sb3 needs Stable-Baselines3. Run "pip install stable-baselines3".'
    ) from error

__all__ = ["PacManVecEnv", "PlanesExtractor", "make_vec_env"]


def make_vec_env(env_id: str, n_envs: int = 1, seed: int | None = None, **options: Any) -> VecEnv:
    """A `PacManVecEnv` in a `VecMonitor`, so that SB3 logs returns and the clear rate (`success_rate`)."""
    env = PacManVecEnv(env_id, n_envs, **options)
    if seed is not None:
        env.seed(seed)
    return VecMonitor(env)


class PacManVecEnv(VecEnv):
    """Takes the options of `gym.make_vec`. MaskablePPO finds its masks without a further message."""

    def __init__(
        self,
        env_id: str,
        n_envs: int = 1,
        render_mode: str | None = None,
        tile_size: int | None = None,
        **options: Any,
    ) -> None:
        if "autoreset_mode" in options:
            raise InputError("Stable-Baselines3 always resets in the same step. Leave out autoreset_mode.")
        if "env_kwargs" in options:
            raise InputError('Give options as keywords, such as observation="grid", and not in env_kwargs.')
        options["autoreset_mode"] = "same-step"
        self._batch = batch = Batch(env_id, n_envs, render_mode, tile_size, options)
        shared = {
            "render_mode": render_mode,
            "metadata": render_metadata(),
            "observation_space": batch.observation_space,
            "action_space": batch.action_space,
            "observation_names": batch.observation_names,
            "max_steps": batch.max_steps,
        }
        self._attributes = [dict(shared) for _ in range(batch.count)]
        super().__init__(batch.count, batch.observation_space, batch.action_space)
        self.metadata = render_metadata()

    def reset(self) -> Array:
        options = self._options
        step = self._batch.reset(self._seeds, options[0])
        # One request carries one set of options, so a game with its own gets its own.
        for game in range(1, self.num_envs):
            if options[game] != options[0]:
                step = self._batch.reset(self._seeds, options[game], np.arange(self.num_envs) == game)
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = _rows(step.infos)
        return step.observations

    def step_async(self, actions: Array) -> None:
        self._batch.send(actions)

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, columns, finals = self._batch.recv()
        dones = terminated | truncated
        timed_out = truncated & ~terminated
        infos = _rows(columns | {"TimeLimit.truncated": timed_out})
        if finals:
            last_infos = _rows(finals[1] | {"TimeLimit.truncated": timed_out[dones]})
            for game, observation, info in zip(np.flatnonzero(dones), finals[0], last_infos, strict=True):
                self.reset_infos[game] = {key: infos[game][key] for key in columns}
                infos[game] = info | {"terminal_observation": observation, "is_success": info["cleared"]}
        return observations, rewards.astype(np.float32), dones, infos

    def action_masks(self) -> Array:
        """Shape (n_envs, 5): 1 for no-op and each open direction."""
        return self._batch.action_masks()

    def close(self) -> None:
        self._batch.session.close()

    def get_images(self) -> Sequence[Any]:
        return self.env_method("render")

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        games = self._get_indices(indices)
        methods = self._methods()
        if attr_name in methods:
            return [partial(methods[attr_name], game) for game in games]
        try:
            return [self._attributes[game][attr_name] for game in games]
        except KeyError:
            raise AttributeError(f"A Pac-Man env has no attribute {attr_name!r}.") from None

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Stores a value for `get_attr`. The games' options are fixed when they are made."""
        for game in self._get_indices(indices):
            self._attributes[game][attr_name] = value

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        if method_name == "action_masks":
            return list(self.action_masks()[list(self._get_indices(indices))])
        return [method(*method_args, **method_kwargs) for method in self.get_attr(method_name, indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _methods(self) -> dict[str, Callable[..., Any]]:
        """The single env's methods, each taking the game's index first."""
        batch = self._batch

        def restore(game: int, snapshot: bytes, *, seed: int | None = None) -> tuple[Array, dict[str, Any]]:
            step = batch.restore(snapshot, game, seed)
            return step.observations[game], _rows(step.infos)[game]

        return {
            "action_masks": lambda game: batch.action_masks()[game],
            "episode_seed": batch.session.episode_seed,
            "render": batch.render,
            "restore": restore,
            "snapshot": batch.session.snapshot,
            "state": batch.session.state,
        }


def _rows(columns: Columns) -> list[dict[str, Any]]:
    keys = list(columns)
    values = [column.tolist() for column in columns.values()]
    return [dict(zip(keys, row, strict=False)) for row in zip(*values, strict=True)]


class PlanesExtractor(BaseFeaturesExtractor):
    """A small CNN for `grid` and `local`, which are too small for SB3's own and hold 0 or 1, not 0 to 255.

    Pass it as `policy_kwargs={"features_extractor_class": PlanesExtractor}`. `channels` is the
    observation's setting of that name.
    """

    def __init__(
        self,
        observation_space: gym.spaces.Box,
        features_dim: int = 128,
        filters: Sequence[int] = (16, 32),
        channels: Literal["first", "last"] = "last",
    ) -> None:
        if len(observation_space.shape) != 3:
            raise InputError(
                f'PlanesExtractor needs "grid" or "local" observations, not shape {observation_space.shape}.'
            )
        super().__init__(observation_space, features_dim)
        self._axes = (0, 3, 1, 2) if channels == "last" else (0, 1, 2, 3)
        planes, height, width = (observation_space.shape[axis - 1] for axis in self._axes[1:])
        layers: list[torch.nn.Module] = []
        for inputs, outputs in pairwise([planes, *filters]):
            layers += [torch.nn.Conv2d(inputs, outputs, kernel_size=3, padding=1), torch.nn.ReLU()]
        dense = torch.nn.Linear(filters[-1] * height * width, features_dim)
        self.network = torch.nn.Sequential(*layers, torch.nn.Flatten(), dense, torch.nn.ReLU())

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        features: torch.Tensor = self.network(observations.permute(self._axes))
        return features

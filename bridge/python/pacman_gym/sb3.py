"""Stable-Baselines3: a batch of games as its `VecEnv`, and a CNN for the `grid` and `local` observations."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

import gymnasium as gym
import numpy as np

from pacman_gym._arrays import Array
from pacman_gym._attributes import GameAttributes, rows_of
from pacman_gym._batch import Batch, Columns
from pacman_gym._keys import FilePath
from pacman_gym._render import render_metadata
from pacman_gym._sides import Sides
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


def make_vec_env(
    env_id: str, n_envs: int = 1, seed: int | None = None, monitor_dir: FilePath | None = None, **options: Any
) -> VecEnv:
    """A `PacManVecEnv` in a `VecMonitor`, so that SB3 logs returns and the clear rate (`success_rate`)."""
    env = PacManVecEnv(env_id, n_envs, **options)
    if seed is not None:
        env.seed(seed)
    if monitor_dir is None:
        return VecMonitor(env)
    Path(monitor_dir).mkdir(parents=True, exist_ok=True)
    return VecMonitor(env, str(monitor_dir))


class PacManVecEnv(VecEnv):
    """Takes the options of `gym.make_vec`. MaskablePPO finds its masks without a further message.

    With a `player` or an `opponent` it is one side of a team batch, and takes the options of
    `parallel_vec_env`. `player` is "pacman", "ghosts" or one ghost, such as "ghost_0". Ghosts share the
    policy, so each of them in each of the `n_envs` games is an env to SB3. `opponent` plays the other side:
    the name of a built-in or shipped agent, a model, or a function of a batch of observations.
    """

    def __init__(
        self,
        env_id: str,
        n_envs: int = 1,
        *,
        player: str | None = None,
        opponent: Any = None,
        **options: Any,
    ) -> None:
        if "autoreset_mode" in options:
            raise InputError("Stable-Baselines3 always resets in the same step. Leave out autoreset_mode.")
        if "env_kwargs" in options:
            raise InputError('Give options as keywords, such as observation="grid", and not in env_kwargs.')
        if not options.get("copy", True):
            raise InputError("Stable-Baselines3 keeps observations past the next step. Leave out copy.")
        options["autoreset_mode"] = "same-step"
        is_team = player is not None or opponent is not None
        self._batch = batch = Batch("makeParallelVec" if is_team else "makeVec", env_id, n_envs, options)
        self.player = player or "pacman"
        self._sides = sides = Sides(batch, self.player, opponent)
        self._attributes = GameAttributes(batch, sides.own)
        space = batch.observation_spaces[sides.own[0]]
        super().__init__(len(sides.own) * batch.count, space, batch.action_space)
        self.metadata = render_metadata()

    def reset(self) -> Array:
        """A game takes the seed and the options of its first row."""
        count = self._batch.count
        seeds, options = self._seeds[:count], self._options[:count]
        if len(options) != count:
            raise InputError(f"set_options() got {len(options)} dicts for {count} games.")
        step = self._batch.reset(seeds, options[0])
        # One request carries one set of options, so a game with its own gets its own.
        for game in range(1, count):
            if options[game] != options[0]:
                step = self._batch.reset(seeds, options[game], np.arange(count) == game)
        self._reset_seeds()
        self._reset_options()
        self._sides.begin_episodes(np.ones(count, np.bool_))
        self.reset_infos = self._rows(step.infos)
        return self._sides.of_own(step.observations)

    def step_async(self, actions: Array) -> None:
        self._batch.send(self._sides.pack(actions))

    def step_wait(self) -> VecEnvStepReturn:
        sides = self._sides
        observations, rewards, terminated, truncated, columns, finals = self._batch.recv()
        ended = terminated | truncated
        timed_out = truncated & ~terminated
        dones = sides.for_each_row(ended)
        infos = self._rows(columns | {"TimeLimit.truncated": timed_out})
        if finals:
            sides.begin_episodes(ended)
            has_won = finals[1]["cleared"] == sides.is_pacman
            last_infos = self._rows(
                finals[1] | {"TimeLimit.truncated": timed_out[ended], "is_success": has_won}
            )
            endings = zip(np.flatnonzero(dones), sides.of_own(finals[0]), last_infos, strict=True)
            for row, observation, info in endings:
                self.reset_infos[row] = {key: infos[row][key] for key in columns}
                infos[row] = info | {"terminal_observation": observation}
        return sides.of_own(observations), sides.of_own(rewards).astype(np.float32), dones, infos

    def action_masks(self) -> Array:
        """Shape (num_envs, 5): 1 for no-op and each open direction."""
        return self._attributes.action_masks()

    def expert_actions(self, name: str) -> Array:
        """What a built-in or shipped agent would do now in each game."""
        return self._attributes.expert_actions(name)

    def set_next_episodes(self, games: Any = None, variant_ids: Any = None, maze_ids: Any = None) -> None:
        """As on the Gymnasium vector env."""
        self._batch.set_next_episodes(games, variant_ids, maze_ids)

    def set_opponent(self, opponent: Any) -> None:
        """Takes over at the next step, as self-play needs."""
        self._sides.set_opponent(opponent)

    def close(self) -> None:
        self._batch.session.close()

    def get_images(self) -> Sequence[Any]:
        return [self._batch.render(game) for game in range(self._batch.count)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return self._attributes.get(attr_name, self._get_indices(indices))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Keeps a value for `get_attr`. The games' options are refused."""
        self._attributes.set(attr_name, ((index, value) for index in self._get_indices(indices)))

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        return self._attributes.call(method_name, self._get_indices(indices), *method_args, **method_kwargs)

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _rows(self, columns: Columns) -> list[dict[str, Any]]:
        return rows_of({key: self._sides.for_each_row(column) for key, column in columns.items()})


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

"""What libraries expect of any env beyond `reset` and `step`, the same in each kind of ours."""

from __future__ import annotations

import zlib
from typing import Any

import numpy as np
from gymnasium.utils import seeding

from pacman_gym._render import Renderer
from pacman_gym._translate import is_list, snake
from pacman_gym.errors import InputError

ACTION_MEANINGS = ("NOOP", "UP", "RIGHT", "LEFT", "DOWN")
_OWN_KEYWORDS = (
    *("address", "server_key", "client_key", "timeout", "tile_size"),
    *("autoreset_mode", "copy", "threads", "max_episode_steps"),
)


def fixed_names(description: dict[str, Any]) -> frozenset[str]:
    """The keywords that an env is made with, which nothing can change afterwards."""
    return frozenset([*map(snake, description["optionNames"]), *_OWN_KEYWORDS])


def cannot_set(name: str) -> InputError:
    return InputError(
        f'"{name}" is fixed when an env is made, so it cannot be set. Make a new env. To change the games '
        "as training goes on, make it with variants and choose among them with set_next_episodes()."
    )


class Conventions:
    _renderer: Renderer
    _fixed_names: frozenset[str] = frozenset()
    _np_random: np.random.Generator | None = None
    _np_random_seed: int | None = None

    def get_action_meanings(self) -> list[str]:
        """The name of each action, as Atari envs give them."""
        return list(ACTION_MEANINGS)

    @property
    def render_mode(self) -> str | None:
        return self._renderer.mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        self._renderer.set_mode(mode)

    @property
    def np_random(self) -> np.random.Generator:
        """For wrappers that need chance, and seeded by `reset`. The games have streams of their own."""
        if self._np_random is None:
            self._np_random, self._np_random_seed = seeding.np_random()
        return self._np_random

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        self._np_random, self._np_random_seed = generator, -1

    @property
    def np_random_seed(self) -> int:
        """-1 for a generator that was assigned."""
        if self._np_random_seed is None:
            self._np_random, self._np_random_seed = seeding.np_random()
        return self._np_random_seed

    def _seed_np_random(self, seed: Any) -> None:
        """Takes any seed that `reset` does. Of a list, the first that is given counts."""
        if is_list(seed):
            seed = next((entry for entry in seed if entry is not None), None)
        if seed is not None:
            is_number = not isinstance(seed, str) or (seed.isascii() and seed.isdigit())
            number = int(seed) if is_number else zlib.crc32(ascii(seed).encode())
            self._np_random, self._np_random_seed = seeding.np_random(number)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._fixed_names:
            raise cannot_set(name)
        super().__setattr__(name, value)

"""Pac-Man for reinforcement learning. Importing this package registers its ids with Gymnasium.

The games run in a Node.js server, which the first env starts and the process's other envs share.
"""

from __future__ import annotations

import importlib
from types import ModuleType
from typing import TYPE_CHECKING, Any

import gymnasium

from pacman_gym import benchmark
from pacman_gym._export import export_onnx
from pacman_gym.env import PacManEnv
from pacman_gym.errors import InputError, PacmanGymError, ServerError
from pacman_gym.evaluation import Results, combine_runs, compare_results, evaluate, load_results, save_report
from pacman_gym.solver import Solution, solve

if TYPE_CHECKING:
    from pacman_gym import sb3 as sb3
    from pacman_gym.parallel import PacManParallelEnv
    from pacman_gym.parallel_vector import PacManParallelVectorEnv

__version__ = "0.2.0"
__all__ = [
    "ENV_IDS",
    "InputError",
    "PacManEnv",
    "PacmanGymError",
    "Results",
    "ServerError",
    "Solution",
    "benchmark",
    "combine_runs",
    "compare_results",
    "evaluate",
    "export_onnx",
    "load_results",
    "parallel_env",
    "parallel_vec_env",
    "register_env",
    "save_report",
    "solve",
]

ENV_IDS = (
    "PacMan-Classic-v0",
    "PacMan-Small-v0",
    "PacMan-Procedural-v0",
    "PacMan-Arcade-v0",
    "PacMan-Tiny-v0",
    "PacMan-Berkeley-v0",
    "PacMan-Kata-v0",
    "PacMan-Duel-v0",
    "PacMan-Lonely-v0",
    "PacMan-Patrol-v0",
    "PacMan-Cells-v0",
)


def register_env(env_id: str, **options: Any) -> None:
    """Lets `gym.make` and `gym.make_vec` find an id of your own, with `options` as their defaults.

    Give the `address` of a "pacman-gym serve --import FILE" whose module registers the id.
    """
    # No max_episode_steps: the games have their own max_steps.
    gymnasium.register(
        env_id,
        entry_point="pacman_gym.env:PacManEnv",
        vector_entry_point="pacman_gym.vector:PacManVectorEnv",
        kwargs={"env_id": env_id, **options},
    )


for _env_id in ENV_IDS:
    register_env(_env_id)


def parallel_env(env_id: str, **options: Any) -> PacManParallelEnv:
    """A PettingZoo env in which Pac-Man and the ghosts are agents. `players` picks which of them are."""
    from pacman_gym.parallel import PacManParallelEnv

    return PacManParallelEnv(env_id, **options)


def parallel_vec_env(env_id: str, num_envs: int = 1, **options: Any) -> PacManParallelVectorEnv:
    """A batch of such games, with arrays by agent. It also takes the options of `gym.make_vec`."""
    from pacman_gym.parallel_vector import PacManParallelVectorEnv

    return PacManParallelVectorEnv(env_id, num_envs, **options)


def __getattr__(name: str) -> ModuleType:
    """Loads `pacman_gym.sb3`, and PyTorch with it, only when it is used."""
    if name == "sb3":
        return importlib.import_module("pacman_gym.sb3")
    raise AttributeError(f"module 'pacman_gym' has no attribute {name!r}")

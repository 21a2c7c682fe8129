"""Finds out from a Stable-Baselines3 model's env which game it was trained on."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, NamedTuple

import gymnasium as gym
from gymnasium.envs.registration import EnvSpec, WrapperSpec, load_env_creator
from stable_baselines3.common import vec_env

from pacman_gym.errors import InputError
from pacman_gym.sb3 import PacManVecEnv

# These leave observations and actions as they are, or change them in a way that an exported file carries.
_VEC_WRAPPERS = (
    vec_env.VecCheckNan,
    vec_env.VecMonitor,
    vec_env.VecNormalize,
    vec_env.VecTransposeImage,
    vec_env.VecVideoRecorder,
)
_WRAPPERS = ("Monitor", "NormalizeReward", "RecordEpisodeStatistics", "RecordVideo", "RenderCollection")


class TrainedGame(NamedTuple):
    env_id: str
    options: dict[str, Any]
    """Keywords for `gym.make`, and the `player` of a team batch."""


def trained_game_of(model: Any) -> TrainedGame | None:
    """None for a model that was loaded without its env. A wrapper that Node could not imitate is refused."""
    envs = model.get_env()
    if envs is None:
        return None
    _check_vec_wrappers(envs)
    games = [_game_of(spec) for spec in envs.get_attr("spec")]
    if any(repr(game) != repr(games[0]) for game in games):
        raise InputError("This model's envs have different options, and a file holds one game. Use variants.")
    player = envs.unwrapped.player if isinstance(envs.unwrapped, PacManVecEnv) else "pacman"
    return TrainedGame(games[0].env_id, games[0].options | {"player": player})


def _check_vec_wrappers(envs: Any) -> None:
    is_inside_normaliser = False
    while isinstance(envs, vec_env.VecEnvWrapper):
        changes_observations = isinstance(envs, vec_env.VecNormalize | vec_env.VecTransposeImage)
        if type(envs) not in _VEC_WRAPPERS or (is_inside_normaliser and changes_observations):
            raise _cannot_carry(type(envs).__name__)
        is_inside_normaliser |= isinstance(envs, vec_env.VecNormalize)
        envs = envs.venv


def _game_of(spec: EnvSpec | None) -> TrainedGame:
    if spec is None or spec.entry_point != "pacman_gym.env:PacManEnv":
        raise InputError(
            "This model's env is not one that gym.make() or make_vec_env() made from a Pac-Man id."
        )
    for wrapper in spec.additional_wrappers:
        if not _is_harmless(wrapper):
            raise _cannot_carry(wrapper.name)
    options = {**spec.kwargs, "max_episode_steps": spec.max_episode_steps}
    return TrainedGame(options.pop("env_id"), options)


def _is_harmless(wrapper: WrapperSpec) -> bool:
    if wrapper.entry_point.startswith(("gymnasium.", "stable_baselines3.")) and wrapper.name in _WRAPPERS:
        return True
    with suppress(ImportError, AttributeError):  # A class that was defined in a function cannot be found.
        kind: Any = load_env_creator(wrapper.entry_point)
        return issubclass(kind, gym.RewardWrapper)
    return False


def _cannot_carry(name: str) -> InputError:
    return InputError(
        f"This model was trained through {name}, which an ONNX file cannot carry, so Node would play other "
        "moves. Train with the game's own options instead, such as frame_stack, frame_skip and observation."
    )

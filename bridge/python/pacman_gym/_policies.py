"""Turns whatever `evaluate` is given as a policy into one function of a batch."""

from __future__ import annotations

import inspect
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from pacman_gym._arrays import Array
from pacman_gym.errors import InputError

BatchPolicy = Callable[..., Any]
"""From arrays of observations, action masks, episode numbers and, for a team, ghosts' indexes, to actions."""


def as_batch_policy(policy: Any, batched: bool, is_team: bool = False) -> BatchPolicy:
    """A team is asked about a ghost only when it has a choice."""
    if hasattr(policy, "predict"):
        if is_team and is_recurrent(policy):
            raise InputError(
                "A team is asked only at junctions, so a recurrent model would miss most of the steps "
                "that it was trained on. Train one with ghost_frame_stack instead."
            )
        return _ModelPolicy(policy)
    if not callable(policy):
        raise InputError(
            f"A policy is a function or has a predict() method, and {policy!r:.60} is neither. "
            "Load a saved model first, as with PPO.load()."
        )
    wanted = parameters_of(policy)

    def call(observation: Any, mask: Array, *more: Any) -> Any:
        extras = zip(("action_mask", "episode", "ghost"), (mask, *more), strict=False)
        return policy(observation, **{key: value for key, value in extras if key in wanted})

    if batched:
        return call
    return lambda *columns: [call(*row) for row in zip(*columns, strict=True)]


def name_of(policy: Any) -> str:
    return str(getattr(policy, "__name__", type(policy).__name__)).strip("<>")


def is_recurrent(model: Any) -> bool:
    return hasattr(getattr(model, "policy", None), "lstm_actor")


def fingerprint_of(policy: Any) -> str | None:
    """Tells apart two teams of one name: models by their weights, and functions by their code."""
    network = getattr(policy, "policy", policy)
    if hasattr(network, "state_dict"):
        parts = [weights.cpu().numpy().tobytes() for weights in network.state_dict().values()]
    elif code := getattr(policy, "__code__", None):
        constants = [each for each in code.co_consts if isinstance(each, int | float | str)]
        parts = [code.co_code, ascii((code.co_names, constants)).encode()]
    else:
        return None
    return f"{zlib.crc32(b''.join(parts)):08x}"


class _ModelPolicy:
    """A Stable-Baselines3 model, which gets what it had in training: masks, normalisation and memory."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._parameters = parameters_of(model.predict)
        self._normaliser = normaliser_of(model)
        self._state: tuple[Array, ...] | None = None
        self._rows: dict[int, int] = {}  # Each episode's place in `_state`.

    def __call__(self, observations: Array, masks: Array, episodes: Array, *_: Array) -> Any:
        self._check_shape(observations.shape[1:])
        if self._normaliser is not None:
            observations = self._normaliser.normalize_obs(observations)
        extras: dict[str, Any] = {"action_masks": masks} if "action_masks" in self._parameters else {}
        if self._state is not None:
            # An LSTM's state is (layers, games, units). It forgets the row that a new episode is given.
            rows = np.array([self._rows.get(episode, -1) for episode in episodes.tolist()])
            extras |= {"state": tuple(part[:, rows] for part in self._state), "episode_start": rows < 0}
        predicted = self._model.predict(observations, deterministic=True, **extras)
        if "episode_start" in self._parameters:
            self._state = predicted[1]
            self._rows = {episode: row for row, episode in enumerate(episodes.tolist())}
        return predicted[0]

    def _check_shape(self, shape: tuple[int, ...]) -> None:
        trained = getattr(getattr(self._model, "observation_space", None), "shape", None)
        # SB3 moves an image's channels to the front by itself.
        if trained is not None and trained not in (shape, shape[-1:] + shape[:-1]):
            raise InputError(
                f"The model takes observations of shape {trained}, and this game gives {shape}. "
                "Give evaluate() the observation and frame_stack options that it was trained with. "
                "To stack frames, train with frame_stack, not VecFrameStack."
            )


def normaliser_of(model: Any) -> Any:
    """The model's `VecNormalize`, or None. A saved model loses it, and would play on numbers it never saw."""
    normaliser = model.get_vec_normalize_env() if hasattr(model, "get_vec_normalize_env") else None
    # The file does keep the last observations of training, which normalising takes below the space's bounds.
    last, raw = getattr(model, "_last_obs", None), getattr(model, "_last_original_obs", None)
    if normaliser is None and raw is not None and isinstance(last, np.ndarray):
        low = getattr(model.observation_space, "low", None)
        if low is not None and last.min() < low.min():
            raise InputError(
                "This model was trained in a VecNormalize, and has been loaded without it. "
                'Load both: PPO.load("model", env=VecNormalize.load("statistics.pkl", envs)).'
            )
    return normaliser


def parameters_of(function: Callable[..., Any]) -> set[str]:
    try:
        return set(inspect.signature(function).parameters)
    except ValueError:  # Some built-in functions have no signature.
        return set()

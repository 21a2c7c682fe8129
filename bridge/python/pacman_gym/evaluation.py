"""Evaluates a Python policy on the very games that "pacman-gym eval" plays."""

from __future__ import annotations

import inspect
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from pacman_gym._arrays import Array, ObservationReader, pack_actions, to_array
from pacman_gym._keys import FilePath
from pacman_gym._pool import Link
from pacman_gym._session import Session
from pacman_gym._translate import Seed, rename_keys, snake, wire_options, wire_seed
from pacman_gym.errors import InputError

__all__ = ["Results", "evaluate"]


class Results:
    """The outcome of `evaluate`. Rates run from 0 to 1, and flawless is cleared with no life lost."""

    def __init__(self, document: dict[str, Any]) -> None:
        self._document = document
        self.name: str = document["name"]
        self.env_id: str = document["envId"]
        self.options: dict[str, Any] = rename_keys(document["options"], snake)
        self.seed: Seed = document["seed"]
        self.clear_rate: float = float(document["clearRate"])
        self.clear_rate_ci95: tuple[float, ...] = tuple(document["clearRateCi95"])
        self.flawless_rate: float = float(document["flawlessRate"])
        self.flawless_rate_ci95: tuple[float, ...] = tuple(document["flawlessRateCi95"])
        self.truncated_rate: float = float(document["truncatedRate"])
        self.mean_reward: float = float(document["meanReward"])
        self.mean_steps: float = float(document["meanSteps"])
        self.mean_deaths: float = float(document["meanDeaths"])
        self.deaths_by_ghost: dict[str, int] = dict(document["deathsByGhost"])
        self.score: dict[str, Any] = rename_keys(document["score"], snake)
        """`mean`, `ci95`, `iqm`, `iqm_ci95`, `std`, `min`, `median` and `max`."""
        self.episodes: list[dict[str, Any]] = rename_keys(document["episodes"], snake)
        """For each: `score`, `reward`, `steps`, `cleared`, `truncated`, `maze_id` and `deaths`."""

    def to_dict(self) -> dict[str, Any]:
        """Everything in the saved file, with snake_case keys."""
        renamed: dict[str, Any] = rename_keys(self._document, snake)
        return renamed

    def save(self, path: FilePath) -> None:
        """Writes the file that "pacman-gym eval" compares with other agents."""
        target = Path(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f"{target.name}.{os.getpid()}.tmp")
        try:
            draft.write_text(json.dumps(self._document) + "\n", encoding="utf-8")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def __repr__(self) -> str:
        return (
            f"<{self.name}: {len(self.episodes)} episodes, cleared {self.clear_rate:.1%}, "
            f"flawless {self.flawless_rate:.1%}, mean score {self.score['mean']:.0f}>"
        )


def evaluate(
    policy: Any,
    env_id: str,
    episodes: int = 100,
    *,
    seed: Seed = 0,
    name: str | None = None,
    batched: bool = False,
    batch_size: int = 64,
    **options: Any,
) -> Results:
    """Plays `episodes` games, each to its end, on seeds that training never uses.

    `policy` is a Stable-Baselines3 model, which plays deterministically, or a function from an observation
    to an action. With `batched=True` the function takes up to `batch_size` observations and returns an
    action for each. It also gets `action_mask` and `episode` (the episode's number) if it has parameters
    of those names.
    `options` are those of `gym.make`.
    """
    act = _as_batch_policy(policy, batched)
    link = Link.take_from(options)
    session = Session(
        link,
        "makeEvaluation",
        env=env_id,
        options=wire_options(options),
        episodes=episodes,
        seed=wire_seed(seed),
        batchSize=batch_size,
    )
    try:
        reader = ObservationReader(session.description["observationSpace"])
        choices = session.description["actionSpace"]["n"]
        header, frames = session.ask("turns")
        while count := len(header["episodes"]):
            masks = to_array(frames[1], np.int8).reshape(count, choices)
            actions = act(reader.batch(frames[0]), masks, np.array(header["episodes"]))
            session.send_step(b'"op":"step"', pack_actions(actions, count, choices))
            header, frames = session.receive_step()
        default_name = getattr(policy, "__name__", type(policy).__name__).strip("<>")
        return Results(session.ask("results", name=name or default_name).header["results"])
    finally:
        session.close()


def _as_batch_policy(policy: Any, batched: bool) -> Callable[[Array, Array, Array], Any]:
    if hasattr(policy, "predict"):
        if "action_masks" in _parameters(policy.predict):
            return lambda observations, masks, _: policy.predict(
                observations, deterministic=True, action_masks=masks
            )[0]
        return lambda observations, *_: policy.predict(observations, deterministic=True)[0]
    if not callable(policy):
        raise InputError(f"A policy is a function or has a predict() method, and {policy!r:.60} is neither.")
    wanted = _parameters(policy)

    def call(observation: Any, mask: Array, episode: Any) -> Any:
        extras = {"action_mask": mask, "episode": episode}
        return policy(observation, **{key: value for key, value in extras.items() if key in wanted})

    if batched:
        return call
    return lambda *columns: [call(*row) for row in zip(*columns, strict=True)]


def _parameters(function: Callable[..., Any]) -> set[str]:
    try:
        return set(inspect.signature(function).parameters)
    except ValueError:  # Some built-in functions have no signature.
        return set()

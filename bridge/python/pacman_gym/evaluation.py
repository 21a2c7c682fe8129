"""Evaluates Python policies on the very games that "pacman-gym eval" plays, and compares them."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import webencodings

from pacman_gym._arrays import ObservationReader, pack_actions, to_array
from pacman_gym._connection import Reply
from pacman_gym._files import write_atomically
from pacman_gym._keys import FilePath
from pacman_gym._policies import BatchPolicy, as_batch_policy, fingerprint_of, name_of
from pacman_gym._pool import Link, ask_once, own_connection, take_link_options
from pacman_gym._session import Session
from pacman_gym._translate import (
    Seed,
    rename_keys,
    snake,
    take_step_limit,
    wire_options,
    wire_seed,
)
from pacman_gym.errors import InputError

__all__ = ["Results", "combine_runs", "compare_results", "evaluate", "load_results", "save_report"]


class Results:
    """The outcome of `evaluate`. Rates run from 0 to 1, and flawless is cleared with no life lost."""

    def __init__(self, document: dict[str, Any]) -> None:
        self._document = document
        self.name: str = document["name"]
        """Its name in files, comparisons and reports. It may be changed."""
        self.env_id: str = document["envId"]
        self.options: dict[str, Any] = rename_keys(document["options"], snake)
        self.seed: Seed = document["seed"]
        self.pool: str | None = document["pool"]
        """Which generated mazes were played: "test" (held out) or "train". None for any other mazes."""
        self.ghosts: str | None = document.get("ghosts", {}).get("name")
        """The team that steered the ghosts. None where they followed their own minds."""
        self.clear_rate: float = float(document["clearRate"])
        self.clear_rate_ci95: tuple[float, ...] = tuple(document["clearRateCi95"])
        self.flawless_rate: float = float(document["flawlessRate"])
        self.flawless_rate_ci95: tuple[float, ...] = tuple(document["flawlessRateCi95"])
        self.truncated_rate: float = float(document["truncatedRate"])
        self.mean_reward: float = float(document["meanReward"])
        self.mean_steps: float = float(document["meanSteps"])
        self.mean_deaths: float = float(document["meanDeaths"])
        self.mean_level: float | None = document["meanLevel"]
        """The level on which an episode ended. None for a file of release 0.1.0."""
        self.deaths_by_ghost: dict[str, int] = dict(document["deathsByGhost"])
        self.score: dict[str, Any] = rename_keys(document["score"], snake)
        """`mean`, `ci95`, `iqm`, `iqm_ci95`, `std`, `min`, `median` and `max`."""
        self.episodes: list[dict[str, Any]] = rename_keys(document["episodes"], snake)
        """For each: `score`, `reward`, `steps`, `level`, `cleared`, `truncated`, `maze_id` and `deaths`."""
        self.runs: list[dict[str, Any]] = rename_keys(document.get("runs", []), snake)
        """The figures of each training seed, if several were combined. `episodes` then has all theirs."""

    def to_dict(self) -> dict[str, Any]:
        """Everything in the saved file, with snake_case keys."""
        return dict(rename_keys(self._document | {"name": self.name}, snake))

    def save(self, path: FilePath) -> None:
        """Writes the file that `load_results` and "pacman-gym eval" read."""
        write_atomically(path, _file_text(self))

    def __repr__(self) -> str:
        pool = f" on the {self.pool} pool" if self.pool else ""
        count = f"{len(self.episodes)}"
        if self.runs:
            count = f"{len(self.runs)} runs of {len(self.episodes) // len(self.runs)}"
        return (
            f"<{self.name}: {count} episodes{pool}, cleared {self.clear_rate:.1%}, "
            f"flawless {self.flawless_rate:.1%}, mean score {self.score['mean']:.0f}>"
        )


def evaluate(
    policy: Any,
    env_id: str,
    episodes: int = 100,
    *,
    seed: Seed = 0,
    name: str | None = None,
    ghosts: Any = None,
    ghosts_name: str | None = None,
    batched: bool = False,
    batch_size: int = 64,
    **options: Any,
) -> Results:
    """Plays `episodes` games, each to its end, on seeds that training never uses.

    `policy` is the name of a built-in or shipped agent, a Stable-Baselines3 model, which plays
    deterministically, or a function from an observation to an action. With `batched=True` the function
    takes up to `batch_size` observations and returns an action for each. It also gets `action_mask` and
    `episode` (the episode's number) if it has parameters of those names.
    `ghosts` steers the ghosts: a shipped team by name, or a model or function as above, which is asked about
    each ghost that has a choice, and may take `ghost` (its index) too. It sees `ghost_observation`, or else
    what Pac-Man does. Results are paired only if their ghosts are the same, which for a function goes by
    `ghosts_name`, or else by its own name and code.
    `options` are those of `gym.make`. Generated mazes come from the whole held-out pool, whatever
    `maze_count` was trained on, unless `split="train"` asks for the train pool.
    """
    if not isinstance(env_id, str):
        raise InputError(
            f'evaluate() makes its own games. Give it an id, such as "PacMan-Classic-v0", not {env_id!r:.60}.'
        )
    link = take_link_options(options)
    is_named = isinstance(policy, str)
    act = None if is_named else as_batch_policy(policy, batched)
    steer = None if isinstance(ghosts, str | None) else as_batch_policy(ghosts, batched, is_team=True)
    if steer:
        ghosts = _describe_team(ghosts, ghosts_name, options)
    elif ghosts_name is not None:
        raise InputError("ghosts_name names a model or a function that is given as ghosts. Leave it out.")
    games = {
        "env": env_id,
        "episodes": episodes,
        "seed": wire_seed(seed),
        "batchSize": batch_size,
        "maxEpisodeSteps": take_step_limit(options),
        "options": wire_options(options),
    }
    name = name or (policy if is_named else name_of(policy))
    if act and ghosts is None:
        with closing(Session(Link(**link), "makeEvaluation", **games)) as session:
            _play_episodes(session, act)
            return Results(session.ask("results", name=name).header["results"])
    with own_connection(link) as ask:
        first = ask(op="evaluate", agent=policy if is_named else None, ghosts=ghosts, name=name, **games)
        return Results(_play_match(ask, first, act, steer))


def _describe_team(policy: Any, name: str | None, options: dict[str, Any]) -> dict[str, Any]:
    """Takes the ghosts' view out of the options."""
    view = {
        key: options.pop(f"ghost_{key}", None) or options.get(key) for key in ("observation", "frame_stack")
    }
    is_named_function = name is not None and not hasattr(policy, "predict")
    fingerprint = None if is_named_function else fingerprint_of(policy)
    return wire_options({"name": name or name_of(policy), "fingerprint": fingerprint, **view})


def _play_match(
    ask: Callable[..., Reply], reply: Reply, act: BatchPolicy | None, steer: BatchPolicy | None
) -> dict[str, Any]:
    """Makes the moves of the sides that Python plays, and returns the results."""
    description = reply.header
    choices = description["actionSpace"]["n"]

    def moves(policy: BatchPolicy | None, space: str, frames: list[memoryview], *rows: list[int]) -> bytes:
        if policy is None or not rows[0]:
            return b""
        masks = to_array(frames[1], np.int8).reshape(-1, choices)
        actions = policy(ObservationReader(description[space]).batch(frames[0]), masks, *map(np.array, rows))
        return pack_actions(actions, len(masks), choices)

    while "results" not in reply.header:
        header, frames = reply
        pacman = moves(act, "observationSpace", frames[:2], header["episodes"])
        team = moves(steer, "ghostObservationSpace", frames[2:], header["ghostEpisodes"], header["ghosts"])
        reply = ask(pacman + team, op="evaluateStep")
    return dict(reply.header["results"])


def _play_episodes(session: Session, act: BatchPolicy) -> None:
    reader = ObservationReader(session.description["observationSpace"])
    choices = session.description["actionSpace"]["n"]
    header, frames = session.ask("turns")
    while count := len(header["episodes"]):
        masks = to_array(frames[1], np.int8).reshape(count, choices)
        actions = act(reader.batch(frames[0]), masks, np.array(header["episodes"]))
        session.send_step(b'"op":"step"', pack_actions(actions, count, choices))
        header, frames = session.receive_step()


def load_results(path: FilePath, **server: Any) -> Results:
    """Reads what `Results.save` or "pacman-gym eval --save" wrote."""
    text, _ = webencodings.decode(Path(path).read_bytes(), "utf-8")
    try:
        return Results(ask_once(server, op="parseResults", text=text)["results"])
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def combine_runs(results: Iterable[Results], name: str, **server: Any) -> Results:
    """Joins the results of policies that differ only in their training seed, for intervals over seeds."""
    return Results(ask_once(server, op="combineRuns", texts=_file_texts(results), name=name)["results"])


def compare_results(first: Results, second: Results, **server: Any) -> dict[str, Any]:
    """Compares two agents game by game. Results from different games or seeds are refused.

    `score_difference`, `clear_rate_difference`, `flawless_rate_difference` (each first minus second) and
    `probability_of_improvement` have a `value` and a `ci95`. `wins`, `ties` and `losses` count games.
    For an id of your own, give the `address` of a server that has it, and any keys.
    """
    reply = ask_once(server, op="compareResults", texts=_file_texts([first, second]))
    return dict(rename_keys(reply["comparison"], snake))


def save_report(results: Iterable[Results], path: FilePath, **server: Any) -> None:
    """Writes one HTML page that needs no other file. All the results must be from the same games.

    For an id or an observation of your own, give the `address` of a server that has it, and any keys.
    """
    write_atomically(path, ask_once(server, op="renderReport", texts=_file_texts(results))["html"])


def _file_texts(results: Iterable[Results]) -> list[str]:
    if isinstance(results, str) or not isinstance(results, Iterable):
        raise InputError(f"The first argument is a list of results, not {results!r:.60}.")
    return [_file_text(each) for each in results]


def _file_text(results: Results) -> str:
    if not isinstance(results, Results):
        raise InputError(f"Expected the Results of evaluate() or load_results(), not {results!r:.60}.")
    return json.dumps(results._document | {"name": str(results.name)}) + "\n"

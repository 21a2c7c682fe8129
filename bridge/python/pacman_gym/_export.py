"""Writes a PyTorch policy as an ONNX file that the `pacman-gym` commands play."""

from __future__ import annotations

import copy
import json
import subprocess
import tempfile
import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from gymnasium.spaces import Discrete

from pacman_gym._batch import Batch
from pacman_gym._command import command_line
from pacman_gym._files import write_atomically
from pacman_gym._keys import FilePath
from pacman_gym._policies import parameters_of
from pacman_gym._pool import take_link_options
from pacman_gym._translate import encode_fields, take_step_limit, wire_options
from pacman_gym.errors import InputError
from pacman_gym.evaluation import Results, evaluate

# Keywords that say how games are run or shown, or how a team was trained, and not which game it is.
_NOT_OF_THE_GAME = (
    "autoreset_mode",
    "copy",
    "ghost_rewards",
    "players",
    "render_mode",
    "threads",
    "tile_size",
)
_TRIAL_EPISODES, _TRIAL_STEPS = 4, 200


def export_onnx(model: Any, path: FilePath, env_id: str | None = None, **options: Any) -> None:
    """Writes a file that holds the policy, its preprocessing and its game, or refuses and writes nothing.

    `model` is a Stable-Baselines3 model, or a `torch.nn.Module` from `float32` observations, and
    `action_mask` if it has that parameter, to five scores. The game is that of the model's env. Where there
    is none, give its id and its options, with `player="ghosts"` for a team.

    Node first plays a few games with the file, and must make the very moves that Python makes.
    """
    if missing := [name for name in ("torch", "onnxscript") if find_spec(name) is None]:
        raise ImportError(f'pacman_gym.export_onnx needs more. Run "pip install {" ".join(missing)}".')
    import torch

    from pacman_gym._onnx_graph import ModelGraph, ModulePolicy, to_onnx

    is_model = hasattr(model, "policy") and hasattr(model, "get_env")
    if not (is_model or isinstance(model, torch.nn.Module)):
        raise InputError(f"export_onnx() takes an SB3 model or a torch.nn.Module, not {model!r:.60}.")
    if Path(path).suffix != ".onnx":
        raise InputError(f"The commands know an ONNX agent by its ending, so {path} must end in .onnx.")
    game = _Game(model if is_model else None, env_id, options)
    graph = ModelGraph(model, game.space) if is_model else copy.deepcopy(model).cpu()
    expected = game.trial(model if is_model else ModulePolicy(graph, game.space))

    metadata = {
        "pacman_gym.env_id": game.env_id,
        "pacman_gym.options": json.dumps(game.wire_options),
        "pacman_gym.masked": json.dumps(is_model and "action_masks" in parameters_of(model.predict)),
        "pacman_gym.player": "ghosts" if game.is_team else "pacman",
    }
    if game.is_team:
        metadata["pacman_gym.fingerprint"] = expected._document["ghosts"]["fingerprint"]
    file = to_onnx(graph, game.space, metadata)
    if game.is_built_in():
        _check_in_node(file, expected, game.is_team)
    else:
        warnings.warn(
            "Node has not tried this file, since only your server has the game's id or observation. "
            'Compare the two with "pacman-gym --import FILE eval".',
            stacklevel=2,
        )
    write_atomically(path, file)


class _Game:
    """The game that a policy plays, in the terms of a file: its view is its `observation`, on either side."""

    def __init__(self, model: Any, env_id: str | None, given: dict[str, Any]) -> None:
        self.env_id, options = _id_and_options(model, env_id, given)
        self.is_team = options.pop("player", "pacman") != "pacman"
        self.link = take_link_options(options)
        for key in ("observation", "frame_stack"):
            of_ghosts = options.pop(f"ghost_{key}", None)
            options[key] = of_ghosts if self.is_team and of_ghosts else options.get(key)
        if options.get("variants") is not None:
            options["variants"] = [_game_options(variant) for variant in options["variants"]]
        self._options = _game_options(options)
        self._view = {key: self._options.pop(key) for key in ("observation", "frame_stack")}

        limit = take_step_limit(self._options)
        batch = self._probe(self._keywords())
        self.space = batch.observation_spaces[-1]
        if limit is not None and limit < batch.max_steps:
            self._limit_steps(limit)

    @property
    def wire_options(self) -> Any:
        return json.loads(b"{%b}" % encode_fields(**wire_options(self._options | self._view)))

    def is_built_in(self) -> bool:
        """A server of the user's may have ids, observations and minds that the command lacks."""
        try:
            self._probe(self._keywords() | dict.fromkeys(self.link))
        except InputError:
            return False
        return True

    def trial(self, policy: Any) -> Results:
        # The numbers of `discrete` may depend on the limit.
        limit = None if isinstance(self.space, Discrete) else _TRIAL_STEPS
        settings = {"batched": True, "name": "python", "max_episode_steps": limit, **self._keywords()}
        if self.is_team:
            return evaluate("greedy", self.env_id, _TRIAL_EPISODES, ghosts=policy, **settings)
        return evaluate(policy, self.env_id, _TRIAL_EPISODES, **settings)

    def _probe(self, keywords: dict[str, Any]) -> Batch:
        """A closed batch, which tells the game's spaces and limit."""
        batch = Batch("makeParallelVec" if self.is_team else "makeVec", self.env_id, 1, keywords)
        batch.session.close()
        return batch

    def _limit_steps(self, limit: int) -> None:
        """A file has no `max_episode_steps`, so it goes into `max_steps`."""
        variants = [variant for variant in self._options.get("variants") or () if "max_steps" in variant]
        for options in (self._options, *variants):
            options["max_steps"] = min(options.get("max_steps") or limit, limit)

    def _keywords(self) -> dict[str, Any]:
        prefix = "ghost_" if self.is_team else ""
        return {**self._options, **self.link, **{prefix + key: value for key, value in self._view.items()}}


def _id_and_options(model: Any, env_id: str | None, given: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    if model is not None:
        from pacman_gym._trained_game import trained_game_of

        trained = trained_game_of(model)
        if trained and env_id in (None, trained.env_id):
            return trained.env_id, trained.options | given
    if env_id is None:
        raise InputError(
            "This policy has no env that says which game it plays. Give the id and the options that it was "
            'trained with, as in export_onnx(model, path, "PacMan-Classic-v0", observation="local").'
        )
    return env_id, given


def _game_options(options: Any) -> dict[str, Any]:
    return {key: value for key, value in options.items() if key not in _NOT_OF_THE_GAME}


def _check_in_node(file: bytes, expected: Results, is_team: bool) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "exported.onnx").write_bytes(file)
        expected.save(folder / "python.json")
        # The saved results tell the command which games to play.
        players = ["greedy", "--ghosts", "exported.onnx"] if is_team else ["exported.onnx"]
        command = command_line("eval", "python.json", *players, "--save", "results")
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
        if done.returncode != 0:
            raise InputError(f"Node cannot play this policy, so no file was written.\n{done.stderr.strip()}")
        first, second = (json.loads(each.read_bytes()) for each in (folder / "results").iterdir())
    if any(first[part] != second[part] for part in ("episodes", "best", "worst")):
        raise InputError(
            "Node played other moves with this policy than Python did, so no file was written. "
            "Its forward pass may use chance, or steps that its layers do not show."
        )

"""The benchmark, for a learner in Python. Its result files are those of "pacman-gym benchmark"."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any

import webencodings

from pacman_gym._command import command_line
from pacman_gym._files import write_atomically
from pacman_gym._keys import FilePath
from pacman_gym._policies import as_batch_policy
from pacman_gym._pool import Link
from pacman_gym._session import Session
from pacman_gym._translate import encode_fields, pythonise_message, rename_keys, snake
from pacman_gym.errors import InputError, ServerError
from pacman_gym.evaluation import _play_episodes

if TYPE_CHECKING:
    from stable_baselines3.common.vec_env import VecEnv

    from pacman_gym.vector import PacManVectorEnv

__all__ = ["Run", "list_tasks", "run", "table", "verify"]


class Run:
    """One training seed of one task: what a learner is given. Its envs are closed when the run ends."""

    def __init__(self, session: Session, cleanup: ExitStack) -> None:
        self._session = session
        self._cleanup = cleanup
        self.task: str = session.making["task"]
        self.seed: int = session.making["seed"]
        """The training seed, for the learner's own chance. The games are seeded already."""
        self.budget: int = session.description["budget"]
        """The steps that all its envs may take together."""

    @property
    def steps_left(self) -> int:
        return int(self._session.ask("stepsLeft").header["stepsLeft"])

    def make_vec(self, num_envs: int = 1, **options: Any) -> PacManVectorEnv:
        """A batch of training games, as from `gym.make_vec`. A step past the budget is an `InputError`.

        A learner may set `rewards`, `autoreset_mode`, `copy` and `memory_limit`. The task fixes the rest.
        """
        from pacman_gym.vector import PacManVectorEnv

        envs: PacManVectorEnv = self._make(PacManVectorEnv, num_envs, options)
        return envs

    def make_sb3_vec(self, n_envs: int = 1, **options: Any) -> VecEnv:
        """The same games for Stable-Baselines3, as from `pacman_gym.sb3.make_vec_env`."""
        from pacman_gym.sb3 import make_vec_env

        envs: VecEnv = self._make(make_vec_env, n_envs, options)
        return envs

    def _make(self, make: Callable[..., Any], count: int, options: dict[str, Any]) -> Any:
        # The server refuses the other fixed options. These would not reach it as options.
        if fixed := sorted(options.keys() & {"player", "opponent", "address"}):
            raise InputError(f'The training games of {self.task} do not take the option "{fixed[0]}".')
        description = self._session.description
        options = rename_keys(description["options"], snake) | options
        envs = make(description["env"], count, benchmark_run=description["session"], **options)
        self._cleanup.callback(envs.close)
        return envs

    def __repr__(self) -> str:
        return f"<{self.task}, seed {self.seed}: a budget of {self.budget} steps>"


def list_tasks() -> list[dict[str, Any]]:
    """Each task's `name`, `summary`, `env_id`, `train_options`, `test_options`, `budget` and more."""
    return list(rename_keys(_ask(op="listBenchmarkTasks")["tasks"], snake))


def run(
    learner: Callable[[Run], Any],
    *,
    name: str,
    out: FilePath,
    tasks: str | Iterable[str] | None = None,
    notes: str | None = None,
    steps: int | None = None,
    frame_stack: int | None = None,
    batched: bool = False,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Trains and evaluates on each seed of each task, and returns what `verify` gives for the file `out`.

    `learner` gets a `Run`, trains from scratch on its envs, and returns a policy as `evaluate` takes one:
    a Stable-Baselines3 model, or a function of an observation (of a batch of them, with `batched=True`).
    `tasks` are all by default, and each is added to `out` as soon as it is done. Those that the file has
    already are refused, unless `overwrite` is set. `steps` lowers the budget, for a quick try.
    """
    if not callable(learner):
        raise InputError(f"A learner is a function from a run to a policy, not {learner!r:.60}.")
    if tasks is not None:
        tasks = [tasks] if isinstance(tasks, str) else list(tasks)
    entry = {"name": name, "notes": notes}
    limits = {"steps": steps, "frameStack": frame_stack}
    _check_writable(Path(out))
    plan = _ask_about(out, op="planBenchmark", tasks=tasks, overwrite=overwrite, **entry, **limits)
    for planned in plan["tasks"]:
        task = planned["task"]
        runs = [_record_run(learner, batched, task=task, seed=seed, **limits) for seed in planned["seeds"]]
        write_atomically(out, _ask_about(out, op="addBenchmarkTask", task=task, runs=runs, **entry)["text"])
    return verify(out)


def _record_run(learner: Callable[[Run], Any], batched: bool, **settings: Any) -> dict[str, Any]:
    with ExitStack() as cleanup:
        session = cleanup.enter_context(closing(Session(Link(), "makeBenchmarkRun", **settings)))
        policy = learner(Run(session, cleanup))
        if policy is None or isinstance(policy, str):
            raise InputError(f"A learner must return its policy, a model or a function, not {policy!r:.60}.")
        _play_episodes(session, as_batch_policy(policy, batched))
        return dict(session.ask("record").header["run"])


def _check_writable(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise OSError(error.errno, f"Cannot write {path} ({error.strerror})") from error


def _ask(**fields: Any) -> dict[str, Any]:
    link = Link()
    try:
        return link.connect().request(encode_fields(**fields), None, link.timeout).header
    except InputError as error:
        names = [fields.get("name"), fields.get("text")]  # An entrant's name keeps its spelling.
        raise InputError(pythonise_message(str(error), names)) from None


def _ask_about(path: FilePath, **fields: Any) -> dict[str, Any]:
    """Sends the file's text too, as it is now: another process may have added a task."""
    if not Path(path).exists():
        return _ask(**fields)
    text, _ = webencodings.decode(Path(path).read_bytes(), "utf-8")
    try:
        return _ask(text=text, **fields)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def verify(path: FilePath) -> dict[str, Any]:
    """Plays a result file's episodes again, and raises an `InputError` if anything differs.

    Returns its `name`, its `tasks` and their `aggregate`, which is None unless it has every task. A task's
    `score` and the aggregate have a `value` and a `ci95`, from 0 for random play to 100 for the ceiling.
    """
    return dict(rename_keys(json.loads(_command("verify", "--json", "--", os.fspath(path))), snake))


def table(paths: FilePath | Iterable[FilePath], report: FilePath | None = None) -> str:
    """Verifies result files, and returns their scores as Markdown. `report` names an HTML page to write."""
    files = [paths] if isinstance(paths, str | os.PathLike) else paths
    flags = [] if report is None else [f"--report={os.fspath(report)}"]
    return _command("table", *flags, "--", *(os.fspath(file) for file in files))


def _command(*arguments: str) -> str:
    """Verifying takes seconds, so it has a process of its own, and no game waits for it."""
    done = subprocess.run(command_line("benchmark", *arguments), capture_output=True, encoding="utf-8")
    if done.returncode == 0:
        return done.stdout
    if done.stderr.startswith("error: "):
        raise InputError(done.stderr.removeprefix("error: ").strip())
    raise ServerError(f"pacman-gym benchmark {arguments[0]} failed: {done.stderr}")

"""`get_attr`, `set_attr` and `call` for a batch, as if each of its games were an env of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import cached_property, partial
from typing import Any

from gymnasium.envs.registration import EnvSpec

from pacman_gym._arrays import Array, join
from pacman_gym._batch import Batch, Columns
from pacman_gym._conventions import ACTION_MEANINGS, cannot_set, fixed_names
from pacman_gym._render import render_metadata
from pacman_gym._translate import rename_keys, snake
from pacman_gym.errors import InputError


def rows_of(columns: Columns) -> list[dict[str, Any]]:
    """A batch's infos as a dict for each game."""
    keys = list(columns)
    values = [column.tolist() for column in columns.values()]
    return [dict(zip(keys, row, strict=False)) for row in zip(*values, strict=True)]


class GameAttributes:
    """An index stands for one of `agents` in one game: all the first agent's games, then the next one's."""

    def __init__(self, batch: Batch, agents: Iterable[int] = (0,)) -> None:
        self._batch = batch
        self._agents = list(agents)
        self._stored: dict[tuple[int, str], Any] = {}

    def get(self, name: str, indexes: Iterable[int]) -> list[Any]:
        methods, constants = self._methods(), self._constants()
        if name in methods:
            return [partial(methods[name], *self._place_of(index)) for index in indexes]
        if name in constants:
            return [constants[name] for _ in indexes]
        try:
            return [self._stored[self._all[index], name] for index in indexes]
        except KeyError:
            raise AttributeError(f"A Pac-Man env has no attribute {name!r}.") from None

    def set(self, name: str, values: Iterable[tuple[int, Any]]) -> None:
        """Keeps values of the caller's own. Any that the games would have to obey is refused."""
        if name in {*fixed_names(self._batch.session.description), *self._methods(), *self._constants()}:
            raise cannot_set(name)
        self._stored |= {(self._all[index], name): value for index, value in values}

    def call(self, name: str, indexes: Iterable[int], *args: Any, **kwargs: Any) -> list[Any]:
        """An attribute that is no method is given as it is."""
        if name == "action_masks":
            return list(self.action_masks()[list(indexes)])
        if name == "expert_actions":
            return list(self.expert_actions(*args, **kwargs)[list(indexes)].tolist())
        return [each(*args, **kwargs) if callable(each) else each for each in self.get(name, indexes)]

    def action_masks(self) -> Array:
        masks = self._batch.action_masks()
        return join([masks[agent] for agent in self._agents])

    def expert_actions(self, name: str) -> Array:
        actions = self._batch.expert_actions(name)
        agents = [self._batch.agents[agent] for agent in self._agents]
        if agents[0] not in actions:
            raise InputError(f'The agent "{name}" plays the other side from {agents[0]}.')
        return join([actions[agent] for agent in agents])

    @property
    def _all(self) -> range:
        return range(len(self._agents) * self._batch.count)

    def _place_of(self, index: int) -> tuple[int, int]:
        """Its agent and its game."""
        row, game = divmod(self._all[index], self._batch.count)
        return self._agents[row], game

    def _constants(self) -> dict[str, Any]:
        batch, agent = self._batch, self._agents[0]
        return {
            "action_space": batch.action_space,
            "max_steps": batch.max_steps,
            "metadata": render_metadata(),
            "observation_names": batch.observation_names[agent],
            "observation_space": batch.observation_spaces[agent],
            "render_mode": batch.renderer.mode,
            "spec": self._spec,
        }

    @cached_property
    def _spec(self) -> EnvSpec:
        """From which `gym.make` makes one such game."""
        session = self._batch.session
        making = session.making
        options = rename_keys(making["options"], snake)
        del options["autoreset_mode"]
        return EnvSpec(
            making["env"],
            "pacman_gym.env:PacManEnv",
            max_episode_steps=making["maxEpisodeSteps"],
            kwargs={"env_id": making["env"], **options, **asdict(session.link)},
        )

    def _methods(self) -> dict[str, Callable[..., Any]]:
        """The single env's methods, each taking an agent and a game first."""
        batch = self._batch

        def restore(agent: int, game: int, snapshot: bytes, *, seed: int | None = None) -> tuple[Array, Any]:
            step = batch.restore(snapshot, game, seed)
            return step.observations[agent][game], rows_of(step.infos)[game]

        return {
            "action_masks": lambda agent, game: batch.action_masks()[agent][game],
            "episode_seed": lambda _, game: batch.session.episode_seed(game),
            "expert_actions": lambda agent, game, name: int(
                self.expert_actions(name)[self._agents.index(agent) * batch.count + game]
            ),
            "get_action_meanings": lambda *_: list(ACTION_MEANINGS),
            "render": lambda _, game: batch.render(game),
            "restore": restore,
            "snapshot": lambda _, game: batch.session.snapshot(game),
            "state": lambda _, game: batch.session.state(game),
        }

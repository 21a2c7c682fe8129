"""A batch of games in which ghosts are agents too. It needs Gymnasium 1.1 or later, and not PettingZoo."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, TypeVar

import numpy as np
from gymnasium.spaces import Space
from gymnasium.vector.utils import batch_space

from pacman_gym._arrays import Array, pack_actions, to_space
from pacman_gym._batch import BatchStep, Seeds
from pacman_gym._conventions import fixed_names
from pacman_gym._many_games import AutoresetMode, Infos, ManyGames
from pacman_gym._translate import Seed
from pacman_gym.errors import InputError

__all__ = ["PacManParallelVectorEnv"]

Value = TypeVar("Value")
Arrays = dict[str, Array]
Start = tuple[Arrays, dict[str, Infos]]
Step = tuple[Arrays, Arrays, Arrays, Arrays, dict[str, Infos]]


class PacManParallelVectorEnv(ManyGames):
    """What `pacman_gym.parallel_vec_env` returns. Its results are the vector env's, in a dict by agent.

    The agents of a game finish together, so they share the arrays of endings and infos. Each agent's infos
    also hold its own `action_mask`. `options` are those of `gym.make_vec` and of `parallel_env`.
    """

    def __init__(
        self,
        env_id: str,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        batch = self._make("makeParallelVec", env_id, num_envs, autoreset_mode, options)
        self.possible_agents = list(batch.agents)
        self.agents = list(batch.agents)
        self.observation_names = self._by_agent(batch.observation_names)
        self.single_state_space = to_space(batch.session.description["stateSpace"])
        self.state_space = batch_space(self.single_state_space, batch.count)
        self._single_observation_spaces = self._by_agent(batch.observation_spaces)
        self._single_action_spaces = {agent: deepcopy(batch.action_space) for agent in batch.agents}
        self.observation_spaces = self._batched(self._single_observation_spaces)
        self.action_spaces = self._batched(self._single_action_spaces)
        self._fixed_names = fixed_names(batch.session.description)

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def single_observation_space(self, agent: str) -> Space[Any]:
        return self._single_observation_spaces[agent]

    def single_action_space(self, agent: str) -> Space[Any]:
        return self._single_action_spaces[agent]

    def reset(self, seed: Seeds = None, options: dict[str, Any] | None = None) -> Start:
        """An integer seed gives game i `seed + i`. `options` are the single env's, and `reset_mask`."""
        step, mask = self._reset(seed, options)
        return self._by_agent(step.observations), self._infos(step, mask)

    def step(self, actions: Mapping[str, Any]) -> Step:
        """An agent that is left out takes the no-op, which leaves a ghost to its own mind."""
        self.send(actions)
        return self.recv()

    def send(self, actions: Mapping[str, Any]) -> None:
        """The first half of `step`. The server plays while the caller works on, until it calls `recv`."""
        if not isinstance(actions, Mapping):
            raise InputError(f"step() takes a dict of actions by agent, not {type(actions).__name__}.")
        agents = self._batch.agents
        for stranger in actions.keys() - agents:
            raise InputError(f"Unknown agent {stranger!r}. Choose from: {', '.join(agents)}.")
        self._batch.send(b"".join(self._pack(agent, actions.get(agent)) for agent in agents))

    def recv(self) -> Step:
        """The second half of `step`."""
        step = self._batch.recv()
        return (
            self._by_agent(step.observations),
            self._by_agent(step.rewards),
            dict.fromkeys(self._batch.agents, step.terminated),
            dict.fromkeys(self._batch.agents, step.truncated),
            self._infos(step),
        )

    def action_masks(self) -> Arrays:
        """For each agent, shape (num_envs, 5), int8. It costs no message."""
        return self._by_agent(self._batch.action_masks())

    def expert_actions(self, name: str) -> Arrays:
        """What a built-in or shipped agent would do now, for each agent of the side that it plays."""
        return self._batch.expert_actions(name)

    def restore(self, snapshot: bytes, *, index: int | None = None, seed: Seed | None = None) -> Start:
        """Returns the observations and infos of the whole batch."""
        step = self._restore(snapshot, index, seed)
        return self._by_agent(step.observations), self._infos(step)

    def state(self) -> Array:
        """Each whole game as a row of numbers, for a centralised critic."""
        return self._batch.session.global_state().reshape(self.num_envs, -1)

    def game_state(self, index: int) -> dict[str, Any]:
        """One game as a `PacManState` dict."""
        return self._batch.session.state(index)

    def close(self) -> None:
        """Frees the games on the server. `reset` opens the env again."""
        self._batch.session.close()
        self.closed = True

    @property
    def unwrapped(self) -> PacManParallelVectorEnv:
        return self

    def __enter__(self) -> PacManParallelVectorEnv:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _pack(self, agent: str, actions: Any) -> bytes:
        if actions is None:
            return bytes(self.num_envs)
        try:
            return pack_actions(actions, self.num_envs, self._batch.action_count)
        except InputError as error:
            raise InputError(f"For {agent}: {error}") from None

    def _infos(self, step: BatchStep, mask: Array | None = None) -> dict[str, Infos]:
        shared = self._start_infos(step, mask) | {"_action_mask": np.ones(self.num_envs, np.bool_)}
        return self._by_agent(
            [
                {**shared, "action_mask": masks, **self._final_infos(step, agent)}
                for agent, masks in enumerate(self._batch.action_masks())
            ]
        )

    def _by_agent(self, values: list[Value]) -> dict[str, Value]:
        return dict(zip(self._batch.agents, values, strict=True))

    def _batched(self, spaces: dict[str, Space[Any]]) -> dict[str, Space[Any]]:
        return {agent: batch_space(space, self.num_envs) for agent, space in spaces.items()}

"""One game in which ghosts are agents too, as a PettingZoo `ParallelEnv`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Space

from pacman_gym._arrays import Array, ObservationReader, check_action, to_space
from pacman_gym._connection import Reply
from pacman_gym._game import OneGame
from pacman_gym._render import render_metadata
from pacman_gym._translate import Seed, encode_fields, wire_reset_options, wire_seed
from pacman_gym.errors import InputError

try:
    from pettingzoo import ParallelEnv
except ModuleNotFoundError as error:
    raise ImportError('pacman_gym.parallel_env needs PettingZoo. Run "pip install pettingzoo".') from error

__all__ = ["PacManParallelEnv"]

ByAgent = dict[str, Any]


class PacManParallelEnv(OneGame, ParallelEnv[str, Any, Any]):
    """All agents finish together. A ghost with no action, or an illegal one, follows its own mind.

    Each agent's info holds its `action_mask`.
    """

    def __init__(
        self, env_id: str, render_mode: str | None = None, tile_size: int | None = None, **options: Any
    ) -> None:
        description = self._make("makeParallel", env_id, render_mode, tile_size, options)
        self.metadata = {**render_metadata(), "name": env_id, "is_parallelizable": True}
        self.possible_agents = list(description["agents"])
        self.agents = []
        described = dict(zip(self.possible_agents, description["observationSpaces"], strict=True))
        self.observation_spaces = {agent: to_space(space) for agent, space in described.items()}
        self.action_spaces = {agent: to_space(description["actionSpace"]) for agent in described}
        self.observation_names = {agent: tuple(space.get("names", ())) for agent, space in described.items()}
        """For each agent, a name for each plane, or for the leading entries of a flat observation."""
        self.state_space = to_space(description["stateSpace"])
        self._readers = {agent: ObservationReader(space) for agent, space in described.items()}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: Seed | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """`options` may hold a `state` to start from, a `maze_id` or a `variant_id`."""
        reply = self._session.start("reset", seed=wire_seed(seed), **wire_reset_options(options))
        self._seed_np_random(seed)
        return self._observe(reply)

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not isinstance(actions, Mapping):
            raise InputError(f"step() takes a dict of actions by agent, not {type(actions).__name__}.")
        checked = {
            agent: check_action(action, self._action_count)
            for agent, action in actions.items()
            if action is not None
        }
        self._session.send_step(encode_fields(op="step", actions=checked))
        reply = self._session.receive_step()
        observations, infos = self._observe(reply)
        players = dict(zip(self.possible_agents, reply.header["players"], strict=True))
        rewards = {agent: float(player["reward"]) for agent, player in players.items()}
        terminated = {agent: player["terminated"] for agent, player in players.items()}
        truncated = {agent: player["truncated"] for agent, player in players.items()}
        self.agents = [agent for agent in players if not (terminated[agent] or truncated[agent])]
        return observations, rewards, terminated, truncated, infos

    def restore(self, snapshot: bytes, *, seed: Seed | None = None) -> tuple[ByAgent, ByAgent]:
        """Goes back to a snapshot. With a seed, the game's chance differs from there on."""
        return self._observe(self._session.restore(snapshot, seed=wire_seed(seed)))

    def expert_actions(self, name: str) -> dict[str, int]:
        """What a built-in or shipped agent would do now, for each agent of the side that it plays."""
        return {agent: int(actions[0]) for agent, actions in self._session.expert_actions(name).items()}

    def state(self) -> Array:
        """The whole game as numbers in `state_space`, for a centralised critic."""
        return self._session.global_state()

    def game_state(self) -> dict[str, Any]:
        """The game as a `PacManState` dict, which `reset(options={"state": ...})` takes back."""
        return self._session.state()

    def _observe(self, reply: Reply) -> tuple[ByAgent, ByAgent]:
        observations, infos = {}, {}
        for agent, player, frame in zip(
            self.possible_agents, reply.header["players"], reply.frames, strict=True
        ):
            observations[agent] = self._readers[agent].one(frame)
            infos[agent] = dict(zip(self._info_keys, player["info"], strict=True))
            infos[agent]["action_mask"] = np.array(player["actionMask"], np.int8)
        self.agents = list(self.possible_agents)
        if self.render_mode == "human":
            self.render()
        return observations, infos

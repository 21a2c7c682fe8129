"""One side of a team batch for a learner, and an opponent that plays the other."""

from __future__ import annotations

from typing import Any

import numpy as np

from pacman_gym._arrays import Array, join, pack_actions
from pacman_gym._batch import Batch
from pacman_gym._policies import as_batch_policy
from pacman_gym.errors import InputError


class Sides:
    """`player` is "pacman", "ghosts" or one ghost. Its rows are each of its agents' games in turn."""

    def __init__(self, batch: Batch, player: str, opponent: Any) -> None:
        self._batch = batch
        pacman = [place for place, agent in enumerate(batch.agents) if agent == "pacman"]
        ghosts = [place for place, agent in enumerate(batch.agents) if agent != "pacman"]
        choices = {agent: [place] for place, agent in enumerate(batch.agents)}
        choices |= {"ghosts": ghosts} if ghosts else {}
        if player not in choices:
            raise InputError(f"Unknown player {player!r}. Choose from: {', '.join(choices)}.")
        self.own = choices[player]
        """The learner's agents, as places in the batch's."""
        self.is_pacman = player == "pacman"
        self._others = ghosts if self.is_pacman else pacman
        self._episodes = np.arange(len(self._others) * batch.count)
        self.set_opponent(opponent)

    def set_opponent(self, opponent: Any) -> None:
        if opponent is None and not self.is_pacman:
            raise InputError(
                'Ghosts need a Pac-Man to chase. Give an opponent, such as "ppo-classic" or a model.'
            )
        if opponent is not None and not self._others:
            raise InputError("The opponent has nobody to play. Add the other side to players.")
        is_policy = not isinstance(opponent, str | None)
        self._opponent = as_batch_policy(opponent, batched=True) if is_policy else opponent

    def of_own(self, arrays: list[Array]) -> Array:
        return join([arrays[agent] for agent in self.own])

    def for_each_row(self, array: Array) -> Array:
        """From a value for each game."""
        return join([array] * len(self.own))

    def pack(self, actions: Any) -> bytes:
        """The whole batch's actions. A ghost that nobody plays takes the no-op, and follows its mind."""
        batch = self._batch
        own = pack_actions(actions, len(self.own) * batch.count, batch.action_count)
        if len(batch.agents) == 1:
            return own
        table = np.zeros((len(batch.agents), batch.count), np.uint8)
        table[self.own] = np.frombuffer(own, np.uint8).reshape(-1, batch.count)
        if self._opponent is not None:
            table[self._others] = self._opponent_actions().reshape(-1, batch.count)
        return table.tobytes()

    def begin_episodes(self, games: Array) -> None:
        """Gives these games' episodes new numbers, by which an opponent with memory knows to forget."""
        self._episodes[np.tile(games, len(self._others))] += len(self._episodes)

    def _opponent_actions(self) -> Array:
        batch = self._batch
        if isinstance(self._opponent, str):
            by_agent = batch.expert_actions(self._opponent)
            if batch.agents[self._others[0]] not in by_agent:
                raise InputError(f'The opponent "{self._opponent}" plays the side that is being trained.')
            return join([by_agent[batch.agents[agent]] for agent in self._others])
        masks, observations = (
            join([arrays[agent] for agent in self._others])
            for arrays in (batch.action_masks(), batch.latest_observations)
        )
        actions = self._opponent(observations, masks, self._episodes.copy())
        try:
            return np.frombuffer(pack_actions(actions, len(masks), batch.action_count), np.uint8)
        except InputError as error:
            raise InputError(f"From the opponent: {error}") from None

"""The exact optimum of a small game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pacman_gym._pool import ask_once, take_link_options
from pacman_gym._translate import wire_options

__all__ = ["Solution", "solve"]


@dataclass(frozen=True)
class Solution:
    value: float
    """The expected discounted reward of perfect play from the start, with no limit on steps."""
    discount: float
    states: int
    """How many states play can reach."""
    agent_values: dict[str, float]
    """What `value` is for each of the `agents`, worked out from its move in each state."""


def solve(
    env_id: str = "PacMan-Tiny-v0",
    *,
    discount: float | None = None,
    max_states: int | None = None,
    agents: Sequence[str] = (),
    **options: Any,
) -> Solution:
    """Solves a game by value iteration over the engine's own rules, as "pacman-gym solve" does.

    `discount` is 0.99 by default, and a game with more than `max_states` (250,000) is refused.
    `agents` names built-in or shipped agents to measure too. `options` are those of `gym.make`.
    """
    reply = ask_once(
        take_link_options(options),
        op="solve",
        env=env_id,
        options=wire_options(options),
        discount=discount,
        maxStates=max_states,
        agents=agents,
    )
    values = dict(zip(agents, map(float, reply["agentValues"]), strict=True))
    return Solution(float(reply["value"]), float(reply["discount"]), reply["states"], values)

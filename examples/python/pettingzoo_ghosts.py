"""Trains the ghosts through PettingZoo, against a scripted Pac-Man. They share one linear Q-function."""

import argparse

import numpy as np
from numpy.typing import NDArray

import pacman_gym

WAYS = ("up", "right", "left", "down")  # Actions 1 to 4.
DISCOUNT, LEARNING_RATE, EXPLORATION = 0.8, 0.02, 0.2
Floats = NDArray[np.floating]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--episodes", type=int, default=200)
parser.add_argument("--test-episodes", type=int, default=200)
args = parser.parse_args()

env = pacman_gym.parallel_env("PacMan-Small-v0", rules={"lives": 1}, max_steps=300)
ghosts = [agent for agent in env.possible_agents if agent != "pacman"]
random = np.random.default_rng(0)


def columns(agent: str, *facts: str) -> list[list[int]]:
    """Where an agent's observation holds these facts, with a row for each direction."""
    return [[env.observation_names[agent].index(f"{way}.{fact}") for fact in facts] for way in WAYS]


PACMAN_FACTS = columns("pacman", "open", "dot", "ghostAhead")
GHOST_FACTS = columns(ghosts[0], "open", "pacman", "closer", "ally")
FRIGHTENED = env.observation_names[ghosts[0]].index("frightened")
weights = np.zeros((2, len(GHOST_FACTS[0])))  # One row for hunting, and one for fleeing.


def pacman_action(observation: Floats) -> int:
    return 1 + int(np.argmax(observation[PACMAN_FACTS] @ [10, 1, -1]))


def ghost_values(observation: Floats) -> Floats:
    values: Floats = observation[GHOST_FACTS] @ weights[int(observation[FRIGHTENED])]
    return values


def ghost_action(observation: Floats, mask: NDArray[np.int8], exploration: float) -> int:
    liking = random.random(4) if random.random() < exploration else ghost_values(observation)
    return 1 + int(np.argmax(np.where(mask[1:], liking + 1e-6 * random.random(4), -np.inf)))


def play(seed: str, training: bool) -> bool:
    """Plays one episode, and says whether the ghosts caught Pac-Man."""
    seen, infos = env.reset(seed=seed)
    while env.agents:
        exploration = EXPLORATION if training else 0
        actions = {
            ghost: ghost_action(seen[ghost], infos[ghost]["action_mask"], exploration) for ghost in ghosts
        }
        after, rewards, terminated, _, infos = env.step(actions | {"pacman": pacman_action(seen["pacman"])})
        for ghost in ghosts if training else ():
            future = 0 if terminated[ghost] else ghost_values(after[ghost]).max()
            way = actions[ghost] - 1
            error = rewards[ghost] + DISCOUNT * future - ghost_values(seen[ghost])[way]
            weights[int(seen[ghost][FRIGHTENED])] += LEARNING_RATE * error * seen[ghost][GHOST_FACTS[way]]
        seen = after
    return bool(infos["pacman"]["lives"] == 0)


def catch_rate() -> float:
    return float(np.mean([play(f"test/{episode}", training=False) for episode in range(args.test_episodes)]))


print(f"catch rate before: {catch_rate():.2f}")
for episode in range(args.episodes):
    play(f"train/{episode}", training=True)
print(f"catch rate after: {catch_rate():.2f}")

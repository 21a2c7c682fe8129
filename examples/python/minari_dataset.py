"""Records games as a Minari dataset, reads it back, and plays each one again to check it."""

import argparse
import warnings
from typing import Any

import gymnasium as gym
import minari
import numpy as np

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--episodes", type=int, default=20)
parser.add_argument("--name", default="pacman/small-random-v0")
args = parser.parse_args()

warnings.filterwarnings("ignore", r"`\w+` is set to None")  # Author and links matter only for publishing.
env: Any = minari.DataCollector(gym.make("pacman_gym:PacMan-Small-v0"), record_infos=True)
env.action_space.seed(0)
for _ in range(args.episodes):
    env.reset()  # Minari picks a 64-bit seed, and stores it with the episode.
    done = False
    while not done:
        action = env.action_space.sample(mask=env.unwrapped.action_masks())
        _, _, terminated, truncated, _ = env.step(action)
        done = terminated or truncated
env.create_dataset(args.name, algorithm_name="random", description="Random legal moves in the small maze.")

dataset = minari.load_dataset(args.name)
again = dataset.recover_environment()
reproduced = 0
stored = dataset.storage.get_episode_metadata(dataset.episode_indices)
for episode, metadata in zip(dataset, stored, strict=True):
    observations = [again.reset(seed=int(metadata["seed"]))[0]]
    observations += [again.step(action)[0] for action in episode.actions]
    reproduced += np.array_equal(observations, episode.observations)
print(f"steps: {dataset.total_steps}")
print(f"episodes reproduced: {reproduced}")

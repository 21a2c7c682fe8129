"""Trains sb3-contrib's MaskablePPO with a CNN, on a window around Pac-Man and no engineered features."""

import argparse
from typing import Any

import torch
from sb3_contrib import MaskablePPO

import pacman_gym
from pacman_gym.sb3 import PlanesExtractor, make_vec_env

WINDOW: Any = {"type": "local", "radius": 3}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--env", default="PacMan-Small-v0")
parser.add_argument("--steps", type=int, default=1_000_000)
parser.add_argument("--episodes", type=int, default=200)
args = parser.parse_args()

torch.set_num_threads(1)
model = MaskablePPO(
    "CnnPolicy",
    make_vec_env(args.env, 64, observation=WINDOW),
    policy_kwargs={"features_extractor_class": PlanesExtractor, "net_arch": []},
    n_steps=16,
    batch_size=128,
    n_epochs=2,
    learning_rate=2e-3,
    gamma=0.95,
    ent_coef=0.01,
    seed=0,
)

before = pacman_gym.evaluate(model, args.env, args.episodes, observation=WINDOW)
model.learn(args.steps)
after = pacman_gym.evaluate(model, args.env, args.episodes, observation=WINDOW)
print(f"mean score before: {before.score['mean']:.0f}")
print(f"mean score after: {after.score['mean']:.0f}")
print(f"clear rate: {after.clear_rate:.3f}")

"""Trains Stable-Baselines3's PPO with the default rewards, then evaluates it on games that it never saw."""

import argparse
import time
from pathlib import Path

import torch
from stable_baselines3 import PPO

import pacman_gym

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--env", default="PacMan-Classic-v0")
parser.add_argument("--steps", type=int, default=2_000_000)
parser.add_argument("--episodes", type=int, default=1000)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--out", type=Path, default="runs/sb3-ppo.zip")
args = parser.parse_args()

torch.set_num_threads(1)  # The network is too small to gain from more.
envs = pacman_gym.sb3.make_vec_env(args.env, 256)
model = PPO(
    "MlpPolicy",
    envs,
    n_steps=32,
    batch_size=1024,
    n_epochs=2,
    learning_rate=lambda remaining: 2e-3 * remaining,
    ent_coef=0.01,
    seed=args.seed,
)
started = time.monotonic()
model.learn(args.steps)
print(f"training seconds: {time.monotonic() - started:.0f}")
args.out.parent.mkdir(parents=True, exist_ok=True)
model.save(args.out)

results = pacman_gym.evaluate(model, args.env, args.episodes)
print(f"clear rate: {results.clear_rate:.3f}")
print(f"mean score: {results.score['mean']:.0f}")

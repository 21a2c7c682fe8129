"""Enters Stable-Baselines3's PPO in the benchmark. The baseline sb3-ppo comes from this script."""

import argparse

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

from pacman_gym import benchmark

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--tasks", nargs="+", help="default: all")
parser.add_argument("--steps", type=int, help="a smaller budget than the task's, for a quick try")
parser.add_argument("--out", default="runs/sb3-ppo.benchmark.json")
args = parser.parse_args()

GAMES, ROLLOUT_STEPS = 256, 32
NOTES = "Stable-Baselines3's PPO with a 64-64 MLP, as in examples/python/benchmark_sb3.py"
# Arcade's points put no cost on a death, so it trains on the rewards that our own PPO takes there.
REWARDS = {"arcade-v0": {"death": -20, "ghost": 2, "fruit": 6, "power_pellet": -2}}

torch.set_num_threads(1)  # The network is too small to gain from more.


def learner(run: benchmark.Run) -> PPO:
    envs = VecNormalize(run.make_sb3_vec(GAMES, rewards=REWARDS.get(run.task)), norm_obs=False)
    model = PPO(
        "MlpPolicy",
        envs,
        n_steps=ROLLOUT_STEPS,
        batch_size=1024,
        n_epochs=2,
        learning_rate=lambda remaining: 3e-3 * remaining,
        gae_lambda=0.8,
        ent_coef=0.01,
        policy_kwargs={"activation_fn": torch.nn.ReLU},
        seed=run.seed,
    )
    # SB3 finishes the rollout that passes its budget, so it is asked for whole rollouts.
    return model.learn(run.budget - run.budget % (GAMES * ROLLOUT_STEPS))


scores = benchmark.run(learner, name="sb3-ppo", notes=NOTES, out=args.out, tasks=args.tasks, steps=args.steps)
for task in scores["tasks"]:
    print(f"{task['task']}: {task['score']['value']:.1f}")

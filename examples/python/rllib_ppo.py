"""Trains RLlib's PPO on a local Ray cluster. Each env runner starts its own server.

On a larger cluster, every machine needs Node.js and pacman-gym.
"""

import argparse
from typing import Any

import gymnasium as gym
import ray
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.default_model_config import DefaultModelConfig
from ray.tune.registry import register_env

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--env", default="PacMan-Classic-v0")
parser.add_argument("--max-steps", type=int, default=1000, help="of an episode")
parser.add_argument("--iterations", type=int, default=50)
args = parser.parse_args()


def make_env(options: dict[str, Any]) -> gym.Env[Any, Any]:
    """Runs inside each runner, where the `pacman_gym:` prefix imports the package."""
    return gym.make(f"pacman_gym:{args.env}", **options)


ray.init(address="local", num_cpus=3, include_dashboard=False)
register_env("pacman", make_env)
algorithm = (
    PPOConfig()
    .environment("pacman", env_config={"max_steps": args.max_steps})
    .env_runners(num_env_runners=2, num_envs_per_env_runner=16)
    .rl_module(model_config=DefaultModelConfig(fcnet_hiddens=[64, 64]))
    .training(
        lr=3e-3, train_batch_size_per_learner=2048, minibatch_size=128, num_epochs=4, gamma=0.95, lambda_=0.8
    )
    .debugging(seed=0)
    .build_algo()
)
for iteration in range(1, args.iterations + 1):
    sampled = algorithm.train()["env_runners"]
    print(f"return {iteration}: {sampled.get('episode_return_mean', float('nan')):.2f}", flush=True)
print(f"env runners: {algorithm.env_runner_group.num_healthy_remote_workers()}")
algorithm.stop()
ray.shutdown()

"""Trains RLlib's PPO on a local Ray cluster. Each env runner starts its own server.

On a larger cluster, every machine needs Node.js and pacman-gym.
"""

import argparse
import os
import site
import tempfile
from pathlib import Path
from typing import Any

import gymnasium as gym

REAL_HOME = {name: os.environ[name] for name in ("HOME", "USERPROFILE") if name in os.environ}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--env", default="PacMan-Classic-v0")
parser.add_argument("--max-steps", type=int, default=1000, help="of an episode")
parser.add_argument("--iterations", type=int, default=50)
args = parser.parse_args()


def keep_ray_on_this_machine(home: Path) -> None:
    """Loopback only, and no usage reports. It must run before Ray is imported."""
    # Even with reports off, Ray queries cloud metadata addresses unless this file is in the home folder.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    # Packages installed with `pip --user` stay within the runners' reach.
    os.environ["PYTHONUSERBASE"] = site.getuserbase()
    os.environ.update(HOME=str(home), USERPROFILE=str(home))
    os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")


def make_env(options: dict[str, Any]) -> gym.Env[Any, Any]:
    """Runs inside each runner, where the `pacman_gym:` prefix imports the package."""
    os.environ.update(REAL_HOME)  # Some installs of Node.js find themselves through it.
    return gym.make(f"pacman_gym:{args.env}", **options)


def train() -> None:
    import ray
    from ray.rllib.algorithms.ppo import PPOConfig
    from ray.rllib.core.rl_module.default_model_config import DefaultModelConfig
    from ray.tune.registry import register_env

    ray.init(address="local", num_cpus=3, include_dashboard=False)
    register_env("pacman", make_env)
    algorithm = (
        PPOConfig()
        .environment("pacman", env_config={"max_steps": args.max_steps})
        .env_runners(num_env_runners=2, num_envs_per_env_runner=16)
        .rl_module(model_config=DefaultModelConfig(fcnet_hiddens=[64, 64]))
        .training(
            lr=3e-3,
            train_batch_size_per_learner=2048,
            minibatch_size=128,
            num_epochs=4,
            gamma=0.95,
            lambda_=0.8,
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


with tempfile.TemporaryDirectory() as folder:
    keep_ray_on_this_machine(Path(folder))
    train()

"""What `npm run bench` times in Python. Each has its own process, since the peers have their own environment.

A workload sets itself up and returns a function that does some work and says how many steps that was.
Every step writes its observations, and the resets between episodes are included.
"""

import itertools
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

CLASSIC = "pacman_gym:PacMan-Classic-v0"
ROOT = Path(__file__).resolve().parents[2]

Work = Callable[[], int]


def random_actions(choices: int, count: int) -> Iterator[Any]:
    return itertools.cycle(np.random.default_rng(0).integers(choices, size=(256, count), dtype=np.int32))


def stepping(step: Callable[[Any], Any], choices: int, count: int) -> Work:
    actions = random_actions(choices, count)

    def work() -> int:
        step(next(actions))
        return count

    return work


def single(env_id: str = CLASSIC) -> Work:
    import gymnasium as gym

    env: Any = gym.make(env_id)
    env.reset(seed=0)
    actions = itertools.cycle(np.random.default_rng(0).integers(env.action_space.n, size=4096).tolist())

    def work() -> int:
        _, _, terminated, truncated, _ = env.step(next(actions))
        if terminated or truncated:
            env.reset()
        return 1

    return work


def vector(count: int, **options: Any) -> Work:
    import gymnasium as gym

    envs = gym.make_vec(CLASSIC, count, **options)
    envs.reset(seed=0)
    return stepping(envs.step, 5, count)


def sb3_ppo(sizes: dict[str, Any]) -> Work:
    import torch
    from stable_baselines3 import PPO

    from pacman_gym.sb3 import make_vec_env

    torch.set_num_threads(1)
    games: int = sizes["games"]
    horizon: int = sizes["rolloutSteps"]
    model = PPO(
        "MlpPolicy",
        make_vec_env(CLASSIC.partition(":")[2], games),
        n_steps=horizon,
        batch_size=sizes["batchSize"],
        n_epochs=sizes["epochs"],
        policy_kwargs={"net_arch": sizes["hidden"]},
        device="cpu",
    )

    def work() -> int:
        model.learn(games * horizon, reset_num_timesteps=False)
        return games * horizon

    return work


def round_trip() -> Work:
    import zmq

    pipe = subprocess.PIPE
    server = subprocess.Popen(["node", ROOT / "dist/bench/python/echo-server.js"], stdin=pipe, stdout=pipe)
    assert server.stdout
    socket = zmq.Context().socket(zmq.DEALER)
    socket.connect(server.stdout.readline().decode().strip())

    def work(keep_alive: object = server) -> int:
        socket.send(b"x")
        socket.recv()
        return 1

    return work


def ale_single() -> Work:
    return single("ale_py:ALE/MsPacman-v5")


def ale_vector(count: int) -> Work:
    from ale_py.vector_env import AtariVectorEnv

    envs = AtariVectorEnv("ms_pacman", count)
    envs.reset(seed=0)
    return stepping(envs.step, envs.single_action_space.n, count)


def envpool_task(task: str, count: int) -> Work:
    import envpool

    envs = envpool.make_gymnasium(task, num_envs=count)
    envs.reset()
    return stepping(envs.step, envs.action_space.n, count)


def jumanji_pacman(count: int) -> Work:
    import jax
    import jumanji
    from jumanji.wrappers import VmapAutoResetWrapper

    envs = VmapAutoResetWrapper(jumanji.make("PacMan-v1"))
    state, _ = jax.jit(envs.reset)(jax.random.split(jax.random.PRNGKey(0), count))
    compiled = jax.jit(envs.step)

    def step(actions: Any) -> None:
        nonlocal state
        state, _ = jax.block_until_ready(compiled(state, actions))

    return stepping(step, 4, count)


def pufferlib_pacman(count: int) -> Work:
    from pufferlib.ocean.pacman.pacman import Pacman

    envs = Pacman(count)
    envs.reset(0)
    return stepping(envs.step, 4, count)


def steps_per_second(work: Work, seconds: float) -> float:
    steps, started = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - started) < seconds:
        steps += work()
    return steps / elapsed


def main() -> None:
    """Reads a duration from each line of stdin, and answers with the rate over that long."""
    # Some peers print banners, from C too, so stdout is kept for the answers alone.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    work = globals()[sys.argv[1]](**json.loads(sys.argv[2]))
    work()
    for line in sys.stdin:
        print(steps_per_second(work, float(line)), file=answers)


if __name__ == "__main__":
    main()

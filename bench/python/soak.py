"""Shows whether a server's memory and speed stay flat over a long run, with sessions opening and closing.

It starts its own server, on a private address, and prints JSON.
"""

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import psutil
import zmq

import pacman_gym

CLI = Path(__file__).resolve().parents[2] / "dist/cli/main.js"
BATCHES = [
    ("PacMan-Classic-v0", 1024, {"observation": "vector"}),
    ("PacMan-Classic-v0", 512, {"autoreset_mode": "same-step"}),
    ("PacMan-Small-v0", 1024, {"observation": "grid"}),
    ("PacMan-Procedural-v0", 64, {}),
    ("PacMan-Berkeley-v0", 256, {"observation": "vector"}),
    ("PacMan-Tiny-v0", 4096, {"observation": "discrete"}),
]
STEPS_PER_SESSION = 150
MEBIBYTE = 2**20

random = np.random.default_rng(0)


def play_round(address: str, seed: int) -> int:
    """Opens and closes every kind of session, and returns the game steps that it took."""
    pacman_gym.parallel_env("PacMan-Duel-v0", address=address).reset(seed=seed)  # Dropped, and never closed.
    call_and_vanish(address, op="makeVec", env="PacMan-Classic-v0", count=256)
    for env_id, count, options in BATCHES:
        envs: Any = gym.make_vec(env_id, count, address=address, **options)  # type: ignore[arg-type]
        envs.reset(seed=seed)
        for actions in random.integers(5, size=(STEPS_PER_SESSION, count)):
            envs.step(actions)
        envs.restore(envs.snapshot())
        envs.close()

    env = gym.make("PacMan-Classic-v0", address=address, render_mode="rgb_array")
    env.reset(seed=seed)
    env.render()
    env.close()
    return STEPS_PER_SESSION * sum(count for _, count, _ in BATCHES)


def call_and_vanish(address: str, **fields: Any) -> Any:
    with zmq.Context() as context, context.socket(zmq.DEALER) as socket:
        socket.rcvtimeo, socket.linger = 30_000, 0
        socket.connect(address)
        socket.send_json({"v": 1, "id": 0, **fields})
        return socket.recv_json()


def soak(address: str, server: psutil.Process, steps: int, seconds: float) -> dict[str, Any]:
    rounds: list[tuple[float, ...]] = []
    both = (server, psutil.Process())
    done, started = 0, time.monotonic()
    while done < steps and time.monotonic() - started < seconds:
        before = [sum(process.cpu_times()[:2]) for process in both]
        played = play_round(address, seed=len(rounds))
        done += played
        sizes = [process.memory_info().rss / MEBIBYTE for process in both]
        spent = [sum(process.cpu_times()[:2]) - cpu for process, cpu in zip(both, before, strict=True)]
        rounds.append((*sizes, *(cpu / played * 1e9 for cpu in spent)))

    def by_tenth(column: int) -> list[int]:
        parts = np.array_split([row[column] for row in rounds], min(10, len(rounds)))
        return [round(statistics.median(part)) for part in parts]

    return {
        "steps": done,
        "seconds": round(time.monotonic() - started),
        "sessions": len(rounds) * (len(BATCHES) + 3),
        "serverMiBByTenth": by_tenth(0),
        "pythonMiBByTenth": by_tenth(1),
        "serverCpuNanosecondsPerStepByTenth": by_tenth(2),
        # Other work on the machine raises both costs together.
        "pythonCpuNanosecondsPerStepByTenth": by_tenth(3),
        "usageAtEnd": call_and_vanish(address, op="hello")["usage"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100_000_000)
    parser.add_argument("--seconds", type=float, default=1200, help="stops here, whatever the steps")
    args = parser.parse_args()
    with subprocess.Popen(["node", CLI, "serve", "--json"], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            address = json.loads(server.stdout.readline())["address"]
            print(json.dumps(soak(address, psutil.Process(server.pid), args.steps, args.seconds)))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()

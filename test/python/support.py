"""Real processes for the tests: Node scripts, the command line, servers and other Pythons."""

import json
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
import zmq
from gymnasium.utils.env_checker import data_equivalence

ROOT = Path(__file__).resolve().parents[2]
CLI = ["node", str(ROOT / "dist/cli/main.js")]
EXAMPLES = ROOT / "examples/python"
CLASSIC, SMALL = "PacMan-Classic-v0", "PacMan-Small-v0"

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork and no SIGSTOP")


def run(*command, **kwargs):
    done = subprocess.run([str(part) for part in command], capture_output=True, encoding="utf-8", **kwargs)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def node(script):
    """What the script returns, with the TypeScript library as `gym`."""
    source = f"import * as gym from 'pacman-gym'; console.log(JSON.stringify((() => {{ {script} }})()));"
    return json.loads(run("node", "--input-type=module", cwd=ROOT, input=source))


def python_command(script):
    return [sys.executable, "-c", "import gymnasium as gym, pacman_gym\n" + textwrap.dedent(script)]


def run_example(name, *args, **variables):
    """The figures that the example printed as `name: number`."""
    output = run(sys.executable, EXAMPLES / name, *args, env=os.environ | variables)
    pairs = (line.rpartition(": ") for line in output.splitlines())
    return {key: float(value) for key, _, value in pairs if value.lstrip("-").replace(".", "").isdigit()}


class Served:
    """A `pacman-gym serve` process."""

    def __init__(self, *flags):
        self.process = subprocess.Popen([*CLI, "serve", "--json", *map(str, flags)], stdout=subprocess.PIPE)
        with self.process.stdout as stdout:
            self.address = json.loads(stdout.readline())["address"]

    def usage(self):
        with zmq.Context() as context, context.socket(zmq.DEALER) as socket:
            socket.rcvtimeo, socket.linger = 20_000, 0
            socket.connect(self.address)
            socket.send_json({"v": 1, "id": 0, "op": "hello"})
            return socket.recv_json()["usage"]


def servers_of(pid=None):
    """The private servers that a process has running."""
    children = (child for child in psutil.Process(pid).children() if is_alive(child))
    return [child for child in children if "private-server" in " ".join(child.cmdline())]


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.02)


def assert_same(ours, theirs):
    assert data_equivalence(ours, theirs, exact=True), f"{ours}\n differs from \n{theirs}"


def random_actions(shape, seed=0):
    return np.random.default_rng(seed).integers(5, size=shape)


def play(env, actions):
    """The steps up to the end of the episode, as plain data."""
    steps = []
    for action in actions:
        observation, reward, terminated, truncated, info = env.step(action)
        steps.append([np.ravel(observation).tolist(), reward, terminated, truncated, list(info.values())])
        if terminated or truncated:
            break
    return steps

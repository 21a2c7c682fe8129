"""Real processes for the tests: Node scripts, the command line, servers and other Pythons."""

import json
import os
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest
import zmq

from pacman_gym import ServerError

ROOT = Path(__file__).resolve().parents[2]
CLI = ["node", str(ROOT / "dist/cli/main.js")]
EXAMPLES = ROOT / "examples/python"
CLASSIC, SMALL = "PacMan-Classic-v0", "PacMan-Small-v0"

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork and no SIGSTOP")


def run(*command, **kwargs):
    done = subprocess.run([str(part) for part in command], capture_output=True, encoding="utf-8", **kwargs)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


NODE_LOOP = """
import { createInterface } from 'node:readline';
import * as gym from 'pacman-gym';
for await (const line of createInterface(process.stdin))
  console.log(JSON.stringify(new Function('gym', JSON.parse(line))(gym)));
"""
_node_loop = None


def node(script):
    """What the script returns, with the TypeScript library as `gym`. One Node runs them all."""
    global _node_loop
    if _node_loop is None or _node_loop.poll() is not None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        _node_loop = subprocess.Popen(["node", "--input-type=module", "-e", NODE_LOOP], cwd=ROOT, **pipes)
    print(json.dumps(script), file=_node_loop.stdin, flush=True)
    answer = _node_loop.stdout.readline()
    assert answer, f"Node exited with status {_node_loop.wait()}"
    return json.loads(answer)


def python_command(script):
    return [sys.executable, "-c", "import gymnasium as gym, pacman_gym\n" + textwrap.dedent(script)]


def run_example(name, *args, **variables):
    """The figures that the example printed as `name: number`."""
    output = run(sys.executable, EXAMPLES / name, *args, env=os.environ | variables)
    pairs = (line.rpartition(": ") for line in output.splitlines())
    return {key: float(value) for key, _, value in pairs if value.lstrip("-").replace(".", "").isdigit()}


class Served:
    """A `pacman-gym serve` process."""

    def __init__(self, *flags, command=(*CLI, "serve", "--json")):
        self.process = subprocess.Popen([*command, *map(str, flags)], stdout=subprocess.PIPE, cwd=ROOT)
        with self.process.stdout as stdout:
            self.address = json.loads(stdout.readline())["address"]

    def stop(self):
        if self.process.poll() is None:
            psutil.Process(self.process.pid).resume()
            self.process.terminate()
        self.process.wait()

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


def server_of(env):
    """The process that a single env's game runs in."""
    return psutil.Process(env.unwrapped._session._connection.server.process.pid)


@contextmanager
def timing_out(session, server):
    """Pauses a server, and expects a timeout. Only this call's is short, so a busy machine fails no other."""
    link, process = session.link, psutil.Process(server.process.pid)
    session.link = replace(link, timeout=0.05)
    process.suspend()
    wait_until(lambda: process.status() == psutil.STATUS_STOPPED)
    with pytest.raises(ServerError, match=r"did not answer within 0\.05 s"):
        yield
    process.resume()
    session.link = link


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition, seconds=20, pause=0.01):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(pause)


def is_same(ours, theirs):
    """In types and in every bit. Gymnasium's `data_equivalence` takes ten times as long as a step."""
    if type(ours) is not type(theirs):
        return False
    if isinstance(ours, dict):
        return ours.keys() == theirs.keys() and all(is_same(ours[key], theirs[key]) for key in ours)
    if isinstance(ours, np.ndarray):
        if (ours.dtype, ours.shape) != (theirs.dtype, theirs.shape):
            return False
        return (
            all(map(is_same, ours.flat, theirs.flat))
            if ours.dtype == object
            else ours.tobytes() == theirs.tobytes()
        )
    if isinstance(ours, list | tuple):
        return len(ours) == len(theirs) and all(map(is_same, ours, theirs))
    return bool(ours == theirs)


def assert_same(ours, theirs):
    assert is_same(ours, theirs), f"{ours}\n differs from \n{theirs}"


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


def play_gymnasium(env):
    """The observations and rewards of a short episode from seed 0, each checked against its space."""
    steps = [(env.reset(seed=0)[0], 0)]
    for action in random_actions(30):
        observation, reward, terminated, truncated, _ = env.step(action)
        assert env.observation_space.contains(observation)
        steps.append((observation, reward))
        if terminated or truncated:
            break
    return steps


def play_parallel(env):
    """The same for a PettingZoo env, to the end."""
    steps = [(env.reset(seed=0)[0], {})]
    while env.agents:
        observations, rewards, *_ = env.step(
            dict(zip(env.agents, random_actions(9, len(steps)), strict=False))
        )
        assert all(env.observation_space(agent).contains(seen) for agent, seen in observations.items())
        steps.append((observations, rewards))
    assert len(steps) > 1
    return steps

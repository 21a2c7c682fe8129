"""Who starts and stops the server: exits, kills, forks, threads, and a missing Node."""

import gc
import json
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import pytest

import pacman_gym
from pacman_gym import InputError, ServerError
from pacman_gym._node import find_node
from support import (
    ROOT,
    SMALL,
    assert_same,
    is_alive,
    play,
    posix_only,
    python_command,
    random_actions,
    run,
    server_of,
    servers_of,
    wait_until,
)

ACTIONS = random_actions(60).tolist()
START = f"env = gym.make('{SMALL}'); env.reset(seed=0)\n"
READY = "print('ready', flush=True)\n"


@pytest.fixture
def owner(scratch):
    """Starts a Python that runs a script up to READY, and gives that process and its server."""
    processes = []

    def start(script):
        variables = os.environ | {"TMPDIR": str(scratch)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = subprocess.Popen(
            python_command(script), env=variables, text=True, start_new_session=True, **pipes
        )
        processes.append(process)
        assert process.stdout.readline() == "ready\n"
        [server] = servers_of(process.pid)
        return process, server

    yield start
    for process in processes:
        process.kill()
        process.wait()
        process.stdin.close()
        process.stdout.close()


def episode(seed):
    env = gym.make(SMALL)
    env.reset(seed=seed)
    return play(env, ACTIONS)


def failure_of(script, **variables):
    done = subprocess.run(python_command(script), env=os.environ | variables, capture_output=True, text=True)
    assert "ServerError" in done.stderr
    return done.stderr


def test_killing_python_ends_its_server_within_5_seconds_and_leaves_no_file(owner, scratch):
    python, server = owner(START + READY + "while True: env.reset(); env.step(1)")
    assert sys.platform == "win32" or list(scratch.iterdir())
    python.kill()
    wait_until(lambda: not is_alive(server), 5)
    assert list(scratch.iterdir()) == []


@posix_only
def test_a_forked_child_does_not_keep_a_killed_parents_server_alive(owner):
    python, server = owner(
        START + "import os\nif os.fork() == 0: os.read(0, 1); os._exit(0)\n" + READY + "input()"
    )
    python.kill()
    wait_until(lambda: not is_alive(server), 5)


@pytest.mark.parametrize("fate", ["is_running", "suspend", "kill"])
def test_an_exit_without_close_leaves_nothing_whatever_became_of_the_server(owner, scratch, fate):
    python, server = owner(START + READY + "input()")
    getattr(server, fate)()
    python.stdin.write("\n")
    python.stdin.flush()
    assert python.wait(30) == 0
    assert not is_alive(server)
    assert list(scratch.iterdir()) == []


@posix_only
def test_the_server_survives_the_terminals_ctrl_c(owner):
    script = f"{START}try:\n  {READY}  input()\nexcept KeyboardInterrupt:\n  print(env.step(0)[4]['lives'])"
    python, _ = owner("import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n" + script)
    os.killpg(python.pid, signal.SIGINT)
    assert python.stdout.readline() == "3\n"


def test_programs_that_start_at_once_do_not_collide():
    command = python_command(START + "print(env.step(0)[4]['lives'])")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: run(*command), range(4))) == ["3\n"] * 4


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("context", multiprocessing.get_all_start_methods())
def test_envs_work_in_child_processes_which_never_stop_the_parents_server(context):
    ours = gym.make_vec(SMALL, 2)
    servers = servers_of()
    theirs = gym.make_vec(SMALL, 2, "async", {"context": context})
    assert_same(ours.reset(seed=0), theirs.reset(seed=0))
    assert_same(ours.step([2, 3]), theirs.step([2, 3]))
    theirs.close()
    ours.step([2, 3])
    assert servers_of() == servers


@posix_only
def test_an_env_inherited_by_a_fork_starts_afresh_and_leaves_the_parents_game_alone():
    script = """if True:
        import os, sys
        before = env.unwrapped.snapshot()
        if os.fork() == 0:
            try:
                env.step(3)
            except pacman_gym.ServerError as error:
                print(error)
            env.reset(seed=0)
            print(env.unwrapped.snapshot() == before)
            env.step(3)
            env.close()
            sys.exit()
        os.wait()
        print(env.unwrapped.snapshot() == before)
    """
    refusal, in_child, in_parent = run(*python_command(START + script)).splitlines()
    assert "forked. Call reset()" in refusal
    assert (in_child, in_parent) == ("True", "True")


def test_calls_that_need_no_env_reuse_a_second_server_which_ctrl_c_ends():
    env = gym.make(SMALL)
    value = pacman_gym.solve(num_ghosts=0).value
    [second] = set(servers_of()) - {server_of(env)}
    with pytest.raises(InputError):
        pacman_gym.solve("PacMan-Absent-v0")

    def interrupted(_):
        raise KeyboardInterrupt

    assert is_alive(second)
    with pytest.raises(KeyboardInterrupt):
        pacman_gym.evaluate(interrupted, SMALL, ghosts="built-in")
    assert servers_of() == [server_of(env)]
    assert pacman_gym.solve(num_ghosts=0).value == value


def test_threads_each_get_their_own_replies():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(episode, range(24))) == [episode(seed) for seed in range(24)]


def test_envs_that_are_dropped_without_close_are_freed(serve):
    server = serve("--max-sessions", 3)
    for _ in range(5):
        gym.make(SMALL, address=server.address).reset()
        gc.collect()
    assert server.usage()["sessions"] == 1


def test_the_sessions_of_a_killed_client_are_freed(server):
    script = f"envs = gym.make_vec('{SMALL}', 100, address={server.address!r})\n{READY}input()"
    with subprocess.Popen(python_command(script), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
        client.stdout.readline()
        assert server.usage()["games"] == 100
        client.kill()
    wait_until(lambda: not any(server.usage().values()))


def test_a_missing_node_says_what_to_install(scratch):
    assert "not on the PATH. Install Node.js 22.12" in failure_of(START, PATH=str(scratch))


@posix_only
@pytest.mark.parametrize(
    ("version", "is_supported"),
    {"18.19.0": 0, "20.18.3": 0, "20.19.0": 1, "21.7.3": 0, "22.11.0": 0, "22.12.0": 1, "24.0.0": 1}.items(),
)
def test_the_nodes_that_are_taken_are_those_of_engines(version, is_supported, scratch, monkeypatch):
    assert json.loads((ROOT / "package.json").read_text())["engines"]["node"] == "^20.19.0 || >=22.12.0"
    (scratch / "node").write_text(f"#!/bin/sh\necho v{version}\n")
    (scratch / "node").chmod(0o755)
    monkeypatch.setenv("PATH", str(scratch))
    if is_supported:
        assert find_node() == str(scratch / "node")
    else:
        with pytest.raises(ServerError, match=f"v{version}, which is not supported. Install Node.js 22.12"):
            find_node()


def test_a_server_that_dies_at_the_start_is_reported_with_its_stderr(scratch):
    (scratch / "broken.cjs").write_text("throw new Error('out of luck')")
    report = failure_of(START, NODE_OPTIONS=f"--require {scratch / 'broken.cjs'}")
    assert "exited with status 1. Its stderr:" in report
    assert "out of luck" in report

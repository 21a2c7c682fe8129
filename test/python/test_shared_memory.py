"""A batch's arrays come through shared memory where both sides can reach it, and by the wire elsewhere."""

import copy
import os
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import pytest

import pacman_gym._session
from pacman_gym import InputError, parallel_vec_env
from pacman_gym._shared_memory import map_memory
from support import (
    SMALL,
    assert_same,
    is_alive,
    python_command,
    random_actions,
    servers_of,
    timing_out,
    wait_until,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux shares memory")

GAMES = 64


def segments_of(pid):
    """The files in shared memory that a process has open."""
    links = (path for path in Path(f"/proc/{pid}/fd").iterdir() if path.exists())
    return [path for path in links if str(path.readlink()).startswith("/dev/shm/")]


def is_shared(envs):
    return bool(envs._batch.session.shared)


@pytest.mark.parametrize("copies", [True, False])
@pytest.mark.parametrize(
    ("env_id", "options"),
    [
        (SMALL, {"observation": "vector", "autoreset_mode": "same-step"}),
        (SMALL, {"observation": "local", "frame_stack": 2, "threads": 2}),
        ("PacMan-Tiny-v0", {"observation": "discrete", "autoreset_mode": "same-step"}),
    ],
)
def test_it_gives_the_arrays_of_the_wire(env_id, options, copies, monkeypatch):
    shared = gym.make_vec(env_id, 251, max_steps=7, copy=copies, **options)
    monkeypatch.setattr(pacman_gym._session, "map_memory", lambda _: None)
    wired = gym.make_vec(env_id, 251, max_steps=7, copy=copies, **options)
    assert (is_shared(shared), is_shared(wired)) == (True, False)
    assert_same(shared.reset(seed=0), wired.reset(seed=0))
    for actions in random_actions((16, 251)):
        assert_same(shared.step(actions), wired.step(actions))
        assert_same(shared.action_masks(), wired.action_masks())


def test_without_copies_only_the_observations_are_reused_as_in_gymnasium():
    for envs in gym.make_vec(SMALL, 2, copy=False), gym.make_vec(SMALL, 2, "sync", {"copy": False}):
        envs.reset(seed=0)
        observations, *rest = envs.step([2, 3])
        kept = copy.deepcopy(rest)
        observations[:] = 7  # They are writable, and writing does the games no harm.
        latest = [envs.step([2, 3])[0] for _ in range(3)][-1]
        assert_same(observations, latest)
        assert latest.max() <= 1
        assert_same(rest, kept)
    with pytest.raises(InputError, match="copy is True or False"):
        gym.make_vec(SMALL, 2, copy="no")


def test_reused_arrays_outlive_their_env_and_a_copy_of_it_has_its_own():
    envs = gym.make_vec(SMALL, 2, copy=False)
    observations = envs.reset(seed=0)[0]
    expected = observations.copy()
    twin = copy.deepcopy(envs)
    twin.step([2, 3])
    envs.close()
    assert is_shared(twin)
    assert_same(observations, expected)


def test_it_is_private_counted_and_given_back(serve):
    server = serve("--bind", "tcp://127.0.0.1:*")
    names = set(Path("/dev/shm").iterdir())
    envs = parallel_vec_env(SMALL, GAMES, address=server.address, observation="pixels")
    [segment] = segments_of(server.process.pid)
    status = segment.stat()
    assert (status.st_mode & 0o777, status.st_nlink) == (0o600, 0)
    assert status.st_size > 3 * GAMES * 84 * 84
    assert not [path for path in set(Path("/dev/shm").iterdir()) - names if path.samefile(segment)]

    before = server.usage()["memoryBytes"]
    envs._batch.session.ask("unshare")
    assert before - server.usage()["memoryBytes"] == status.st_size
    envs._batch.session.ask("share")
    envs.close()
    assert segments_of(server.process.pid) == []
    assert server.usage()["memoryBytes"] == 0


def test_a_server_with_no_room_for_it_uses_the_wire(serve):
    envs = gym.make_vec(SMALL, 600, observation="pixels", address=serve("--max-memory", 8).address)
    assert not is_shared(envs)
    assert_same(envs.reset(seed=0), gym.make_vec(SMALL, 600, observation="pixels").reset(seed=0))


def test_another_file_at_the_same_numbers_is_left_alone(tmp_path):
    """As when the server is behind a tunnel."""
    description = gym.make_vec(SMALL, GAMES)._batch.session.ask("share").header
    assert map_memory(description | {"token": "0" * 64}) is None
    assert map_memory(description | {"fd": 2**20}) is None
    (tmp_path / "other").write_text(description["token"])
    with (tmp_path / "other").open() as file:
        assert map_memory(description | {"pid": os.getpid(), "fd": file.fileno()}) is None


STEPPING = f"""
    envs = gym.make_vec("{SMALL}", 1024, copy=False, timeout=10_000)
    envs.reset(seed=0)
    actions = envs.action_space.sample()
    print("ready", flush=True)
    try:
        while True: envs.step(actions)
    except pacman_gym.ServerError as error:
        print(error)
"""


@pytest.mark.parametrize("victim", ["python", "server"])
def test_killing_either_side_in_mid_step_leaves_nothing(victim, scratch):
    variables = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(
        python_command(STEPPING), stdout=subprocess.PIPE, text=True, env=variables
    ) as python:
        assert python.stdout.readline() == "ready\n"
        [server] = servers_of(python.pid)
        # With no name, it lasts only as long as a process that has it open.
        assert [segment.stat().st_nlink for segment in segments_of(server.pid)] == [0]
        (python if victim == "python" else server).kill()
        python.wait(20)
        assert victim == "python" or "killed by signal 9" in python.stdout.read()
    wait_until(lambda: not is_alive(server), 5)
    assert list(scratch.iterdir()) == []


def test_after_a_step_that_timed_out_reset_gives_its_own_arrays(server):
    envs = gym.make_vec(SMALL, GAMES, address=server.address)
    expected = envs.reset(seed=0)
    with timing_out(envs._batch.session, server):
        envs.step([3] * GAMES)
    assert is_shared(envs)
    assert_same(envs.reset(seed=0), expected)

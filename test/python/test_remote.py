"""Clients of a running `pacman-gym serve`."""

import pickle
import sys

import gymnasium as gym
import numpy as np
import psutil
import pytest

from pacman_gym import InputError, ServerError
from support import (
    CLASSIC,
    CLI,
    EXAMPLES,
    SMALL,
    assert_same,
    play,
    random_actions,
    run,
    servers_of,
    wait_until,
)

ACTIONS = random_actions(50).tolist()


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    for name in ("server", "friend", "stranger"):
        run(*CLI, "keys", folder / name)
    return folder


def test_only_a_listed_key_gets_in(serve, keys):
    server = serve(
        "--bind", "tcp://127.0.0.1:*", "--key", keys / "server.key", "--allow", keys / "friend.pub"
    )

    def make(server_key=None, client_key=None):
        paths = {
            "server_key": server_key and keys / server_key,
            "client_key": client_key and keys / client_key,
        }
        return gym.make(SMALL, address=server.address, **paths)

    remote, local = make("server.pub", "friend.key"), gym.make(SMALL)
    remote.reset(seed=0)
    local.reset(seed=0)
    for refused in [(), ("server.pub", "stranger.key"), ("stranger.pub", "friend.key")]:
        with pytest.raises(ServerError, match="refused the connection"):
            make(*refused)
    assert play(pickle.loads(pickle.dumps(remote)), ACTIONS) == play(remote, ACTIONS) == play(local, ACTIONS)

    (keys / "newer.pub").write_text('{"version": 2}')
    for mistake, message in [
        (("newer.pub", "friend.key"), "newer format.*Upgrade"),
        (("server.pub", None), "go together"),
        (("server.pub", "friend.pub"), "client_key is not the right kind"),
        (("absent.pub", "friend.key"), "Cannot read server_key"),
    ]:
        with pytest.raises(InputError, match=message):
            make(*mistake)


def test_limits_are_refusals_that_leave_open_envs_alone(serve):
    server = serve("--max-games", 100, "--max-message", 1, "--max-memory", 8, "--max-threads", 1)
    before = servers_of()
    envs = gym.make_vec(SMALL, 60, address=server.address)
    envs.reset(seed=0)
    with pytest.raises(InputError, match="allows 100 games and 60 are in use"):
        gym.make_vec(SMALL, 60, address=server.address)
    with pytest.raises(InputError, match=r"(?i)memory"):
        gym.make_vec(SMALL, 40, address=server.address, observation="pixels", frame_stack=64)
    with pytest.raises(InputError, match="allows 1 threads"):
        gym.make_vec(SMALL, 4, address=server.address, threads=3)
    with pytest.raises(InputError, match="--max-message"):
        envs.restore(bytes(2**20))
    envs.step([0] * 60)
    envs.close()
    gym.make_vec(SMALL, 100, address=server.address).reset()
    assert servers_of() == before


def test_the_raw_client_example_plays_the_same_games_as_the_package(server):
    envs = gym.make_vec(CLASSIC, 256)
    envs.reset(seed=0)
    random = np.random.default_rng(0)
    for _ in range(100):
        observations, *_, infos = envs.step((random.random((256, 5)) * envs.action_masks()).argmax(axis=1))
    printed = run(sys.executable, EXAMPLES / "raw_client.py", server.address)
    assert printed == f"observations: {observations.shape}, total score: {infos['score'].sum()}\n"


def test_threads_play_the_same_games_and_end_with_their_env(serve):
    server = serve()  # Its own, in which no earlier test's threads are ending.
    options = {"address": server.address, "autoreset_mode": "same-step", "max_steps": 20}
    plain = gym.make_vec(CLASSIC, 70, **options)
    idle = psutil.Process(server.process.pid).num_threads()
    threaded = gym.make_vec(CLASSIC, 70, threads=3, **options)
    assert server.usage()["threads"] == 2
    assert psutil.Process(server.process.pid).num_threads() >= idle + 2
    assert_same(threaded.reset(seed=0), plain.reset(seed=0))
    for actions in random_actions((45, 70)):
        assert_same(threaded.step(actions), plain.step(actions))
    assert threaded.snapshot() == plain.snapshot()
    threaded.close()
    assert server.usage()["threads"] == 0
    wait_until(lambda: psutil.Process(server.process.pid).num_threads() <= idle)

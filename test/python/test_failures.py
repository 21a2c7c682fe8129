"""The server is killed, paused or replaced, and Python is interrupted, all in mid-step."""

import signal
import socket
import threading
import time

import gymnasium as gym
import psutil
import pytest

from pacman_gym import ServerError
from support import CLASSIC, play, posix_only, random_actions, server_of, timing_out

ACTIONS = random_actions(30).tolist()


def started(**options):
    env = gym.make(CLASSIC, **options).unwrapped
    env.reset(seed=0)
    return env


def paused(pid):
    process = psutil.Process(pid)
    process.suspend()
    return process


def soon(action):
    timer = threading.Timer(0.1, action)
    timer.start()
    return timer


def test_a_private_server_killed_in_mid_step_is_reported_and_reset_starts_another():
    expected = play(started(), ACTIONS)
    env, other = started(timeout=200), started()
    server = server_of(env)
    soon(paused(server.pid).kill)
    with pytest.raises(ServerError, match=rf"process {server.pid}.*(killed|exited)"):
        env.step(1)
    with pytest.raises(ServerError, match=r"Call reset\(\)"):
        env.step(1)
    # Each env reports its loss once, even to a reset, which would have gone on from the lost random stream.
    with pytest.raises(ServerError, match=rf"process {server.pid}"):
        other.reset()
    for survivor in (env, other):
        survivor.reset(seed=0)
        assert play(survivor, ACTIONS) == expected
    assert server_of(env) == server_of(other)


@pytest.mark.parametrize("end", ["kill", "terminate"])
def test_a_remote_server_that_ends_is_reported_without_waiting_for_the_timeout(serve, end):
    server = serve("--bind", "tcp://127.0.0.1:*")
    envs = gym.make_vec(CLASSIC, 8, address=server.address, timeout=10_000)
    envs.reset(seed=0)

    def step_until_it_fails():
        while True:
            envs.step([1] * 8)

    soon(getattr(server.process, end))
    with pytest.raises(ServerError, match=r"connection to tcp://127\.0\.0\.1:\d+ broke"):
        step_until_it_fails()
    envs.close()


def test_a_restarted_server_never_passes_for_the_old_one(serve):
    first = serve("--bind", "tcp://127.0.0.1:*")
    env = started(address=first.address)
    snapshot, expected = env.snapshot(), play(started(), ACTIONS)
    first.process.kill()
    first.process.wait()
    second = serve("--bind", first.address)
    with pytest.raises(ServerError, match=r"broke|restarted"):
        env.step(1)
    env.restore(snapshot)
    assert play(env, ACTIONS) == expected
    assert second.usage()["sessions"] == 1


def test_a_step_that_timed_out_is_not_applied_twice_and_its_reply_goes_to_nobody(server):
    env, other = started(address=server.address), started(address=server.address)
    with timing_out(env._session, server):
        env.step(3)
    with pytest.raises(ServerError, match="may or may not have moved the game"):
        env.step(3)
    assert play(other, ACTIONS) == play(started(), ACTIONS)

    once = started()
    once.step(3)
    assert env.snapshot() == once.snapshot()
    assert env.reset(seed=0)[1] == once.reset(seed=0)[1]
    assert play(env, ACTIONS) == play(once, ACTIONS)


def test_a_masked_reset_cannot_settle_a_step_in_doubt(server):
    envs = gym.make_vec(CLASSIC, 2, address=server.address)
    envs.reset(seed=0)
    with timing_out(envs._batch.session, server):
        envs.step([3, 3])
    with pytest.raises(ServerError, match="whole env"):
        envs.reset(options={"reset_mask": [True, False]})


def test_close_returns_while_the_server_is_paused_and_the_games_are_freed_later(server):
    envs = [started(address=server.address, timeout=10_000) for _ in range(400)]
    process = paused(server.process.pid)
    for env in envs:
        env.close()  # One second for each would pass the test's time limit.
    process.resume()
    kept = started(address=server.address)
    kept.close()
    assert server.usage()["sessions"] == 0


def test_an_absent_server_is_reported():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))  # Bound and not listening, so that nothing else can be there.
        with pytest.raises(ServerError, match=r'did not answer within 0\.1 s.*"pacman-gym serve"'):
            gym.make(CLASSIC, address=f"tcp://127.0.0.1:{reserved.getsockname()[1]}", timeout=0.1)


@posix_only
def test_after_ctrl_c_in_mid_step_reset_gets_its_own_reply(ctrl_c):
    env = started()
    process = paused(server_of(env).pid)
    soon(ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        env.step(3)
    process.resume()
    with pytest.raises(ServerError, match="interrupted"):
        env.step(3)
    assert env.reset(seed=0)[1]["score"] == 0
    assert play(env, ACTIONS) == play(started(), ACTIONS)


@posix_only
@pytest.mark.timeout(300, method="thread")  # The default method needs the alarm signal too.
@pytest.mark.filterwarnings("ignore:.*Frame.__dealloc__")
@pytest.mark.parametrize("copies", [True, False], ids=["by message", "by shared memory"])
def test_an_interrupt_at_any_moment_leaves_the_connection_sound(copies):
    envs = gym.make_vec(CLASSIC, 4, copy=copies)
    expected = envs.reset(seed=0)[0].tolist(), envs.step([2, 3, 2, 3])[0].tolist()

    def step_until_interrupted(seconds):
        signal.setitimer(signal.ITIMER_REAL, seconds)
        deadline = time.monotonic() + 0.5
        while time.monotonic() < deadline:  # Python drops an interrupt that lands in a finaliser.
            envs.step([1, 2, 3, 4])
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for microseconds in range(1, 1500, 3):
            with pytest.raises(KeyboardInterrupt):
                step_until_interrupted(microseconds / 1e6)
            assert (envs.reset(seed=0)[0].tolist(), envs.step([2, 3, 2, 3])[0].tolist()) == expected
    finally:
        signal.signal(signal.SIGALRM, previous)


@posix_only
@pytest.mark.timeout(300, method="thread")
def test_closing_another_env_in_mid_message_disturbs_nothing():
    """As a wrapper's `__del__` may, whenever the garbage collector runs."""
    envs, twin = gym.make_vec(CLASSIC, 4), gym.make_vec(CLASSIC, 4)
    spares = [gym.make("PacMan-Tiny-v0") for _ in range(100)]
    envs.reset(seed=0)
    twin.reset(seed=0)
    previous = signal.signal(signal.SIGALRM, lambda *_: spares.pop().close())
    try:
        while count := len(spares):
            signal.setitimer(signal.ITIMER_REAL, count * 3e-6)
            while len(spares) == count:
                assert envs.step([1, 2, 3, 4])[0].tolist() == twin.step([1, 2, 3, 4])[0].tolist()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)

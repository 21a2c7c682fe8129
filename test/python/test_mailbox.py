"""Steps that go through shared memory with no message, while the server busy-waits."""

import os
import sys
import tempfile

import gymnasium as gym
import pytest

from pacman_gym import InputError, ServerError, parallel_vec_env
from pacman_gym._busy_wait import BusyWait
from support import SMALL, Served, assert_same, random_actions, timing_out, wait_until

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.uname().machine != "x86_64", reason="Only there is the mailbox watched"
)

# The real waits give up after a moment, so a busy machine would send every step as a message.
PATIENT_SERVER = """
import { serve } from 'pacman-gym/bridge';
const sleeper = new Int32Array(new SharedArrayBuffer(4));
const busyWait = (isReady) => { while (!isReady()) Atomics.wait(sleeper, 0, 0, 0.2); };
console.log(JSON.stringify({ address: (await serve({ busyWait })).address }));
"""


@pytest.fixture(scope="module")
def patient_server():
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("TMPDIR", folder)
        served = Served(command=["node", "--input-type=module", "-e", PATIENT_SERVER])
        yield served
        served.process.kill()
        served.process.wait()


@pytest.fixture
def watched(patient_server, monkeypatch):
    """Makes an env on that server and its twin on the wire, each with a step behind it."""

    def wait_patiently(self, is_ready, _):
        if is_ready.__module__ == "pacman_gym._shared_memory":
            wait_until(is_ready, pause=1e-4)

    def make(make_env=gym.make_vec, first_actions=(2, 3), **options):
        envs = make_env(SMALL, 2, copy=False, address=patient_server.address, **options)
        twin = make_env(SMALL, 2, **options)
        for each in (twin, envs):
            each.reset(seed=0)
            each.step(first_actions)
        return envs, twin

    monkeypatch.setattr(BusyWait, "until", wait_patiently)
    return make


def messages_of(envs):
    return envs._batch.session._connection._last_id


@pytest.mark.parametrize(("mode", "messages"), [("next-step", 0), ("same-step", 4)])
def test_only_a_step_with_final_observations_takes_a_message(watched, mode, messages):
    envs, twin = watched(autoreset_mode=mode, max_steps=5)
    before = messages_of(envs)
    for actions in random_actions((20, 2)):
        assert_same(envs.step(actions), twin.step(actions))
    assert messages_of(envs) - before == messages


def test_a_team_posts_all_its_actions(watched):
    games, twin = watched(parallel_vec_env, {})
    before = messages_of(games)
    for table in random_actions((10, 3, 2)):
        actions = dict(zip(games.agents, table, strict=True))
        assert_same(games.step(actions), twin.step(actions))
    assert messages_of(games) == before


def test_a_posted_step_comes_before_later_requests_and_is_played_once(watched):
    envs, twin = watched()
    for actions in random_actions((20, 2)):
        envs.send(actions)
        expected = twin.step(actions)
        assert envs.snapshot() == twin.snapshot()
        assert_same(envs.recv(), expected)
        assert_same(envs.step(actions), twin.step(actions))
    envs.send([1, 1])
    assert_same(envs.reset(seed=1), twin.reset(seed=1))
    assert_same(envs.step([3, 3]), twin.step([3, 3]))


def test_a_refusal_arrives_and_changes_nothing(watched):
    envs, twin = watched(autoreset_mode="disabled", max_steps=1)
    with pytest.raises(InputError, match="episode has ended"):
        envs.step([1, 1])
    assert envs.snapshot() == twin.snapshot()
    assert_same(envs.reset(), twin.reset())
    assert_same(envs.step([3, 3]), twin.step([3, 3]))


def test_a_server_that_stops_while_it_watches_is_reported(watched, patient_server, monkeypatch):
    envs, twin = watched()
    monkeypatch.undo()
    with timing_out(envs._batch.session, patient_server):
        envs.step([1, 1])
    assert_same(envs.reset(seed=1), twin.reset(seed=1))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_cannot_step_its_parents_games(watched):
    envs, twin = watched()
    if (child := os.fork()) == 0:
        try:
            envs.step([1, 1])
        except ServerError:
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert envs.snapshot() == twin.snapshot()

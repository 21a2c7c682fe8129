"""A user's own id and observations, on a server that was started with --import."""

import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import pacman_gym
from pacman_gym import InputError
from support import ROOT, SMALL, Served, random_actions

MODULE = f"""
import {{ registerEnv, registerObservation }} from '{(ROOT / "dist/env/index.js").as_uri()}';
registerObservation('ownPlace', {{
  space: {{ type: 'box', shape: [2], dtype: 'uint8', low: 0, high: 255, names: ['x', 'y'] }},
  encode: ({{ self }}, out) => out.set([self.x, self.y]),
}});
registerObservation('column', {{
  space: {{ type: 'discrete', n: 99 }},
  encode: ({{ self }}, out) => out.fill(self.x),
}});
registerEnv('Mine-v0', {{
  base: '{SMALL}',
  options: {{ numGhosts: 1, maxSteps: 30, observation: 'ownPlace' }},
}});
"""
HOW_TO_LOAD = 'If it is your own, run "pacman-gym serve --import FILE" .* address'


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    module = tmp_path_factory.mktemp("parts") / "mine.mjs"
    module.write_text(MODULE)
    server = Served("--import", module)
    pacman_gym.register_env("Mine-v0", address=server.address)
    yield server.address
    del gym.registry["Mine-v0"]
    server.stop()


def test_a_single_env_observes_as_the_module_says(address):
    env = gym.make("Mine-v0").unwrapped
    check_env(env, skip_render_check=True)
    assert (env.observation_names, env.max_steps) == (("x", "y"), 30)
    env.reset(seed=0)
    place = env.step(2)[0]
    assert (place.dtype, place.tolist()) == (np.uint8, env.state()["pacman"][:2])
    assert pickle.loads(pickle.dumps(env)).state() == env.state()
    assert gym.make("Mine-v0", observation="column").reset(seed=0)[0] == env.reset(seed=0)[0][0]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_batch_plays_as_single_envs_do(address, threads):
    ours = gym.make_vec("Mine-v0", 20, threads=threads)
    theirs = gym.make_vec("Mine-v0", 20, vectorization_mode="sync")
    np.testing.assert_equal(ours.reset(seed=0), theirs.reset(seed=0))
    for actions in random_actions((40, 20)):
        np.testing.assert_equal(ours.step(actions), theirs.step(actions))


def test_each_player_has_its_own_view(address):
    env = pacman_gym.parallel_env("Mine-v0", address=address)
    env.reset(seed=0)
    places, state = env.step({"pacman": 2})[0], env.game_state()
    assert {agent: place.tolist() for agent, place in places.items()} == {
        "pacman": state["pacman"][:2],
        "ghost_0": state["blinky"][:2],
    }


def test_policies_are_evaluated_compared_and_reported(address, tmp_path):
    def pace(place):
        return 2 + place[0] % 2

    pair = [pacman_gym.evaluate(policy, "Mine-v0", 4, address=address) for policy in (pace, lambda _: 3)]
    pair[0].save(tmp_path / "mine.json")
    assert pacman_gym.load_results(tmp_path / "mine.json").episodes == pair[0].episodes
    difference = pacman_gym.compare_results(*pair, address=address)["score_difference"]["value"]
    assert difference == pytest.approx(pair[0].score["mean"] - pair[1].score["mean"])
    pacman_gym.save_report(pair, tmp_path / "report.html", address=address)
    assert "Mine-v0" in (tmp_path / "report.html").read_text("utf-8")
    with pytest.raises(InputError, match=f'"Mine-v0".*{HOW_TO_LOAD}'):
        pacman_gym.save_report(pair, tmp_path / "report.html")


@pytest.mark.parametrize(
    "make",
    [
        lambda: gym.make("Mine-v0", address=None),
        lambda: gym.make_vec(SMALL, 2, observation="ownPlace"),
        lambda: pacman_gym.parallel_env("Mine-v0"),
        lambda: pacman_gym.evaluate(lambda _: 0, "Mine-v0"),
    ],
)
def test_a_server_without_the_part_says_how_to_load_it(address, make):
    with pytest.raises(InputError, match=f'"(Mine-v0|ownPlace)".*{HOW_TO_LOAD}'):
        make()


def test_a_name_is_suggested_as_it_was_registered(address):
    with pytest.raises(InputError, match=r'"own_place"\. Did you mean "ownPlace"'):
        gym.make("Mine-v0", observation="own_place")

import copy
import json
import warnings

import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

from pacman_gym import ENV_IDS, InputError, parallel_env
from support import SMALL, assert_same, node, random_actions, run_example

WITH_GHOSTS = [env_id for env_id in ENV_IDS if env_id not in ("PacMan-Lonely-v0", "PacMan-Cells-v0")]


def play(env, actions):
    steps = []
    for row in actions:
        if not env.agents:
            break
        observations, rewards, terminated, truncated, _ = env.step(dict(zip(env.agents, row, strict=False)))
        steps.append(
            [{agent: seen.tolist() for agent, seen in observations.items()}, rewards, terminated, truncated]
        )
    return steps


@pytest.mark.parametrize("env_id", WITH_GHOSTS)
def test_pettingzoos_api_and_seed_tests_pass_with_no_warning(env_id):
    assert "ghost_0" in parallel_env(env_id).possible_agents
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        parallel_api_test(parallel_env(env_id, max_steps=150), num_cycles=200)
        parallel_seed_test(lambda: parallel_env(env_id))


@pytest.mark.filterwarnings("ignore::UserWarning")  # Advice on names, such as pacman_0 for pacman.
def test_it_converts_to_an_aec_env():
    api_test(parallel_to_aec(parallel_env(SMALL, render_mode="ansi")), num_cycles=100)


def test_whole_episodes_are_the_same_as_in_node():
    actions = random_actions((200, 8)).tolist()
    expected = node(f"""
        return {json.dumps(WITH_GHOSTS)}.map((id) => {{
          const env = gym.makeParallel(id, {{ maxSteps: 200 }});
          env.reset({{ seed: 3 }});
          const agents = [...env.agents];
          const steps = [];
          for (const row of {actions}) {{
            const step = env.step(Object.fromEntries(agents.map((agent, i) => [agent, row[i]])));
            const seen = Object.fromEntries(agents.map((agent) => [agent, [...step.observations[agent]]]));
            steps.push([seen, step.rewards, step.terminated, step.truncated]);
            if (step.terminated.pacman || step.truncated.pacman) break;
          }}
          return steps;
        }});""")
    for env_id, steps in zip(WITH_GHOSTS, expected, strict=True):
        env = parallel_env(env_id, max_steps=200)
        env.reset(seed=3)
        assert play(env, actions) == steps
        assert env.agents == []


def test_players_picks_the_agents_and_a_ghost_may_pass():
    env = parallel_env(SMALL, players=["pacman", "ghost_1"])
    observations, infos = env.reset(seed=0)
    assert list(observations) == env.agents == ["pacman", "ghost_1"]
    assert env.action_space("pacman") is not env.action_space("ghost_1")
    assert infos["pacman"]["action_mask"][env.action_space("pacman").sample(infos["pacman"]["action_mask"])]
    twin = copy.deepcopy(env)
    assert_same(env.step({"pacman": 2}), twin.step({"pacman": 2, "ghost_1": None}))


@pytest.mark.parametrize(
    ("actions", "message"),
    [({"pacman": 9}, "0 to 4"), ({"pacman": 0, "ghost_9": 1}, "ghost_9"), ([0, 1], "dict of actions")],
)
def test_bad_actions_are_refused_and_change_nothing(actions, message):
    env = parallel_env(SMALL)
    env.reset(seed=0)
    before = env.snapshot()
    with pytest.raises(InputError, match=message):
        env.step(actions)
    assert env.snapshot() == before


def test_restore_brings_the_agents_back_and_replays_exactly():
    env = parallel_env(SMALL, max_steps=40)
    env.reset(seed=1)
    snapshot = env.snapshot()
    expected = play(env, random_actions((40, 3)))
    assert node(f"return gym.verifyReplay({json.dumps(env.replay())}).steps") == len(expected)
    env.restore(snapshot)
    assert play(env, random_actions((40, 3))) == expected


def test_an_unknown_id_names_the_nearest():
    with pytest.raises(InputError, match='Did you mean "PacMan-Duel-v0"'):
        parallel_env("PacMan-Dual-v0")


def test_the_example_trains_ghosts():
    figures = run_example("pettingzoo_ghosts.py", "--episodes", 60, "--test-episodes", 50)
    assert figures["catch rate after"] >= 0.95 > 0.85 >= figures["catch rate before"]


def test_a_variant_is_chosen_and_named():
    env = parallel_env(SMALL, variants=[{}, {"rules": {"lives": 7}}])
    info = env.reset(options={"variant_id": 1})[1]["pacman"]
    assert (info["variant_id"], info["lives"]) == (1, 7)

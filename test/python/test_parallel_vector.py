import pickle

import numpy as np
import pytest

from pacman_gym import InputError, parallel_env, parallel_vec_env
from support import CLASSIC, SMALL, assert_same, random_actions


@pytest.mark.parametrize(
    ("env_id", "count", "options", "batch_options"),
    [
        (SMALL, 3, {}, {}),
        (CLASSIC, 17, {"players": ["ghost_2", "pacman"], "observation": "vector"}, {"threads": 2}),
        ("PacMan-Duel-v0", 2, {"observation": "local"}, {"copy": False}),
        (SMALL, 2, {"players": ["ghost_1"], "variants": [{}, {"ghost_rewards": {"step": -1}}]}, {}),
    ],
)
def test_it_equals_separate_parallel_envs_step_for_step(env_id, count, options, batch_options):
    games = parallel_vec_env(
        env_id, count, autoreset_mode="same-step", max_steps=12, **options, **batch_options
    )
    singles = [parallel_env(env_id, max_steps=12, **options) for _ in range(count)]
    agents = games.agents
    assert agents == singles[0].possible_agents
    observations = games.reset(seed=7)[0]
    for game, single in enumerate(singles):
        assert_same({agent: observations[agent][game] for agent in agents}, single.reset(seed=7 + game)[0])

    for table in random_actions((15, len(agents), count)):
        step = games.step(dict(zip(agents, table, strict=True)))
        states = games.state()
        assert games.state_space.contains(states)
        for game, single in enumerate(singles):
            seen, *outcome, infos = single.step(dict(zip(agents, table[:, game], strict=True)))
            assert [{agent: part[agent][game] for agent in agents} for part in step[1:4]] == outcome
            if not single.agents:
                assert_same({agent: step[4][agent]["final_obs"][game] for agent in agents}, seen)
                assert step[4][agents[0]]["final_info"]["score"][game] == infos[agents[0]]["score"]
                seen, infos = single.reset()
            assert_same(states[game], single.state())
            for agent in agents:
                assert games.observation_space(agent).contains(step[0][agent])
                assert_same(step[0][agent][game], seen[agent])
                for key, value in infos[agent].items():
                    assert np.array_equal(step[4][agent][key][game], value)
    assert games.game_state(0) == singles[0].game_state()


def test_an_agent_that_is_left_out_takes_the_no_op_and_mistakes_change_nothing():
    games = parallel_vec_env(SMALL, 2)
    games.reset(seed=0)
    twin = pickle.loads(pickle.dumps(games))
    for actions, message in [
        ({"pacman": [0, 9]}, "For pacman: Bad action 9 for game 1"),
        ({"ghost_0": [1]}, "For ghost_0: Expected 2 actions"),
        ({"ghost_9": [1, 1]}, "Unknown agent 'ghost_9'"),
        ([[1, 1]], "dict of actions"),
    ]:
        with pytest.raises(InputError, match=message):
            games.step(actions)
    assert_same(games.step({"pacman": [2, 3]}), twin.step({"pacman": [2, 3], "ghost_0": [0, 0]}))


def test_masked_resets_snapshots_and_next_episodes_work_as_in_the_vector_env():
    variants = [{}, {"rules": {"lives": 7}}]
    with parallel_vec_env(SMALL, 3, variants=variants, max_episode_steps=2, render_mode="ansi") as games:
        games.set_next_episodes(variant_ids=[1, 0, 1])
        observations, infos = games.reset(seed=0)
        assert infos["ghost_0"]["lives"].tolist() == [7, 3, 7]
        start = games.snapshot()
        games.step({})
        games.reset(options={"reset_mask": [False, True, False]})
        assert games.step({})[3]["pacman"].tolist() == [True, False, True]
        assert_same(games.restore(start), (observations, infos))
        assert len(games.render()) == 3
    assert games.closed

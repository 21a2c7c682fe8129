import copy
import json
import pickle
import re
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import pacman_gym
from pacman_gym import ENV_IDS, InputError
from support import CLASSIC, ROOT, SMALL, assert_same, node, play, random_actions, server_of

ACTIONS = random_actions(3000).tolist()
ODD_SEEDS = [0, 1, 11, 111, 2**31, 2**53, 2**53 + 1, 2**64 - 1, "train/0"]
CORRIDOR = "%%%%%%%\n%P...G%\n%%%%%%%\n"


def started(env_id=CLASSIC, seed=0, **options):
    env = gym.make(env_id, **options).unwrapped
    env.reset(seed=seed)
    return env


def episodes_in_node(cases):
    """Each case is an id, its options and a seed, as JavaScript."""
    return node(f"""
        return [{",".join(cases)}].map(([id, options, seed]) => {{
          const env = gym.make(id, options);
          env.reset({{ seed }});
          const steps = [];
          for (const action of {ACTIONS}) {{
            const {{ observation, reward, terminated, truncated, info }} = env.step(action);
            const values = typeof observation === 'number' ? [observation] : [...observation];
            steps.push([values, reward, terminated, truncated, gym.INFO_KEYS.map((key) => info[key])]);
            if (terminated || truncated) break;
          }}
          return steps;
        }});""")


def test_ids_and_version_are_those_of_the_typescript_package():
    assert sorted(ENV_IDS) == sorted(node("return gym.envIds()"))
    assert pacman_gym.__version__ == json.loads((ROOT / "package.json").read_text())["version"]
    assert all(gym.spec(env_id).max_episode_steps is None for env_id in ENV_IDS)


@pytest.mark.parametrize(
    ("env_id", "observation"),
    [(env_id, None) for env_id in ENV_IDS]
    + [(CLASSIC, name) for name in ("vector", "grid", "local", "pixels")]
    + [("PacMan-Tiny-v0", "discrete")],
)
def test_check_env_passes_with_no_warning(env_id, observation):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gym.make(env_id, observation=observation).unwrapped)


def test_every_id_plays_the_same_whole_episode_as_in_node():
    expected = episodes_in_node(f"['{env_id}', {{ maxSteps: 400 }}, 7]" for env_id in ENV_IDS)
    assert [play(started(env_id, 7, max_steps=400), ACTIONS) for env_id in ENV_IDS] == expected


def test_one_seed_gives_one_episode_in_node_in_python_and_in_a_batch():
    [expected] = episodes_in_node([f"['{CLASSIC}', {{}}, 42]"])
    assert expected[-1][2], "the episode is played to its end"
    assert play(started(seed=42), ACTIONS) == expected

    envs = gym.make_vec(CLASSIC, 4)
    envs.reset(seed=40)
    for action, (observation, reward, terminated, *_) in zip(ACTIONS, expected, strict=False):
        batch = envs.step([action] * 4)
        assert (batch[0][2].tolist(), batch[1][2], batch[2][2]) == (observation, reward, terminated)


def test_odd_seeds_reach_the_engine_whole_and_differ():
    options = "{ rules: { ghostRandomness: 1 }, maxSteps: 80 }"
    literals = (repr(seed) if isinstance(seed, str) else f"{seed}n" for seed in ODD_SEEDS)
    played = [play(started(seed=s, rules={"ghost_randomness": 1}, max_steps=80), ACTIONS) for s in ODD_SEEDS]
    assert played == episodes_in_node(f"['{CLASSIC}', {options}, {seed}]" for seed in literals)
    assert len({json.dumps(steps) for steps in played}) == len(ODD_SEEDS)


def test_successive_episodes_differ_and_each_can_be_played_again():
    env = started(rules={"ghost_randomness": 1})
    first = play(env, ACTIONS)
    env.reset()
    seed, second = env.episode_seed(), play(env, ACTIONS)
    assert second != first
    assert play(started(seed=seed, rules={"ghost_randomness": 1}), ACTIONS) == second


def test_info_keys_are_snake_case_with_fixed_types():
    env = gym.make(CLASSIC)
    infos = [env.reset(seed=0)[1]] + [env.step(3)[4] for _ in range(5)]
    assert {"score", "lives", "level", "dots_left", "cleared", "power_pellets_eaten"} <= infos[0].keys()
    for info in infos:
        assert {key: type(value) for key, value in info.items()} == dict.fromkeys(infos[0], int) | {
            "cleared": bool
        }


@pytest.mark.parametrize("observation", ["features", "grid", "pixels"])
def test_a_kept_observation_is_writable_and_unchanged_by_later_steps(observation):
    env = started(observation=observation)
    kept = env.step(3)[0]
    original = kept.copy()
    assert not np.array_equal(play(env, [3] * 10)[-1][0], original.ravel())
    assert np.array_equal(kept, original)
    assert kept.flags.writeable


def test_every_kind_of_integer_is_the_same_action():
    kinds = [int, np.int64, np.uint8, np.array]
    played = [play(started(), map(kind, ACTIONS[:30])) for kind in kinds]
    assert all(steps == played[0] for steps in played)


@pytest.mark.parametrize("action", [5, -1, 256, 1.0, 1.5, float("nan"), "1", None, [1], np.array([1])])
def test_a_bad_action_is_refused_and_changes_nothing(action):
    env = started()
    with pytest.raises(InputError, match="integer from 0 to 4"):
        env.step(action)
    assert play(env, ACTIONS[:20]) == play(started(), ACTIONS[:20])


def test_steps_need_a_running_episode_and_an_open_env():
    env = gym.make(CLASSIC, max_steps=2).unwrapped
    with pytest.raises(InputError, match="reset"):
        env.step(0)
    env.reset(seed=0)
    assert [step[2:4] for step in play(env, [0, 0])] == [[False, False], [False, True]]
    with pytest.raises(InputError, match="reset"):
        env.step(0)
    env.close()
    with pytest.raises(InputError, match="closed"):
        env.step(0)
    env.reset()
    assert len(play(env, [0, 0, 0])) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"num_ghost": 1}, '"num_ghost". Did you mean "num_ghosts"'),
        ({"rewards": {"power_pelet": 1}}, '"rewards.power_pelet". Did you mean "power_pellet"'),
        ({"monitor_dir": "logs"}, '"monitor_dir". Choose from: '),
        ({"numGhosts": 1}, '"num_ghosts"'),
        ({"frame_skip": 0}, '"frame_skip"'),
        ({"observation": "gird"}, 'Did you mean "grid"'),
        ({"maze": "mediumClassic"}, '"mediumClassic"'),
        ({"maze": "no/such.lay"}, "Cannot read the maze file"),
        ({"maze": CORRIDOR}, '{"text"'),
        ({"rewards": {"dot": float("nan")}}, '"rewards.dot": nan'),
        ({"ghost_minds": print}, '"ghost_minds"'),
        ({"timeout": 0}, "timeout"),
        ({"address": "nowhere"}, "tcp://HOST:PORT"),
    ],
)
def test_a_bad_option_is_named_as_python_spells_it(options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        gym.make(CLASSIC, **options)


@pytest.mark.parametrize("seed", [-1, 1.5, [1]])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="non-negative integer"):
        started().reset(seed=seed)


def test_nested_options_and_numpy_values_reach_the_engine():
    env = started(rewards={"dot": np.float32(7), "step": 0}, rules={"start_level": np.int64(3)})
    steps = [env.step(3) for _ in range(3)]
    assert {step[1] for step in steps if step[4]["dots_eaten"]} == {7.0}
    assert steps[0][4]["level"] == 3


def test_the_mask_matches_the_state_also_after_a_death():
    env = started()
    deaths = 0
    for action in ACTIONS:
        observation, _, terminated, _, info = env.step(action)
        facts = dict(zip(env.observation_names, observation, strict=False))
        open_ways = [facts[f"{way}.open"] for way in ("up", "right", "left", "down")]
        assert env.action_masks().tolist() == [1, *open_ways]
        assert env.action_masks()[env.action_space.sample(mask=env.action_masks())]
        deaths += info["deaths"]
        if terminated:
            break
    assert deaths == 3


def test_restore_replays_exactly_with_sticky_actions_and_a_frame_stack():
    env = started(sticky_actions=0.4, frame_stack=3)
    play(env, ACTIONS[:20])
    observation, *_, info = env.step(2)
    snapshot, expected = env.snapshot(), play(env, ACTIONS)
    assert_same(env.restore(snapshot), (observation, info))
    assert play(env, ACTIONS) == expected
    env.restore(snapshot, seed=1)
    assert play(env, ACTIONS) != expected


@pytest.mark.parametrize("snapshot", [b"", b"not a snapshot", "text"])
def test_a_bad_snapshot_is_refused_and_changes_nothing(snapshot):
    env = started()
    with pytest.raises(InputError, match=r"(?i)snapshot"):
        env.restore(snapshot)
    assert play(env, ACTIONS[:20]) == play(started(), ACTIONS[:20])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_is_a_separate_game_at_the_same_point(duplicate):
    env = gym.make(SMALL, sticky_actions=0.25)
    unstarted = duplicate(env)
    assert_same(env.reset(seed=3), unstarted.reset(seed=3))
    play(env, ACTIONS[:10])
    twin = duplicate(env)
    assert play(env, ACTIONS) == play(twin, ACTIONS)
    finished = duplicate(env)
    env.reset()
    finished.reset()
    expected = play(env, ACTIONS)
    env.close()
    assert play(finished, ACTIONS) == expected


def test_a_state_starts_a_game_and_a_maze_id_picks_a_maze():
    env = started("PacMan-Kata-v0")
    play(env, ACTIONS[:5])
    state = env.state() | {"points": 123}
    assert env.reset(options={"state": state})[1]["score"] == 123
    assert env.state()["pacman"] == state["pacman"]

    mazes = started("PacMan-Procedural-v0")
    maze_id = mazes.reset(seed=5)[1]["maze_id"]
    assert mazes.reset(seed=6, options={"maze_id": maze_id})[1]["maze_id"] == maze_id


def test_a_replay_from_python_verifies_in_node():
    env = started(seed=2**60, rules={"ghost_randomness": 0.5})
    steps = play(env, ACTIONS)
    verified = node(f"return gym.verifyReplay(gym.parseReplay({json.dumps(env.replay())}))")
    assert verified == {"steps": len(steps), "score": env.state()["points"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_maze_file_is_read_here_and_travels_with_a_pickle(tmp_path, encoding):
    path = tmp_path / "corridor.lay"
    path.write_bytes(CORRIDOR.replace("\n", "\r\n").encode(encoding))
    envs = [started(maze=given) for given in (path, str(path), [path])]
    path.unlink()
    expected = started(maze={"text": CORRIDOR}).state()
    assert [pickle.loads(pickle.dumps(env)).state() for env in envs] == [expected] * 3


def test_utf_16_with_no_byte_order_mark_is_named(tmp_path):
    (tmp_path / "corridor.lay").write_text(CORRIDOR, "utf-16-be")
    with pytest.raises(InputError, match="UTF-16"):
        started(maze=tmp_path / "corridor.lay")


def test_a_maze_warning_reaches_python():
    with pytest.warns(UserWarning, match=r"(?i)reach"):
        gym.make(CLASSIC, maze={"text": "%%%%%%%\n%P..%.%\n%%%%%%%\n"})


def test_render_modes(capsys):
    picture = started(render_mode="rgb_array", tile_size=4).render()
    assert (picture.shape[1:], picture.dtype) == ((28 * 4, 3), np.uint8)
    expected = node(f"""
        const env = gym.make('{CLASSIC}');
        env.reset({{ seed: 0 }});
        return [env.render('ansi'), [...env.render('rgb', {{ tileSize: 4 }}).data]];""")
    assert [started(render_mode="ansi").render(), picture.ravel().tolist()] == expected

    env = started(render_mode="human")
    assert capsys.readouterr().out == expected[0] + "\n"
    env.step(3)
    assert capsys.readouterr().out not in ("", expected[0] + "\n")
    with pytest.raises(InputError, match="render_mode"):
        started().render()


def test_64_envs_share_one_server():
    envs = [started(seed=seed) for seed in range(64)]
    assert len({server_of(env) for env in envs}) == 1
    assert [play(env, ACTIONS[:5]) for env in envs][63] == play(started(seed=63), ACTIONS[:5])

"""What libraries expect of an env beyond what their checkers test."""

import warnings
from collections import UserDict, UserList

import gymnasium as gym
import numpy as np
import psutil
import pytest
from gymnasium.vector import AutoresetMode
from pettingzoo.test import state_test
from pettingzoo.utils import parallel_to_aec

import pacman_gym
from pacman_gym import InputError, ServerError, parallel_env, parallel_vec_env
from support import CLASSIC, SMALL, assert_same, random_actions

KINDS = {
    "single": lambda **options: gym.make(SMALL, **options).unwrapped,
    "vector": lambda **options: gym.make_vec(SMALL, 2, **options),
    "parallel": lambda **options: parallel_env(SMALL, **options),
    "team": lambda **options: parallel_vec_env(SMALL, 2, **options),
}
every_kind = pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)


def in_other_containers(value):
    if isinstance(value, dict):
        return UserDict({key: in_other_containers(item) for key, item in value.items()})
    return UserList(map(in_other_containers, value)) if isinstance(value, list) else value


@every_kind
def test_any_sequence_or_mapping_is_taken_for_a_list_or_a_dict(make, tmp_path):
    (tmp_path / "mine.lay").write_text("%%%%%%%%\n%P...GG%\n%%%%%%%%\n")
    options = {
        "maze": ["small", str(tmp_path / "mine.lay")],
        "variants": [{"ghost_minds": ["random", "chaser"]}, {"rules": {"dot_score": 3}}],
    }
    plain, other = make(**options), make(**in_other_containers(options))
    assert_same(plain.reset(seed=0), other.reset(seed=0))
    assert plain.snapshot() == other.snapshot()
    state = {"state": {"pacman": [1, 0, "right"], "map": [4, 1, [[2, 1, 1, 2]]]}}
    assert_same(make().reset(seed=0, options=state), make().reset(seed=0, options=in_other_containers(state)))


def test_a_batchs_lists_may_be_ranges_and_arrays():
    envs = gym.make_vec(SMALL, 3, maze=np.array(["small", "classic"]), variants=({}, {"num_ghosts": 1}))
    envs.set_next_episodes(range(3), variant_ids=np.array([1, 0, 1]), maze_ids=UserList([0, 1, 1]))
    infos = envs.reset(seed=range(3))[1]
    assert (infos["variant_id"].tolist(), infos["maze_id"].tolist()) == ([1, 0, 1], [0, 1, 1])


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("options", [{}, {"max_steps": 3}, {"variants": [{"max_steps": 2}, {}]}])
def test_max_episode_steps_acts_as_gymnasiums_time_limit(options, mode):
    spec = gym.make(SMALL, max_episode_steps=5, **options).spec
    ours, theirs = (
        gym.make_vec(spec, 6, autoreset_mode=mode),
        gym.make_vec(spec, 6, "sync", {"autoreset_mode": mode}),
    )
    assert_same(ours.reset(seed=0), theirs.reset(seed=0))
    for actions in random_actions((14, 6)):
        assert_same(ours.step(actions), theirs.step(actions))
    assert gym.make_vec(ours.spec).max_steps == ours.max_steps <= 5


@every_kind
@pytest.mark.parametrize("seed", [0, np.int64(3), 2**70, "train/0"])
def test_np_random_follows_the_seed(make, seed):
    env = make()
    draws = []
    for each in (seed, None, seed, 1):
        env.reset(seed=each)
        draws.append(env.unwrapped.np_random.integers(2**60))
    assert draws[0] == draws[2]
    assert len(set(draws)) == 3
    assert env.np_random_seed == 1


@every_kind
def test_an_unknown_reset_option_is_refused_and_changes_nothing(make):
    env = make()
    env.reset(seed=0, options={"minari_autoseed": False})
    before = env.snapshot()
    for options, message in [
        ({"mazeId": 0}, 'Did you mean "maze_id"'),
        ({"num_ghosts": 1}, 'Unknown reset option "num_ghosts". Choose from'),
        ({"options": {"maze_id": 0}}, "Unknown reset option"),
    ]:
        with pytest.raises(InputError, match=message):
            env.reset(seed=1, options=options)
    assert env.snapshot() == before


def test_one_game_refuses_a_reset_mask():
    with pytest.raises(InputError, match="on a vector env"):
        gym.make(SMALL).reset(options={"reset_mask": np.ones(1, bool)})


@every_kind
def test_an_unknown_keyword_is_also_a_type_error(make):
    with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'") as error:
        make(frameskip=4)
    assert isinstance(error.value, InputError)


@every_kind
def test_an_option_cannot_be_set_afterwards_and_the_render_mode_can(make):
    env = make()
    for name in ("max_steps", "num_ghosts", "timeout"):
        with pytest.raises(InputError, match=f'"{name}" is fixed'):
            setattr(env, name, 1)
    env.reset(seed=0)
    env.render_mode = "ansi"
    assert "score" in str(env.render()).lower()
    assert env.get_action_meanings() == ["NOOP", "UP", "RIGHT", "LEFT", "DOWN"]


def test_call_get_attr_and_set_attr_are_those_of_sync_vector_env():
    both = gym.make_vec(SMALL, 2), gym.make_vec(SMALL, 2, "sync")
    for envs in both:
        envs.reset(seed=0)
        envs.set_attr("note", ["first", "second"])
        with pytest.raises(InputError, match="is fixed"):
            envs.set_attr("num_ghosts", 1)
        with pytest.raises(AttributeError):
            envs.get_attr("no_such_thing")
    for name in ("note", "max_steps", "render_mode", "action_masks", "state", "get_action_meanings"):
        assert_same(*(envs.call(name) for envs in both))


def test_a_vector_env_that_was_opened_again_closes_again(server):
    envs = gym.make_vec(SMALL, 2, address=server.address)
    for _ in range(2):
        envs.reset(seed=0)
        assert not envs.closed
        envs.close()
        assert server.usage()["sessions"] == 0


@pytest.mark.parametrize("tile_size", [None, 5])
def test_frames_have_one_size_whatever_the_maze(tile_size):
    env = gym.make(CLASSIC, maze=["small", "classic"], render_mode="rgb_array", tile_size=tile_size)
    wide = {"pacman": [0, 0, "right"], "map": [40, 2, [[2] * 40] * 2]}
    frames = []
    for options in ({"maze_id": 0}, {"maze_id": 1}, {"state": wide}):
        env.reset(seed=0, options=options)
        frames.append(env.render())
    alone = gym.make(CLASSIC, render_mode="rgb_array", tile_size=tile_size)
    alone.reset(seed=0)
    assert_same(frames[1], alone.render())
    for frame in frames:
        assert frame.shape == frames[1].shape
        assert frame.any()


def test_a_make_that_timed_out_leaves_no_session(server):
    kept = gym.make(SMALL, address=server.address)
    process = psutil.Process(server.process.pid)
    process.suspend()
    for make in KINDS.values():
        with pytest.raises(ServerError, match="did not answer"):
            make(address=server.address, timeout=0.05)
    process.resume()
    # This is answered after them.
    kept.reset()
    assert server.usage()["sessions"] == 1


def test_a_client_past_the_limit_on_connections_is_told_so(serve):
    server = serve("--max-connections", 1)
    env = gym.make(SMALL, address=server.address)
    with pytest.raises(ServerError, match="higher --max-connections"):
        pacman_gym.solve(address=server.address)
    env.reset()


@pytest.mark.parametrize("env_id", [SMALL, "PacMan-Duel-v0", "PacMan-Procedural-v0", "PacMan-Kata-v0"])
def test_pettingzoos_state_test_passes_and_the_state_is_the_vector_observation(env_id):
    env = parallel_env(env_id)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        state_test(parallel_to_aec(parallel_env(env_id)), env, num_cycles=30)
    seeing = parallel_env(env_id, observation="vector")
    seeing.reset(seed=0)
    for action in random_actions(20):
        env.step({"pacman": action})
        assert_same(seeing.step({"pacman": action})[0]["pacman"], env.state())

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import NormalizeObservation, RecordEpisodeStatistics

from pacman_gym import ENV_IDS, InputError
from support import CLASSIC, SMALL, assert_same, play, random_actions


def started(count=3, **options):
    envs = gym.make_vec(SMALL, count, **options)
    envs.reset(seed=0)
    return envs


def both(env_id, count, mode, **options):
    ours = gym.make_vec(env_id, count, autoreset_mode=mode, **options)
    return ours, gym.make_vec(env_id, count, "sync", {"autoreset_mode": mode}, **options)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    ("env_id", "options"),
    [(env_id, {}) for env_id in ENV_IDS]
    + [
        ("PacMan-Tiny-v0", {"observation": "discrete"}),
        (SMALL, {"observation": "grid", "frame_stack": 2, "sticky_actions": 0.25, "frame_skip": 2}),
        (SMALL, {"observation": "vector", "terminal_on_life_loss": True}),
    ],
)
def test_it_equals_sync_vector_env_step_for_step(env_id, options, mode):
    ours, theirs = both(env_id, 3, mode, max_steps=45, **options)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.metadata == theirs.metadata
    assert_same(ours.reset(seed=5), theirs.reset(seed=5))
    endings = 0
    for number, actions in enumerate(random_actions((110, 3))):
        step = ours.step(actions)
        assert_same(step, theirs.step(actions))
        assert_same(ours.action_masks(), np.stack(theirs.call("action_masks")))
        mask = step[2] | step[3]
        endings += mask.sum()
        if number == 7:
            mask = mask | [False, True, False]  # From here on the games end at different times.
        if mask.any() and (mode == AutoresetMode.DISABLED or number == 7):
            assert_same(*(envs.reset(options={"reset_mask": mask}) for envs in (ours, theirs)))
    assert endings >= 6


def test_seed_lists_and_masked_resets_equal_sync_vector_env():
    ours, theirs = both(SMALL, 3, AutoresetMode.NEXT_STEP, max_steps=20, rules={"ghost_randomness": 1})
    mask = np.array([True, False, True])
    resets = [(2**64, None), ([9, None, 2**53 + 1], None), (30, mask), ([None, 1, 2], mask), (None, None)]
    for seed, chosen in resets:
        options = {} if chosen is None else {"reset_mask": chosen}
        assert_same(*(envs.reset(seed=seed, options=dict(options)) for envs in (ours, theirs)))
        # Each run of steps ends with autoresets pending, which the next reset must cancel.
        for actions in random_actions((20, 3)):
            assert_same(ours.step(actions), theirs.step(actions))


def test_slots_diverge_and_an_autoreset_episode_can_be_played_again():
    options = {"max_steps": 30, "rules": {"ghost_randomness": 1}}
    envs = started(autoreset_mode="same-step", **options)
    for _ in range(30):
        envs.step([3, 3, 3])
    env = gym.make(SMALL, **options)
    env.reset(seed=envs.episode_seed(1))
    observations = np.stack([envs.step([3, 3, 3])[0] for _ in range(20)], axis=1)
    assert len({game.tobytes() for game in observations}) == 3
    assert [step[0] for step in play(env, [3] * 20)] == observations[1].tolist()


@pytest.mark.parametrize("count", [2, 1024])
def test_kept_arrays_are_writable_and_unchanged_by_later_steps(count):
    envs = started(count, observation="vector")
    kept = envs.step(np.full(count, 3))
    original = copy.deepcopy(kept)
    for actions in random_actions((20, count)):
        envs.step(actions)
    assert_same(kept, original)
    assert all(array.flags.writeable and array.flags.aligned for array in (*kept[:4], *kept[4].values()))


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([0, 1], "Expected 3 actions"),
        ([[0, 1, 2]], "Expected 3 actions"),
        ([0, 5, 0], "5 for game 1"),
        ([0, 0, 256], "256 for game 2"),
        ([-1, 0, 0], "-1 for game 0"),
        ([0.0, 1.0, 2.0], "must be integers"),
        ([0, [1], 2], "integers"),
    ],
)
def test_bad_actions_are_refused_and_change_nothing(actions, message):
    envs = started()
    with pytest.raises(InputError, match=message):
        envs.step(actions)
    assert_same(envs.step([1, 2, 3]), started().step([1, 2, 3]))


def test_other_mistakes_are_refused_and_change_nothing():
    with pytest.raises(InputError, match="reset"):
        gym.make_vec(SMALL, 2).step([0, 0])
    with pytest.raises(InputError, match="NextStep"):
        gym.make_vec(SMALL, 2, autoreset_mode="later")
    with pytest.raises(InputError, match="num_envs"):
        gym.make_vec(SMALL, 0)
    envs = started(autoreset_mode=AutoresetMode.DISABLED, max_steps=1)
    envs.step([0, 0, 0])
    before = envs.snapshot()
    with pytest.raises(InputError, match="reset"):
        envs.step([0, 0, 0])
    with pytest.raises(InputError, match="3"):
        envs.reset(seed=[1, 2])
    for mask in (np.zeros(3, bool), np.ones(2, bool), np.ones(3)):
        with pytest.raises(InputError, match="reset_mask"):
            envs.reset(options={"reset_mask": mask})
    assert envs.snapshot() == before


def test_send_and_recv_are_the_halves_of_step_in_any_order():
    # More envs than the server queues replies for.
    split = [started() for _ in range(150)]
    for number, envs in enumerate(split):
        envs.send([number % 5] * 3)
    with pytest.raises(InputError, match=r"recv\(\)"):
        split[0].send([0, 0, 0])
    expected = [started().step([action] * 3) for action in range(5)]
    for number, envs in reversed(list(enumerate(split))):
        assert_same(envs.recv(), expected[number % 5])
    with pytest.raises(InputError, match=r"send\(actions\)"):
        split[0].recv()


def test_a_reset_drops_the_step_under_way():
    envs = started()
    envs.send([3, 3, 3])
    assert_same(envs.reset(seed=0), gym.make_vec(SMALL, 3).reset(seed=0))
    assert_same(envs.step([2, 2, 2]), started().step([2, 2, 2]))


def test_snapshots_and_copies_play_on_alike():
    envs = started(max_steps=25, sticky_actions=0.25)
    for actions in random_actions((25, 3)):
        envs.step(actions)
    twins = [
        copy.deepcopy(envs),
        pickle.loads(pickle.dumps(envs)),
        started(max_steps=25, sticky_actions=0.25),
    ]
    twins[-1].restore(envs.snapshot())
    for actions in random_actions((40, 3), seed=1):
        step = envs.step(actions)
        for twin in twins:
            assert_same(twin.step(actions), step)


def test_one_game_moves_between_a_batch_and_a_single_env():
    envs, env = started(), gym.make(SMALL).unwrapped
    observations = envs.step([1, 2, 3])[0]
    assert_same(env.restore(envs.snapshot(2))[0], observations[2])
    assert_same(envs.restore(env.snapshot(), index=0)[0], observations[[2, 1, 2]])
    assert envs.state(0) == env.state()


def test_it_renders_each_game_and_takes_gymnasiums_wrappers():
    ours, theirs = both(CLASSIC, 2, AutoresetMode.NEXT_STEP, render_mode="rgb_array", max_steps=5)
    lengths = []
    both_wrapped = [NormalizeObservation(RecordEpisodeStatistics(envs)) for envs in (ours, theirs)]
    for wrapped in both_wrapped:
        wrapped.reset(seed=0)
        lengths.append([wrapped.step(np.array([2, 3]))[4] for _ in range(5)][-1]["episode"]["l"].tolist())
    assert lengths == [[5, 5], [5, 5]]
    assert_same(ours.render(), theirs.render())


@pytest.mark.parametrize("threads", [1, 2])
def test_variants_are_drawn_chosen_and_named_as_in_single_envs(threads):
    options = {"variants": [{"num_ghosts": 1}, {"rules": {"lives": 1}, "max_steps": 2}], "max_steps": 3}
    mode = gym.vector.AutoresetMode.SAME_STEP
    ours = gym.make_vec(CLASSIC, 16, threads=threads, autoreset_mode=mode, **options)
    theirs = gym.make_vec(CLASSIC, 16, "sync", {"autoreset_mode": mode}, **options)
    observations, infos = ours.reset(seed=0)
    assert_same((observations, infos), theirs.reset(seed=0))
    assert set(zip(infos["variant_id"], infos["lives"], strict=True)) == {(0, 3), (1, 1)}
    for actions in random_actions((6, 16)):
        assert_same(ours.step(actions), theirs.step(actions))
    for envs in (ours, theirs):
        assert envs.reset(options={"variant_id": 1})[1]["variant_id"].tolist() == [1] * 16


@pytest.mark.parametrize("threads", [1, 2])
def test_set_next_episodes_holds_once_for_an_autoreset(threads):
    variants = [{"rules": {"lives": lives}} for lives in range(1, 50)]
    envs, free = (
        started(8, variants=variants, maze=["small", "classic"], max_steps=1, threads=threads) for _ in "ab"
    )
    envs.set_next_episodes([0, 7], variant_ids=[48, 2], maze_ids=[1, None])
    with pytest.raises(InputError, match="variant_id 49 is not one"):
        envs.set_next_episodes([1, 2], variant_ids=[0, 49])
    chosen, drawn = ([each.step([0] * 8)[4] for _ in range(4)] for each in (envs, free))
    assert chosen[1]["variant_id"].tolist() == [48, *drawn[1]["variant_id"][1:7], 2]
    assert chosen[1]["maze_id"].tolist() == [1, *drawn[1]["maze_id"][1:]]
    assert chosen[1]["lives"][[0, 7]].tolist() == [49, 3]
    assert_same(chosen[3], drawn[3])

"""TorchRL, and the stock wrappers of Stable-Baselines3 and SuperSuit."""

import gymnasium as gym
import numpy as np
import pytest
import supersuit
import torch
from stable_baselines3.common import atari_wrappers, vec_env
from stable_baselines3.common.monitor import load_results
from torchrl.envs import GymEnv, GymWrapper, check_env_specs

import pacman_gym
from pacman_gym import InputError
from pacman_gym.sb3 import PacManVecEnv, make_vec_env
from support import SMALL, assert_same, play_gymnasium, play_parallel, random_actions

COLOUR = {"observation": {"type": "pixels", "color": True}}


def going_right(env):
    def policy(tensordict):
        return tensordict.set("action", torch.full(env.batch_size, 2))

    return policy


@pytest.mark.parametrize("frame_skip", [1, 2])
def test_torchrls_gym_env_plays_the_game(frame_skip):
    env = GymEnv(SMALL, categorical_action_encoding=True, frame_skip=frame_skip, max_steps=8)
    check_env_specs(env)
    env.set_seed(0)
    rollout = env.rollout(20, going_right(env))
    plain = gym.make(SMALL)
    plain.reset(seed=0)
    plain.reset()  # TorchRL resets once to seed, and again to roll out.
    steps = [plain.step(2) for _ in range(8)]
    assert len(rollout) == 8 // frame_skip
    assert rollout["next", "reward"].sum().item() == pytest.approx(sum(step[1] for step in steps))
    assert_same(rollout["next", "observation"][-1].numpy(), steps[-1][0])


def test_torchrl_draws_pixels():
    env = GymEnv(SMALL, from_pixels=True, tile_size=4)
    assert env.rollout(3)["pixels"].any()


@pytest.mark.parametrize("mode", [None, "Disabled", "SameStep"])
def test_torchrl_plays_a_batch_across_episodes(mode):
    if mode is None:
        # The prefix has the processes that TorchRL spawns import the package.
        env = GymEnv(f"pacman_gym:{SMALL}", num_envs=2, categorical_action_encoding=True, max_steps=4)
    else:
        envs = gym.make_vec(SMALL, 2, autoreset_mode=mode, max_steps=4)
        env = GymWrapper(envs, categorical_action_encoding=True)
    check_env_specs(env)
    rollout = env.rollout(9, going_right(env), break_when_any_done=False)
    assert rollout["next", "truncated"][..., 0].tolist() == [[False, False, False, True] * 2 + [False]] * 2
    assert torch.equal(rollout["observation"][:, 4], rollout["observation"][:, 0])
    assert not torch.equal(rollout["next", "observation"][:, 3], rollout["observation"][:, 0])
    env.close()


@pytest.mark.parametrize(
    "wrap",
    [
        lambda env: atari_wrappers.AtariWrapper(
            env, noop_max=3, frame_skip=2, terminal_on_life_loss=False, action_repeat_probability=0.5
        ),
        lambda env: gym.wrappers.ResizeObservation(env, (42, 42)),
    ],
)
def test_the_wrappers_for_atari_frames_play_alike_from_a_seed(wrap):
    assert_same(*(play_gymnasium(wrap(gym.make(SMALL, max_steps=15, **COLOUR))) for _ in range(2)))


@pytest.mark.parametrize(
    "wrap",
    [
        vec_env.VecCheckNan,
        vec_env.VecNormalize,
        vec_env.VecTransposeImage,
        lambda envs: vec_env.VecFrameStack(envs, 3),
    ],
)
def test_a_vec_wrapper_gives_what_it_does_over_dummy_vec_env(wrap):
    options = {"observation": "pixels", "max_episode_steps": 4}
    both = [
        wrap(PacManVecEnv(SMALL, 3, **options)),
        wrap(vec_env.DummyVecEnv([lambda: gym.make(SMALL, **options)] * 3)),
    ]
    for envs in both:
        envs.seed(0)
    assert_same(*(envs.reset() for envs in both))
    for actions in random_actions((6, 3)):
        ours, theirs = (envs.step(actions) for envs in both)
        for info in ours[3]:
            info.pop("is_success", None)
        assert_same(ours, theirs)


def test_sb3s_attributes_are_obeyed_or_refused(tmp_path):
    envs = make_vec_env(
        SMALL, 2, monitor_dir=tmp_path / "logs", max_steps=3, variants=[{}, {"num_ghosts": 1}]
    )
    for name in ("max_steps", "num_ghosts", "render_mode", "observation_space"):
        with pytest.raises(InputError, match="is fixed"):
            envs.set_attr(name, 1)
    envs.set_next_episodes(variant_ids=[1, 0])
    envs.reset()
    assert [info["variant_id"] for info in envs.unwrapped.reset_infos] == [1, 0]
    assert envs.env_method("expert_actions", "greedy") == envs.expert_actions("greedy").tolist()
    assert envs.env_method("get_action_meanings")[0][0] == "NOOP"
    assert gym.make(envs.get_attr("spec")[0]).unwrapped.max_steps == 3
    for _ in range(3):
        envs.step(np.zeros(2, int))
    assert load_results(tmp_path / "logs")["l"].tolist() == [3, 3]


# black_death_v3 is left out: it ends only an episode that is both terminated and truncated, in any env.
@pytest.mark.parametrize(
    ("name", "arguments"),
    {
        "agent_indicator_v0": [],
        "clip_reward_v0": [],
        "color_reduction_v0": [],
        "delay_observations_v0": [2],
        "dtype_v0": [np.float32],
        "flatten_v0": [],
        "frame_skip_v0": [(1, 3)],
        "frame_stack_v2": [],
        "max_observation_v0": [2],
        "pad_action_space_v0": [],
        "pad_observations_v0": [],
        "resize_v1": [42, 42],
        "sticky_actions_v0": [0.5],
    }.items(),
)
def test_a_supersuit_wrapper_plays_alike_from_a_seed(name, arguments):
    def wrapped():
        return getattr(supersuit, name)(pacman_gym.parallel_env(SMALL, max_steps=7, **COLOUR), *arguments)

    assert_same(play_parallel(wrapped()), play_parallel(wrapped()))


def test_supersuit_makes_a_vec_env_of_parallel_envs():
    env = supersuit.pettingzoo_env_to_vec_env_v1(pacman_gym.parallel_env(SMALL, max_steps=3, **COLOUR))
    envs = supersuit.concat_vec_envs_v1(env, 2, base_class="stable_baselines3")
    envs.reset()
    assert [envs.step(np.zeros(6, int))[2].all() for _ in range(3)] == [False, False, True]

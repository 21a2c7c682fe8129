import warnings

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.utils.wrappers import RecordVideoParallel
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecVideoRecorder

import pacman_gym
from pacman_gym.sb3 import PacManVecEnv, PlanesExtractor
from support import CLASSIC, SMALL, random_actions

torch.set_num_threads(1)


@pytest.mark.parametrize(
    ("env_id", "observation"),
    [(env_id, None) for env_id in pacman_gym.ENV_IDS]
    + [(CLASSIC, "vector"), (CLASSIC, "pixels"), ("PacMan-Tiny-v0", "discrete")],
)
def test_check_env_passes_with_no_warning(env_id, observation):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gym.make(env_id, observation=observation, render_mode="rgb_array"), skip_render_check=False)


def test_it_equals_dummy_vec_env_step_for_step():
    options = {"max_steps": 40, "rules": {"lives": 1}}
    ours = PacManVecEnv(SMALL, 4, **options)
    theirs = DummyVecEnv([lambda: gym.make(SMALL, **options)] * 4)
    theirs.reset()
    state = {"state": theirs.envs[0].unwrapped.state() | {"points": 50}}
    for envs in (ours, theirs):
        envs.seed(2**32)
        envs.set_options([{}, state, {}, {}])
    assert np.array_equal(ours.reset(), theirs.reset())
    assert [info["score"] for info in ours.reset_infos] == [0, 50, 0, 0]
    timeouts = set()
    for actions in random_actions((300, 4)):
        step, expected = ours.step(actions), theirs.step(actions)
        for info in (info for info in step[3] if "terminal_observation" in info):
            assert info.pop("is_success") == info["cleared"]
            timeouts.add(info["TimeLimit.truncated"])
        assert data_equivalence(step, expected, exact=True)
        assert ours.reset_infos == theirs.reset_infos
        assert np.array_equal(get_action_masks(ours), get_action_masks(theirs))
    assert timeouts == {True, False}
    assert np.array_equal(ours.reset(), theirs.reset())
    assert ours.env_method("snapshot") == theirs.env_method("snapshot")


def test_attributes_and_methods_follow_the_contract():
    envs = pacman_gym.sb3.make_vec_env(SMALL, 3, seed=0)
    envs.reset()
    assert is_masking_supported(envs)
    assert not envs.has_attr("no_such_thing")
    envs.set_attr("note", "second", indices=1)
    assert envs.get_attr("note", [1]) == ["second"]
    assert envs.get_attr("render_mode") == [None] * 3
    observations = envs.step(np.array([2, 3, 0]))[0]
    [snapshot] = envs.env_method("snapshot", indices=0)
    [(restored, _)] = envs.env_method("restore", snapshot, indices=2)
    assert np.array_equal(restored, observations[0])


@pytest.mark.parametrize("observation", ["grid", "local"])
@pytest.mark.parametrize("channels", ["first", "last"])
def test_the_extractor_trains_saves_and_loads(observation, channels, tmp_path):
    envs = pacman_gym.sb3.make_vec_env(
        SMALL, 2, observation={"type": observation, "channels": channels}, max_steps=20
    )
    extractor = {
        "features_extractor_class": PlanesExtractor,
        "features_extractor_kwargs": {"channels": channels},
    }
    model = PPO("CnnPolicy", envs, policy_kwargs=extractor, n_steps=32, n_epochs=1)
    first_layer = model.policy.features_extractor.network[0]
    assert first_layer.in_channels == len(envs.get_attr("observation_names")[0])
    before = first_layer.weight.clone()
    model.learn(64).save(tmp_path / "model")
    assert not torch.equal(first_layer.weight, before)
    _, lengths = evaluate_policy(PPO.load(tmp_path / "model"), envs, 2, return_episode_rewards=True)
    assert 0 < max(lengths) <= 20


def test_sb3s_own_subprocess_envs_work():
    theirs = make_vec_env(f"pacman_gym:{SMALL}", 2, seed=0, vec_env_cls=SubprocVecEnv)
    assert np.array_equal(theirs.reset(), pacman_gym.sb3.make_vec_env(SMALL, 2, seed=0).reset())
    theirs.close()


def frames_of(folder):
    from moviepy import VideoFileClip

    [video] = folder.glob("*.mp4")
    with VideoFileClip(video) as clip:
        return list(clip.iter_frames())


def test_videos_are_recorded(tmp_path):
    env = gym.wrappers.RecordVideo(gym.make(CLASSIC, render_mode="rgb_array"), str(tmp_path / "single"))
    env.reset(seed=0)
    for _ in range(10):
        env.step(3)
    last = env.unwrapped.render()
    env.close()
    frames = frames_of(tmp_path / "single")
    errors = [np.abs(frame.astype(int) - last).mean() for frame in frames]
    assert len(frames) == 11
    assert np.argmin(errors) == 10

    envs = pacman_gym.sb3.make_vec_env(SMALL, 2, render_mode="rgb_array")
    envs = VecVideoRecorder(envs, str(tmp_path / "batch"), lambda step: step == 0, video_length=5)
    envs.reset()
    for _ in range(5):
        envs.step(np.array([2, 3]))
    envs.close()
    assert len(frames_of(tmp_path / "batch")) >= 5


def test_gymnasiums_vector_recorder_and_pettingzoos_take_mazes_of_several_sizes(tmp_path):
    options = {"maze": ["small", "classic"], "max_steps": 2, "render_mode": "rgb_array", "tile_size": 4}
    recording = {"step_trigger": lambda step: step == 0, "video_length": 8}
    envs = gym.make_vec(CLASSIC, 2, **options)
    envs = gym.wrappers.vector.RecordVideo(envs, str(tmp_path / "vector"), **recording)
    envs.reset(seed=0)
    for _ in range(9):
        envs.step(np.array([2, 3]))
    envs.close()
    assert len(frames_of(tmp_path / "vector")) >= 8

    env = RecordVideoParallel(pacman_gym.parallel_env(CLASSIC, **options), str(tmp_path / "zoo"), **recording)
    for maze_id in (0, 1):
        env.reset(seed=0, options={"maze_id": maze_id})
        while env.agents:
            env.step({"pacman": 2})
    env.close()
    assert len(frames_of(tmp_path / "zoo")) >= 4

"""Gymnasium's and PettingZoo's stock wrappers. Those that need OpenCV or PyTorch are with the trainers."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import wrappers
from pettingzoo.utils import parallel_to_aec
from pettingzoo.utils import wrappers as zoo

from pacman_gym import parallel_env
from support import SMALL, assert_same, play_gymnasium, play_parallel, random_actions

COLOUR = {"observation": {"type": "pixels", "color": True}}


def same(value):
    return value


@pytest.mark.parametrize(
    ("name", "arguments"),
    {
        "AddRenderObservation": [],
        "AddWhiteNoise": [0.1],
        "Autoreset": [],
        "ClipReward": [-1, 1],
        "DelayObservation": [2],
        "DtypeObservation": [np.float32],
        "FlattenObservation": [],
        "FrameStackObservation": [3],
        "GrayscaleObservation": [],
        "MaxAndSkipObservation": [2],
        "NormalizeObservation": [],
        "NormalizeReward": [],
        "ObstructView": [0.1, 4],
        "RecordEpisodeStatistics": [],
        "RenderCollection": [],
        "RepeatAction": [2],
        "ReshapeObservation": [(84, 252)],
        "StickyAction": [0.5],
        "TimeLimit": [3],
        "TransformAction": [same, None],
        "TransformObservation": [same, None],
        "TransformReward": [same],
    }.items(),
)
def test_a_gymnasium_wrapper_plays_alike_from_a_seed(name, arguments):
    def wrapped():
        env = gym.make(SMALL, max_steps=7, render_mode="rgb_array", tile_size=4, **COLOUR)
        return getattr(wrappers, name)(env, *arguments)

    assert_same(play_gymnasium(wrapped()), play_gymnasium(wrapped()))


def test_the_wrappers_for_flat_observations_work():
    play_gymnasium(wrappers.TimeAwareObservation(gym.make(SMALL, max_episode_steps=7)))
    play_gymnasium(wrappers.RescaleObservation(gym.make(SMALL), np.float32(0), np.float32(1)))
    play_parallel(zoo.RescaleObservationParallelV1(parallel_env(SMALL, max_steps=7)))
    envs = wrappers.vector.RescaleObservation(gym.make_vec(SMALL, 2), np.float32(2), np.float32(3))
    assert envs.reset(seed=0)[0].min() >= 2


@pytest.mark.parametrize("copies", [True, False])
@pytest.mark.parametrize(
    ("name", "arguments"),
    {
        "ClipReward": [-1, 1],
        "DictInfoToList": [],
        "DtypeObservation": [np.float32],
        "FlattenObservation": [],
        "GrayscaleObservation": [],
        "NormalizeObservation": [],
        "NormalizeReward": [],
        "RecordEpisodeStatistics": [],
        "ReshapeObservation": [(84, 252)],
        "TransformAction": [same],
        "TransformObservation": [same],
        "TransformReward": [same],
        "VectorizeTransformObservation": [wrappers.FlattenObservation],
    }.items(),
)
def test_a_vector_wrapper_gives_what_it_does_over_sync_vector_env(name, arguments, copies):
    ours = gym.make_vec(SMALL, 2, copy=copies, max_steps=4, **COLOUR)
    theirs = gym.make_vec(SMALL, 2, "sync", max_steps=4, **COLOUR)
    both = [getattr(wrappers.vector, name)(envs, *arguments) for envs in (ours, theirs)]
    assert_same(*(envs.reset(seed=0) for envs in both))
    for actions in random_actions((7, 2)):
        steps = [envs.step(actions) for envs in both]
        for step in steps:
            if "episode" in step[4]:
                del step[4]["episode"]["t"]  # The clock's.
        assert_same(*steps)


@pytest.mark.parametrize(
    ("name", "arguments"),
    {
        "AgentIndicatorParallelV1": [],
        "BlackDeathParallelV4": [],
        "ClipRewardParallelV1": [],
        "ColorReductionObservationParallelV1": [],
        "DelayObservationParallelV1": [2],
        "DtypeObservationParallelV1": [np.float32],
        "FlattenObservationParallelV1": [],
        "FrameSkipParallelV1": [(1, 3)],
        "FrameStackV3": [],
        "MaxObservationParallelV1": [2],
        "MultiEpisodeParallelEnv": [2],
        "NanNoopParallelV1": [0],
        "NanRandomParallelV1": [],
        "PadActionSpaceParallelV1": [],
        "PadObservationsParallelV1": [],
        "ReshapeObservationParallelV1": [(84, 252)],
        "StickyActionParallelV1": [0.5],
    }.items(),
)
def test_a_pettingzoo_wrapper_plays_alike_from_a_seed(name, arguments):
    def wrapped():
        return getattr(zoo, name)(parallel_env(SMALL, max_steps=7, **COLOUR), *arguments)

    assert_same(play_parallel(wrapped()), play_parallel(wrapped()))


def test_pettingzoos_turn_based_wrappers_work():
    env = parallel_to_aec(parallel_env(SMALL, max_steps=7, render_mode="human"))
    env = zoo.CaptureStdoutWrapper(zoo.TerminateIllegalWrapper(zoo.AssertOutOfBoundsWrapper(env), -1))
    env.reset(seed=0)
    turns = 0
    for agent in env.agent_iter():
        *_, terminated, truncated, info = env.last()
        env.step(None if terminated or truncated else env.action_space(agent).sample(info["action_mask"]))
        turns += 1
    assert turns == 3 * 8
    assert "score" in env.render().lower()

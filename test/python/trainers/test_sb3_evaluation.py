"""An evaluated model gets what it had in training."""

import numpy as np
import pytest
import torch
from sb3_contrib import RecurrentPPO
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

from pacman_gym import InputError, evaluate
from pacman_gym.sb3 import make_vec_env
from support import SMALL

torch.set_num_threads(1)


def games(policy, **settings):
    return evaluate(policy, SMALL, 12, max_steps=80, rules={"lives": 1}, **settings).episodes


def test_observations_are_normalised_as_in_training(tmp_path):
    envs = VecNormalize(make_vec_env(SMALL, 8))
    model = PPO("MlpPolicy", envs, n_steps=32, n_epochs=1, seed=0).learn(256)
    expected = games(lambda seen: model.predict(envs.normalize_obs(seen), deterministic=True)[0])
    assert games(model) == expected != games(model.policy)

    model.save(tmp_path / "model")
    envs.save(tmp_path / "statistics.pkl")
    with pytest.raises(InputError, match="loaded without it"):
        games(PPO.load(tmp_path / "model"))
    restored = VecNormalize.load(tmp_path / "statistics.pkl", make_vec_env(SMALL))
    assert games(PPO.load(tmp_path / "model", env=restored)) == expected


def test_normalised_rewards_need_nothing_at_evaluation(tmp_path):
    envs = VecNormalize(make_vec_env(SMALL, 8), norm_obs=False)
    model = PPO("MlpPolicy", envs, n_steps=32, n_epochs=1, seed=0).learn(256)
    model.save(tmp_path / "model")
    assert games(PPO.load(tmp_path / "model")) == games(model)


def test_a_recurrent_model_remembers_each_episode_apart():
    model = RecurrentPPO("MlpLstmPolicy", make_vec_env(SMALL), seed=0)
    states = {}

    def remembering(observation, episode):
        action, states[episode] = model.predict(observation, states.get(episode), deterministic=True)
        return action

    forgetful = games(lambda observation: model.predict(observation, deterministic=True)[0])
    assert games(model, batch_size=5) == games(remembering) != forgetful


@pytest.mark.parametrize(("network", "observation"), [("MlpPolicy", "vector"), ("CnnPolicy", "pixels")])
def test_a_model_needs_the_observation_that_it_was_trained_on(network, observation):
    model = PPO(network, make_vec_env(SMALL, observation=observation), n_steps=64)
    assert np.all([game["steps"] > 0 for game in games(model, observation=observation)])
    with pytest.raises(InputError, match=r"this game gives \(62,\)"):
        games(model)


def test_env_kwargs_is_explained():
    with pytest.raises(InputError, match="as keywords"):
        make_vec_env(SMALL, env_kwargs={"observation": "grid"})

"""Stable-Baselines3 on one side of a team batch."""

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import PPO

import pacman_gym
from pacman_gym import InputError
from pacman_gym.sb3 import PacManVecEnv, make_vec_env
from support import SMALL, assert_same, random_actions

torch.set_num_threads(1)

GHOSTS = ["ghost_0", "ghost_1"]


def last_way(observations, action_mask):
    return 4 - np.argmax(action_mask[:, ::-1], axis=1)


@pytest.mark.parametrize(
    ("player", "own", "opponent"),
    [("ghosts", GHOSTS, "greedy"), ("ghost_1", ["ghost_1"], last_way), ("pacman", ["pacman"], last_way)],
)
def test_it_is_the_team_batch_with_a_row_for_each_of_its_agents(player, own, opponent):
    envs = PacManVecEnv(SMALL, 3, player=player, opponent=opponent, max_steps=9)
    games = pacman_gym.parallel_vec_env(SMALL, 3, autoreset_mode="same-step", max_steps=9)
    others = GHOSTS if player == "pacman" else ["pacman"]

    def rows(by_agent):
        return np.concatenate([by_agent[agent] for agent in own])

    envs.seed(4)
    assert_same(envs.reset(), rows(games.reset(seed=4)[0]))
    for actions in random_actions((20, len(own), 3)):
        masks = games.action_masks()
        assert_same(envs.action_masks(), rows(masks))
        moves = {agent: last_way(None, masks[agent]) for agent in others}
        if isinstance(opponent, str):
            moves = games.expert_actions(opponent)
        seen, rewards, terminated, truncated, infos = games.step(moves | dict(zip(own, actions, strict=True)))
        observations, paid, dones, rows_infos = envs.step(actions.ravel())
        assert_same((observations, paid), (rows(seen), rows(rewards).astype(np.float32)))
        assert_same(dones, rows(terminated) | rows(truncated))
        for row in np.flatnonzero(dones):
            assert_same(rows_infos[row]["terminal_observation"], infos[own[row // 3]]["final_obs"][row % 3])
            assert rows_infos[row]["is_success"] == (player != "pacman")


def test_ghosts_learn_to_catch_pacman():
    game = {"max_steps": 100, "rules": {"lives": 1}}
    pacman = PPO("MlpPolicy", make_vec_env(SMALL), seed=0)
    envs = make_vec_env(SMALL, 128, seed=0, player="ghosts", opponent=pacman, **game)
    settings = {"n_steps": 16, "batch_size": 512, "n_epochs": 3, "learning_rate": 5e-3, "gae_lambda": 0.8}
    model = MaskablePPO("MlpPolicy", envs, gamma=0.95, seed=0, **settings)

    def sampled(observations, action_mask):
        return model.predict(observations, action_masks=action_mask)[0]

    def steps_survived():
        return pacman_gym.evaluate(pacman, SMALL, 60, ghosts=sampled, batched=True, **game).mean_steps

    before = steps_survived()
    model.learn(60_000)
    assert steps_survived() < 0.8 * before


def test_the_opponent_can_be_changed_and_one_with_memory_is_told_of_new_episodes():
    episodes = []

    def remembering(observations, episode):
        episodes.append(episode.tolist())
        return np.zeros(len(episode), int)

    envs = make_vec_env(SMALL, 2, player="ghosts", opponent="random", max_steps=2)
    envs.reset()
    envs.set_opponent(remembering)
    for _ in range(3):
        envs.step(np.zeros(4, int))
    assert episodes[0] == episodes[1]
    assert len({*episodes[1], *episodes[2]}) == 4
    envs.set_opponent(RecurrentPPO("MlpLstmPolicy", make_vec_env(SMALL)))
    for _ in range(3):
        envs.step(np.zeros(4, int))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"player": "ghosts"}, "Give an opponent"),
        ({"player": "ghost_7", "opponent": "greedy"}, "Choose from: pacman, ghost_0, ghost_1, ghosts"),
        ({"opponent": "greedy"}, "plays the side that is being trained"),
        ({"opponent": last_way, "players": ["pacman"]}, "nobody to play"),
        ({"opponent": lambda _: [9, 9]}, "From the opponent: Bad action 9"),
        ({"copy": False}, "keeps observations"),
    ],
)
def test_mistakes_are_named(settings, message):
    def step():
        envs = make_vec_env(SMALL, **settings)
        envs.reset()
        envs.step(np.zeros(1, int))

    with pytest.raises(InputError, match=message):
        step()

"""`export_onnx` has Node play each file before it writes it. These tests do so again, over other games."""

import json

import gymnasium as gym
import pytest
import torch
from sb3_contrib import QRDQN, MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.env_util import make_vec_env as sb3s_make_vec_env
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

import pacman_gym
from pacman_gym import InputError, export_onnx
from pacman_gym.sb3 import PlanesExtractor, make_vec_env
from support import CLI, ROOT, SMALL, run

torch.set_num_threads(1)

GAME = {"num_ghosts": 1, "rules": {"lives": 2}, "max_steps": 60}
WINDOW = {"observation": {"type": "local", "radius": 2}, "frame_stack": 2}
PLANES = {"features_extractor_class": PlanesExtractor}


def normalised():
    envs = VecNormalize(make_vec_env(SMALL, 4, seed=0, **GAME), clip_obs=2)
    return PPO("MlpPolicy", envs, n_steps=16, n_epochs=1, seed=0).learn(64), GAME


def on_pixels():
    options = GAME | {"observation": "pixels"}
    return DQN("CnnPolicy", make_vec_env(SMALL, **options), buffer_size=1, seed=0), options


def masked_in_gym_envs():
    options = {"max_episode_steps": 60, **WINDOW}
    clipped = {"wrapper_class": gym.wrappers.ClipReward, "wrapper_kwargs": {"max_reward": 1}}
    envs = sb3s_make_vec_env(SMALL, 2, env_kwargs=options, **clipped)
    return MaskablePPO("CnnPolicy", envs, policy_kwargs=PLANES, seed=0), options


def on_state_numbers():
    options = {"observation": "discrete", "num_ghosts": 0, "max_steps": 9}
    kwargs = {"n_quantiles": 3, "net_arch": [4]}
    envs = make_vec_env("PacMan-Tiny-v0", **options)
    return QRDQN("MlpPolicy", envs, policy_kwargs=kwargs, buffer_size=1, seed=0), options


def assert_node_plays(expected, folder, *players):
    run(*CLI, "eval", *players, "--episodes", 3, "--seed", 1, "--save", folder / "node.json")
    expected.save(folder / "python.json")
    in_node, in_python = (json.loads((folder / name).read_text()) for name in ("node.json", "python.json"))
    for part in ("envId", "episodes", "best", "worst"):
        assert in_node[part] == in_python[part]
    return in_node


@pytest.mark.parametrize("build", [normalised, on_pixels, masked_in_gym_envs, on_state_numbers])
def test_node_plays_the_models_game_and_its_very_moves(build, tmp_path):
    model, options = build()
    export_onnx(model, tmp_path / "policy.onnx")
    env_id = model.get_env().get_attr("spec")[0].id
    assert_node_plays(
        pacman_gym.evaluate(model, env_id, 3, seed=1, **options), tmp_path, tmp_path / "policy.onnx"
    )


def test_a_team_is_exported_with_its_own_view(tmp_path):
    envs = make_vec_env(SMALL, player="ghosts", opponent="greedy", ghost_observation="team", **GAME)
    model = MaskablePPO("MlpPolicy", envs, seed=0)
    export_onnx(model, tmp_path / "team.onnx")
    expected = pacman_gym.evaluate("greedy", SMALL, 3, seed=1, ghosts=model, ghost_observation="team", **GAME)
    in_node = assert_node_plays(expected, tmp_path, "greedy", "--ghosts", tmp_path / "team.onnx")
    assert in_node["ghosts"]["fingerprint"] == expected.to_dict()["ghosts"]["fingerprint"]


class Masked(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(gym.make(SMALL).observation_space.shape[0], 5)

    def forward(self, observations, action_mask):
        return self.layer(observations).masked_fill(action_mask == 0, -1e9)


def test_a_plain_module_is_exported_with_the_game_that_is_given(tmp_path):
    module = Masked()
    export_onnx(module, tmp_path / "mine.onnx", SMALL, **GAME)

    def policy(observations, action_mask):
        return module(torch.from_numpy(observations), torch.from_numpy(action_mask)).argmax(1)

    expected = pacman_gym.evaluate(policy, SMALL, 3, seed=1, batched=True, **GAME)
    assert_node_plays(expected, tmp_path, tmp_path / "mine.onnx")
    assert module.training


def test_a_file_for_a_servers_own_id_comes_with_a_warning_and_any_other_is_tried(serve, tmp_path):
    address = serve("--import", ROOT / "dist/examples/own-parts.js").address
    own = PPO("MlpPolicy", make_vec_env("Chase-v0", address=address), seed=0)
    with pytest.warns(UserWarning, match="Node has not tried this file"):
        export_onnx(own, tmp_path / "own.onnx")
    assert (tmp_path / "own.onnx").is_file()
    with pytest.raises(InputError, match="other moves"):
        export_onnx(contrary_model(address=address), tmp_path / "contrary.onnx")


def contrary_model(**options):
    """It plays moves that its layers do not give."""
    model = PPO("MlpPolicy", make_vec_env(SMALL, **GAME, **options), seed=0)
    model.policy._predict = lambda observations, **_: torch.full((len(observations),), 3)
    return model


def test_what_node_could_not_imitate_is_refused_and_the_old_file_stays(tmp_path):
    path = tmp_path / "policy.onnx"
    path.write_text("earlier")
    normalised()[0].save(tmp_path / "normalised")
    contrary = contrary_model()
    scaled = gym.wrappers.NormalizeObservation(gym.make(SMALL))
    for model, game, message in [
        (PPO("MlpPolicy", VecFrameStack(make_vec_env(SMALL), 2)), [], "through VecFrameStack"),
        (PPO("MlpPolicy", scaled), [], "through NormalizeObservation"),
        (PPO("MlpPolicy", "CartPole-v1"), [], "from a Pac-Man id"),
        (RecurrentPPO("MlpLstmPolicy", make_vec_env(SMALL)), [], "no memory"),
        (PPO.load(tmp_path / "normalised"), [], "no env that says which game"),
        (PPO.load(tmp_path / "normalised"), [SMALL], "loaded without it"),
        (contrary, [], "other moves"),
        (print, [], "takes an SB3 model"),
    ]:
        with pytest.raises(InputError, match=message):
            export_onnx(model, path, *game)
    assert path.read_text() == "earlier"
    with pytest.raises(InputError, match=r"must end in \.onnx"):
        export_onnx(contrary, tmp_path / "policy.pt")

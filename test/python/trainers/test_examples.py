"""Short runs of the examples. Each bar is far above an untrained policy, and below what the run reaches."""

import json
import sys

import pytest
from stable_baselines3 import PPO

import pacman_gym
from support import CLASSIC, CLI, EXAMPLES, run, run_example


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("sb3") / "model.zip"
    return path, run_example("sb3_ppo.py", "--steps", 250_000, "--episodes", 100, "--out", path)


def test_sb3_ppo_learns(trained):
    assert trained[1]["mean score"] > 2000


def test_the_exported_policy_picks_the_same_actions_in_node(trained, tmp_path):
    run(sys.executable, EXAMPLES / "export_onnx.py", trained[0], tmp_path / "policy.onnx")
    run(*CLI, "eval", tmp_path / "policy.onnx", "--episodes", 10, "--save", tmp_path / "node.json")
    pacman_gym.evaluate(PPO.load(trained[0]), CLASSIC, 10).save(tmp_path / "python.json")
    in_node, in_python = (json.loads((tmp_path / name).read_text()) for name in ("node.json", "python.json"))
    assert len(set(in_python["best"]["actions"])) >= 4
    for part in ("episodes", "best", "worst", "score"):
        assert in_node[part] == in_python[part]


def test_maskable_ppo_learns_with_the_cnn():
    figures = run_example("maskable_ppo.py", "--steps", 50_000, "--episodes", 50)
    assert figures["mean score after"] > max(350, 1.5 * figures["mean score before"])


def test_torch_ppo_learns():
    assert run_example("torch_ppo.py", "--steps", 250_000, "--episodes", 100)["mean score"] > 2000


def test_a_minari_dataset_is_read_back_and_reproduced(tmp_path):
    figures = run_example("minari_dataset.py", "--episodes", 5, MINARI_DATASETS_PATH=str(tmp_path))
    assert figures["episodes reproduced"] == 5
    assert figures["steps"] > 50


def test_rllib_learns_with_two_env_runners():
    figures = run_example("rllib_ppo.py", "--iterations", 5, "--max-steps", 50)
    assert figures["env runners"] == 2
    assert figures["return 5"] > figures["return 1"] + 0.5

"""Short runs of the examples. Each bar is far above an untrained policy, and below what the run reaches."""

from support import run_example


def test_sb3_ppo_learns(tmp_path):
    figures = run_example(
        "sb3_ppo.py", "--steps", 250_000, "--episodes", 100, "--out", tmp_path / "model.zip"
    )
    assert figures["mean score"] > 2000


def test_dagger_learns():
    assert run_example("dagger.py", "--rounds", 1, "--episodes", 100)["mean score"] > 1000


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

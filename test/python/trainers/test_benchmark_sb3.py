from support import run_example


def test_the_benchmark_entry_learns(tmp_path):
    flags = ["--tasks", "rules-v0", "--steps", 200_000, "--out", tmp_path / "sb3.json"]
    assert run_example("benchmark_sb3.py", *flags)["rules-v0"] > 8  # Random play scores 0.

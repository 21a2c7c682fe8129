import json
import os

import gymnasium as gym
import numpy as np
import pytest

from pacman_gym import InputError, combine_runs, compare_results, evaluate, load_results, save_report
from support import CLI, SMALL, posix_only, run


def wander(observation, action_mask):
    """A legal move that depends on nothing but the observation."""
    legal = np.flatnonzero(action_mask)
    return legal[int(observation.astype(float).sum() * 1000) % len(legal)]


def test_episode_k_is_the_game_of_evaluation_seed_k():
    results = evaluate(wander, SMALL, episodes=7, seed=1000, batch_size=3, max_steps=200)
    env = gym.make(SMALL, max_steps=200).unwrapped
    for number, episode in enumerate(results.episodes):
        observation, info = env.reset(seed=f"eval/1000/{number}")
        steps, done = 0, False
        while not done:
            observation, _, terminated, truncated, info = env.step(wander(observation, env.action_masks()))
            steps, done = steps + 1, terminated or truncated
        assert (episode["score"], episode["steps"], episode["maze_id"]) == (
            info["score"],
            steps,
            info["maze_id"],
        )
    assert len(results.episodes) == 7
    assert results.score["mean"] == pytest.approx(np.mean([episode["score"] for episode in results.episodes]))


def test_a_batched_policy_gets_the_same_results_and_knows_its_episodes():
    turns = np.zeros(9, int)

    def batched(observations, action_mask, episode):
        turns[episode] += 1
        return list(map(wander, observations, action_mask))

    results = evaluate(batched, SMALL, 9, batched=True, batch_size=4, max_steps=150)
    assert results.episodes == evaluate(wander, SMALL, 9, max_steps=150).episodes
    assert turns.tolist() == [episode["steps"] for episode in results.episodes]


def test_saved_results_are_compared_by_the_command_line(tmp_path):
    results = evaluate(wander, SMALL, episodes=10, num_ghosts=1, max_steps=150)
    results.save(tmp_path / "new/mine.json")
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["mine.json"]
    mine, random = json.loads(run(*CLI, "eval", tmp_path / "new/mine.json", "random", "--json"))["agents"]
    assert (mine["name"], random["name"]) == ("wander", "random")
    assert (mine["clearRate"], mine["score"]["iqm"]) == (results.clear_rate, results.score["iqm"])
    for key, value in results.to_dict().items():
        if key not in ("format", "version", "best", "worst"):
            assert json.loads(json.dumps(getattr(results, key))) == value
    assert results.to_dict()["options"] == {"num_ghosts": 1, "max_steps": 150}


@pytest.mark.parametrize(
    ("policy", "settings", "message"),
    [
        (7, {}, "function or has a predict"),
        (lambda _: 7, {}, "Bad action 7"),
        (lambda _: 0.5, {}, "must be integers"),
        (lambda _: 0, {"batched": True}, "Expected 3 actions"),
        (wander, {"batch_size": 0}, '"batch_size"'),
    ],
)
def test_mistakes_are_named(policy, settings, message):
    with pytest.raises(InputError, match=message):
        evaluate(policy, SMALL, 3, **settings)


def test_generated_mazes_come_from_the_whole_held_out_pool_unless_the_train_pool_is_asked_for(tmp_path):
    def play(**options):
        results = evaluate(lambda _: 0, "PacMan-Procedural-v0", 12, max_steps=1, maze_count=2, **options)
        return results, {episode["maze_id"] for episode in results.episodes}

    held_out, mazes = play()
    assert (held_out.pool, len(mazes), {maze % 2 for maze in mazes}) == ("test", 12, {1})
    assert "on the test pool" in repr(held_out)
    held_out.save(tmp_path / "mine.json")
    assert load_results(tmp_path / "mine.json").pool == "test"
    trained_on, mazes = play(split="train")
    assert (trained_on.pool, mazes) == ("train", {0, 2})


def test_an_env_is_not_taken_for_an_id():
    with pytest.raises(InputError, match="Give it an id"):
        evaluate(wander, gym.make(SMALL))


@pytest.fixture(scope="module")
def pair():
    return [evaluate(policy, SMALL, 10, max_steps=100) for policy in (wander, lambda _: 2)]


def test_comparisons_and_reports_are_those_of_the_command_line(pair, tmp_path):
    paths = [tmp_path / "first.json", tmp_path / "second.json"]
    for results, path in zip(pair, paths, strict=True):
        results.save(path)
    output = run(*CLI, "eval", *paths, "--json", "--report", tmp_path / "theirs.html")
    [theirs] = json.loads(output)["comparisons"]
    ours = compare_results(*pair)
    assert list(ours.values()) == list(theirs.values())
    assert ours["score_difference"]["value"] == pytest.approx(pair[0].score["mean"] - pair[1].score["mean"])
    save_report(map(load_results, paths), tmp_path / "new/ours.html")
    assert (tmp_path / "new/ours.html").read_text("utf-8") == (tmp_path / "theirs.html").read_text("utf-8")


def test_runs_are_combined_saved_and_compared(pair, tmp_path):
    combine_runs(pair, "both").save(tmp_path / "both.json")
    both = load_results(tmp_path / "both.json")
    assert [run["mean_score"] for run in both.runs] == [results.score["mean"] for results in pair]
    assert both.episodes == pair[0].episodes + pair[1].episodes
    assert repr(both).startswith("<both: 2 runs of 10 episodes,")
    difference = compare_results(both, pair[0])["score_difference"]["value"]
    assert difference == pytest.approx((pair[1].score["mean"] - pair[0].score["mean"]) / 2)
    assert pair[0].runs == []


def test_results_are_read_back_under_their_new_name(tmp_path):
    results = evaluate(wander, SMALL, 3, max_steps=50)
    results.name = "γ = 0.9\nanswer:"  # noqa: RUF001
    results.save(tmp_path / "mine.json")
    (tmp_path / "mine.json").write_text((tmp_path / "mine.json").read_text(), "utf-16")  # As PowerShell does.
    loaded = load_results(tmp_path / "mine.json")
    assert (loaded.name, loaded.to_dict()) == (results.name, results.to_dict())


@pytest.mark.parametrize("content", [b"PK\x03\x04\xff", b"{}", b'{"format": "pacman-gym-results", "ver'])
def test_a_file_without_results_is_named(content, tmp_path):
    (tmp_path / "model.zip").write_bytes(content)
    with pytest.raises(InputError, match=r"model\.zip: These .*results"):
        load_results(tmp_path / "model.zip")


def test_a_refused_report_leaves_the_earlier_one(pair, tmp_path):
    (tmp_path / "report.html").write_text("earlier")
    for results, message in [
        ([pair[0], evaluate(wander, SMALL, 10, max_steps=5)], 'differ in the option "max_steps"'),
        ([], "at least one agent"),
        (pair[0], "a list of results"),
        (["mine.json"], "load_results"),
    ]:
        with pytest.raises(InputError, match=message):
            save_report(results, tmp_path / "report.html")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


WRITERS = [lambda pair, path: pair[0].save(path), save_report]


@posix_only
@pytest.mark.parametrize("write", WRITERS, ids=["save", "save_report"])
@pytest.mark.parametrize("fails_at", ["first byte", "middle", "last byte", "fsync", "replace"])
def test_a_failed_write_is_named_and_leaves_the_old_file(write, fails_at, pair, tmp_path, monkeypatch):
    import resource

    path = tmp_path / "mine"
    write(pair, path)
    size = path.stat().st_size
    path.write_text("earlier")

    def fail(*_):
        raise OSError(28, "No space left on device")

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    room = {"first byte": 0, "middle": size // 2, "last byte": size - 1}.get(fails_at, limits[0])
    if fails_at in ("fsync", "replace"):
        monkeypatch.setattr(os, fails_at, fail)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(OSError, match=f"Cannot write {path} "):
            write(pair, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


@posix_only
def test_a_saved_file_has_the_usual_mode_and_keeps_its_links(pair, tmp_path):
    (tmp_path / "usual").touch()
    pair[0].save(tmp_path / "mine.json")
    assert (tmp_path / "mine.json").stat().st_mode == (tmp_path / "usual").stat().st_mode
    (tmp_path / "link").symlink_to("mine.json")
    pair[1].save(tmp_path / "link")
    assert load_results(tmp_path / "mine.json").name == pair[1].name

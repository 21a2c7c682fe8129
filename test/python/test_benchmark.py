"""The benchmark from Python: the same games and the same file as in Node, under one budget."""

import json

import numpy as np
import pytest

from pacman_gym import InputError, benchmark
from support import CLI, run

TASK = "rules-v0"
STEPS = 40


def first_open_direction(observations, action_mask):
    return action_mask[:, 1:].argmax(axis=1) + 1


def learner(run):
    envs = run.make_vec(4)
    envs.reset()
    for _ in range(run.seed + 1):
        envs.step(np.zeros(4, int))
    return first_open_direction


class DoneError(Exception):
    pass


def in_a_run(check, tmp_path, task=TASK):
    """Calls `check` as the learner of the first run, and goes no further."""

    def stop(run):
        check(run)
        raise DoneError

    with pytest.raises(DoneError):
        benchmark.run(stop, name="mine", tasks=task, steps=STEPS, out=tmp_path / "never.json")
    assert list(tmp_path.iterdir()) == []


@pytest.fixture(scope="module")
def entered(tmp_path_factory):
    out = tmp_path_factory.mktemp("benchmark") / "new" / "mine.json"
    settings = {"name": "mine", "notes": "é", "frame_stack": 2, "batched": True}
    return out, benchmark.run(learner, tasks=[TASK, "opponents-v0"], out=out, **settings)


def test_the_file_is_the_one_that_node_writes_for_that_learner(entered, tmp_path):
    out, scores = entered
    (tmp_path / "learner.mjs").write_text("""export default (run) => {
        const envs = run.makeVec(4);
        envs.reset();
        for (let step = 0; step <= run.seed; step++) envs.step([0, 0, 0, 0]);
        return { name: 'any', act: ({ actionMask }) => actionMask.indexOf(1, 1) };
    };""")
    flags = ["--learner", "learner.mjs", "--name", "mine", "--notes", "é", "--frame-stack", 2]
    run(*CLI, "benchmark", "run", TASK, "opponents-v0", *flags, "--out", "node.json", cwd=tmp_path)
    assert out.read_bytes() == (tmp_path / "node.json").read_bytes()
    assert [(task["steps"], task["frame_stack"], task["sees_state"]) for task in scores["tasks"]] == [
        (12, 2, False)
    ] * 2


def test_a_table_is_made_and_an_edit_is_refused(entered, tmp_path):
    out, _ = entered
    assert "| mine | 2 frames | 1% |" in benchmark.table(out, report=tmp_path / "table.html")
    assert "Performance profiles" in (tmp_path / "table.html").read_text("utf-8")
    file = json.loads(out.read_text("utf-8"))
    file["tasks"][0]["runs"][0]["episodes"][2]["score"] += 1
    (tmp_path / "edited.json").write_text(json.dumps(file))
    with pytest.raises(InputError, match=r"edited\.json: rules-v0, seed 0, episode 2 is recorded with"):
        benchmark.verify(tmp_path / "edited.json")


def test_a_runs_envs_share_its_budget_and_take_only_free_options(tmp_path):
    def check(run):
        large, small = run.make_vec(30), run.make_vec(10, rewards={"step": -7, "dot": 0})
        large.reset(), small.reset(seed=5)
        large.step(np.zeros(30, int))
        with pytest.raises(InputError, match="10 of its 40 steps left"):
            large.step(np.zeros(30, int))
        assert small.step(np.zeros(10, int))[1].tolist() == [-7] * 10
        assert run.steps_left == 0
        with pytest.raises(InputError, match="not one of"):
            small.reset(options={"maze_id": 1})
        with pytest.raises(InputError, match="cannot start from a snapshot"):
            small.restore(small.snapshot())
        for name, value in {"split": "test", "maze_count": 9, "frame_stack": 2, "threads": 2}.items():
            with pytest.raises(InputError, match=name):
                run.make_vec(2, **{name: value})

    in_a_run(check, tmp_path, "mazes-v0")


def test_asking_an_expert_is_marked_and_a_kept_env_cannot_train_on(tmp_path):
    def asks(run):
        envs = run.make_vec()
        envs.reset()
        envs.expert_actions("greedy")
        return first_open_direction

    scores = benchmark.run(asks, name="mine", tasks=TASK, batched=True, out=tmp_path / "asks.json")
    assert scores["tasks"][0]["sees_state"]

    def trains_in_evaluation(run):
        envs = run.make_vec()
        envs.reset()
        return lambda observation: envs.step([0])

    with pytest.raises(InputError, match="a run whose training has ended"):
        benchmark.run(trains_in_evaluation, name="mine", tasks=TASK, out=tmp_path / "never.json")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "mine.json: It has results for rules-v0 already"),
        ({"name": "yours", "overwrite": True}, 'results of "mine", not of "yours"'),
        ({"tasks": ["mazes"]}, 'Did you mean "mazes-v0"'),
    ],
)
def test_a_mistake_is_refused_before_any_training(entered, settings, message):
    out, _ = entered
    before = out.read_bytes()
    with pytest.raises(InputError, match=message):
        benchmark.run(pytest.fail, **{"name": "mine", "tasks": TASK, "out": out} | settings)
    assert out.read_bytes() == before


def test_the_tasks_are_listed():
    tasks = {task["name"]: task for task in benchmark.list_tasks()}
    assert tasks["mazes-v0"]["train_options"]["maze_count"] == 3
    assert tasks[TASK]["seeds"] == [0, 1, 2]

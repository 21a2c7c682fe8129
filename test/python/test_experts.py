"""The built-in and shipped agents, and the solver."""

import copy
import json
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import numpy as np
import pytest

import pacman_gym
from pacman_gym import InputError
from support import CLASSIC, CLI, ROOT, SMALL, posix_only, run, wait_until

TINY = "PacMan-Tiny-v0"
EXPERTS = ["random", "greedy", "search", "expectimax", "ppo-classic"]


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory):
    """A folder of each expert's results from the command."""
    folder = tmp_path_factory.mktemp("results")
    flags = ["--env", CLASSIC, "--episodes", 2, "--seed", 3, "--max-steps", 60, "--save", folder]
    run(*CLI, "eval", *EXPERTS, *flags)
    return folder


@pytest.mark.parametrize("name", EXPERTS)
def test_following_an_expert_plays_its_evaluation_whatever_the_env_observes(name, evaluated):
    saved = json.loads((evaluated / f"{name}.json").read_text())
    replays = [saved["best"], saved["worst"]]
    envs = gym.make_vec(CLASSIC, 2, observation="pixels", frame_stack=2, max_steps=60)
    envs.reset(seed=[replay["seed"] for replay in replays])
    played = []
    for _ in range(min(len(replay["actions"]) for replay in replays)):
        played.append(envs.expert_actions(name))
        envs.step(played[-1])
    for actions, replay in zip(np.transpose(played), replays, strict=True):
        assert actions.tolist() == [int(action) for action in replay["actions"][: len(played)]]


def test_asking_changes_nothing_and_the_answer_depends_on_the_game_alone():
    envs = gym.make_vec(SMALL, 20, threads=2, variants=[{}, {"num_ghosts": 1, "sticky_actions": 0.2}])
    envs.reset(seed=0)
    for _ in range(6):
        envs.step(envs.expert_actions("random"))
    before, actions = envs.snapshot(), envs.expert_actions("random")
    assert (actions.dtype, len(set(actions))) == (np.int64, 5)
    assert envs.snapshot() == before
    assert envs.expert_actions("random").tolist() == actions.tolist()
    assert list(copy.deepcopy(envs).call("expert_actions", "random")) == actions.tolist()

    env = gym.make(SMALL, variants=[{}, {"num_ghosts": 1, "sticky_actions": 0.2}]).unwrapped
    for game in range(20):
        env.restore(envs.snapshot(game))
        assert env.expert_actions("random") == actions[game]


def test_an_expert_plays_a_given_state_and_a_team_game_and_passes_when_it_is_over():
    env = gym.make("PacMan-Kata-v0", max_steps=1).unwrapped
    env.reset(options={"state": {"pacman": [1, 0, "right"], "map": [4, 1, [[2, 1, 1, 1]]]}})
    assert env.expert_actions("greedy") == 3
    env.step(0)
    assert env.expert_actions("greedy") == 0

    game, games = pacman_gym.parallel_env("PacMan-Duel-v0"), pacman_gym.parallel_vec_env("PacMan-Duel-v0", 2)
    game.reset(seed=1)
    games.reset(seed=0)
    for _ in range(10):
        one, both = game.expert_actions("search"), games.expert_actions("search")
        assert one == {"pacman": both["pacman"][1]}
        score = game.step(one)[4]["pacman"]["score"]
        games.step(both)
    assert score > 0


def test_mistakes_are_named_and_no_file_is_opened():
    env = gym.make(SMALL).unwrapped
    with pytest.raises(InputError, match="reset"):
        env.expert_actions("search")
    env.reset(seed=0)
    for name, message in [
        ("serch", 'Did you mean "search"'),
        (str(ROOT / "agents/shipped/ppo-classic.json"), "Unknown agent"),
        (print, "the name of an agent"),
    ]:
        with pytest.raises(InputError, match=message):
            env.expert_actions(name)
    assert env.action_masks()[env.expert_actions("greedy")]


def test_evaluate_takes_an_agent_by_name(evaluated):
    results = pacman_gym.evaluate("greedy", CLASSIC, 2, seed=3, max_steps=60)
    assert (
        results.to_dict()["best"]["actions"]
        == json.loads((evaluated / "greedy.json").read_text())["best"]["actions"]
    )
    short = pacman_gym.evaluate("cnn-small", SMALL, 2, name="mine", max_episode_steps=4)
    assert (short.name, short.mean_steps) == ("mine", 4)


def test_solve_gives_the_values_of_the_command():
    flags = ["--env", TINY, "--discount", 0.9, "--json"]
    expected = json.loads(run(*CLI, "solve", "greedy", *flags))
    solution = pacman_gym.solve(TINY, discount=0.9, agents=["greedy"])
    assert (solution.value, solution.states) == (expected["value"], expected["states"])
    assert solution.agent_values == {"greedy": expected["agents"][0]["value"]}
    with pytest.raises(InputError, match=r"too big to solve.*max_states"):
        pacman_gym.solve(SMALL, max_states=100)


@posix_only
def test_a_long_plan_holds_up_nobody_and_stops_when_it_is_given_up(server, ctrl_c):
    planning = gym.make_vec(CLASSIC, 20_000, address=server.address, observation="vector", timeout=300)
    planning.reset(seed=0)
    env = gym.make(SMALL, address=server.address, num_ghosts=0).unwrapped
    env.reset(seed=0)

    def step_meanwhile():
        """On the same connection, too."""
        try:
            wait_until(lambda: server.usage()["threads"] == 1)
            return [env.step(0) for _ in range(100)]
        finally:
            ctrl_c()

    with ThreadPoolExecutor() as pool:
        steps = pool.submit(step_meanwhile)
        with pytest.raises(KeyboardInterrupt):
            planning.expert_actions("search")
    assert len(steps.result()) == 100
    wait_until(lambda: server.usage()["threads"] == 0, 5)
    assert env.action_masks()[env.expert_actions("greedy")]
    planning.close()
    env.close()
    assert not any(server.usage().values())


def test_agents_count_against_the_servers_limits(serve):
    with pytest.raises(InputError, match="allows 0 threads"):
        pacman_gym.evaluate("greedy", SMALL, address=serve("--max-threads", 0).address)
    with pytest.raises(InputError, match=r"memory for \d+ states"):
        pacman_gym.solve(TINY, address=serve("--max-memory", 128).address)

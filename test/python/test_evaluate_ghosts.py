import json

import numpy as np
import pytest

import pacman_gym
from pacman_gym import InputError, compare_results, evaluate
from support import CLASSIC, CLI, SMALL, run


def first_way(observation, action_mask):
    return 1 + int(np.argmax(action_mask[1:]))


FIRST_WAY_IN_NODE = "export default { name: 'first_way', act: (turn) => turn.actionMask.indexOf(1, 1) };"


@pytest.mark.parametrize("ghosts", ["ghosts-classic", first_way])
def test_each_side_may_be_a_name_or_a_policy_and_plays_as_in_the_command(ghosts, tmp_path):
    mine = tmp_path / "mine.mjs"
    mine.write_text(FIRST_WAY_IN_NODE)
    flags = ["--env", CLASSIC, "--episodes", 3, "--max-steps", 80, "--save", tmp_path / "node"]
    run(*CLI, "eval", "greedy", mine, "--ghosts", mine if callable(ghosts) else ghosts, *flags)
    for pacman in ("greedy", first_way):
        results = evaluate(pacman, CLASSIC, 3, ghosts=ghosts, batch_size=2, max_steps=80)
        results.save(tmp_path / "python.json")
        in_node = json.loads((tmp_path / f"node/{results.name}-vs-{results.ghosts}.json").read_text())
        in_python = json.loads((tmp_path / "python.json").read_text())
        for part in ("name", "episodes", "best", "worst"):
            assert in_python[part] == in_node[part]
        assert results.ghosts == in_node["ghosts"]["name"]


def test_a_batched_team_gets_its_own_view_and_who_it_is():
    asked = set()

    def team(observations, action_mask, episode, ghost):
        assert observations.shape[1:3] == (5, 5)
        assert action_mask[:, 1:].sum(1).min() >= 2
        asked.update(zip(episode.tolist(), ghost.tolist(), strict=True))
        return np.zeros(len(ghost), int)

    view = {"type": "local", "radius": 2}
    passing = evaluate("greedy", SMALL, 2, ghosts=team, batched=True, ghost_observation=view)
    assert asked == {(0, 0), (0, 1), (1, 0), (1, 1)}
    assert passing.episodes == evaluate("greedy", SMALL, 2, ghosts="built-in").episodes


def test_results_pair_only_against_the_same_ghosts():
    def against(ghosts, **naming):
        return evaluate(first_way, SMALL, 2, ghosts=ghosts, max_steps=30, **naming)

    with pytest.raises(InputError, match='two teams called "lambda"'):
        compare_results(against(lambda _: 1), against(lambda _: 2))
    named = against(first_way, ghosts_name="mine")
    assert (named.ghosts, compare_results(named, named)["ties"]) == ("mine", 2)


def test_mistakes_are_named():
    for pacman, settings, message in [
        ("ghosts-classic", {}, "cannot play Pac-Man"),
        ("greedy", {"ghosts": "search"}, "cannot steer the ghosts"),
        ("greedy", {"ghosts": lambda _: 7}, "Bad action 7"),
        ("greedy", {"ghosts_name": "mine"}, "ghosts_name"),
    ]:
        with pytest.raises(InputError, match=message):
            evaluate(pacman, CLASSIC, 1, **settings)


def test_a_shipped_team_advises_the_ghosts_that_are_agents():
    games = pacman_gym.parallel_vec_env(
        CLASSIC, 4, players=["pacman", "ghost_0", "ghost_2"], observation="vector"
    )
    games.reset(seed=0)
    choices = 0
    for _ in range(30):
        advice, masks = games.expert_actions("ghosts-classic"), games.action_masks()
        assert list(advice) == ["ghost_0", "ghost_2"]
        for agent, actions in advice.items():
            assert masks[agent][range(4), actions].all()
            assert ((actions > 0) == (masks[agent][:, 1:].sum(1) > 1)).all()
            choices += np.count_nonzero(actions)
        games.step(advice | games.expert_actions("greedy"))
    assert choices > 10
    alone = pacman_gym.PacManEnv(CLASSIC)
    alone.reset()
    with pytest.raises(InputError, match="plays the ghosts, and none of them is an agent"):
        alone.expert_actions("ghosts-classic")

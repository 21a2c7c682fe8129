"""DAgger: a network learns to imitate the `search` planner, on the positions that its own play leads to."""

import argparse
import time
from typing import Any

import gymnasium as gym
import torch
from torch import nn

import pacman_gym

GAMES, STEPS_A_ROUND, UPDATES_A_ROUND, MINIBATCH, LEARNING_RATE = 64, 100, 500, 256, 2e-3

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--env", default="PacMan-Small-v0")
parser.add_argument("--expert", default="search")
parser.add_argument("--rounds", type=int, default=10)
parser.add_argument("--episodes", type=int, default=1000)
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()

started = time.monotonic()
torch.set_num_threads(1)
torch.manual_seed(args.seed)
envs: Any = gym.make_vec(args.env, GAMES, autoreset_mode=gym.vector.AutoresetMode.SAME_STEP)
(inputs,) = envs.single_observation_space.shape
network = nn.Sequential(nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, 5))
optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)


def policy(observations: Any, action_mask: Any) -> Any:
    with torch.no_grad():
        scores = network(torch.from_numpy(observations))
    return scores.masked_fill(torch.from_numpy(action_mask) == 0, -torch.inf).argmax(1).numpy()


seen, labels = [], []
observations = envs.reset(seed=f"train/{args.seed}")[0]
for round_number in range(args.rounds):
    # The expert labels every position. It drives only in the first round, and the learner from then on.
    for _ in range(STEPS_A_ROUND):
        advice = envs.expert_actions(args.expert)
        seen.append(torch.from_numpy(observations))
        labels.append(torch.from_numpy(advice))
        observations = envs.step(policy(observations, envs.action_masks()) if round_number else advice)[0]

    optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - round_number / args.rounds)
    all_seen, all_labels = torch.cat(seen), torch.cat(labels)
    for rows in torch.randint(len(all_seen), (UPDATES_A_ROUND, MINIBATCH)):
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(all_seen[rows]), all_labels[rows]).backward()
        optimiser.step()

print(f"training seconds: {time.monotonic() - started:.0f}")
results = pacman_gym.evaluate(policy, args.env, args.episodes, batched=True)
print(f"clear rate: {results.clear_rate:.3f}")
print(f"mean score: {results.score['mean']:.0f}")

"""PPO in one file of PyTorch on the vector env, with action masks and correct handling of time limits."""

import argparse
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical

import pacman_gym

GAMES, HORIZON, EPOCHS, MINIBATCH = 256, 32, 2, 1024
DISCOUNT, GAE_LAMBDA, CLIP, ENTROPY_BONUS, LEARNING_RATE = 0.99, 0.95, 0.2, 0.01, 2e-3

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--env", default="PacMan-Classic-v0")
parser.add_argument("--steps", type=int, default=2_000_000)
parser.add_argument("--episodes", type=int, default=1000)
args = parser.parse_args()

torch.set_num_threads(1)
torch.manual_seed(0)
# Same-step autoreset makes every transition a real one, so none has to be left out of the batch.
envs: Any = gym.make_vec(args.env, GAMES, autoreset_mode=gym.vector.AutoresetMode.SAME_STEP)
(inputs,) = envs.single_observation_space.shape


def network(outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, outputs)
    )


actor, critic = network(envs.single_action_space.n), network(1)
parameters = [*actor.parameters(), *critic.parameters()]
optimiser = torch.optim.Adam(parameters, LEARNING_RATE, eps=1e-5)


def policy(observations: torch.Tensor, masks: torch.Tensor) -> Categorical:
    return Categorical(logits=actor(observations).masked_fill(masks == 0, -1e9), validate_args=False)


def play(observations: torch.Tensor) -> tuple[torch.Tensor, list[torch.Tensor]]:
    """Plays HORIZON steps. Returns the next observations, and the columns that `learn` takes."""
    steps = []
    for _ in range(HORIZON):
        masks = torch.from_numpy(envs.action_masks())
        choice = policy(observations, masks)
        actions = choice.sample()
        envs.send(actions.numpy())
        # The server plays while the critic runs.
        seen = (observations, masks, actions, choice.log_prob(actions), critic(observations)[:, 0])
        after, rewards, terminated, truncated, infos = envs.recv()
        # A game that ran out of time was not lost, so the value of its last position counts.
        if (cut_short := truncated & ~terminated).any():
            last = torch.from_numpy(np.stack(infos["final_obs"][cut_short]))
            rewards[cut_short] += DISCOUNT * critic(last)[:, 0].numpy()
        steps.append((*seen, torch.from_numpy(rewards).float(), torch.from_numpy(~(terminated | truncated))))
        observations = torch.from_numpy(after)

    *columns, values, rewards, goes_on = (torch.stack(column) for column in zip(*steps, strict=True))
    advantages = torch.zeros_like(values)
    next_value, next_advantage = critic(observations)[:, 0], torch.zeros(GAMES)
    for t in reversed(range(HORIZON)):
        future = goes_on[t] * (next_value + GAE_LAMBDA * next_advantage)
        advantages[t] = rewards[t] + DISCOUNT * future - values[t]
        next_value, next_advantage = values[t], advantages[t]
    return observations, [column.flatten(0, 1) for column in (*columns, advantages, advantages + values)]


def learn(minibatch: list[torch.Tensor]) -> None:
    observations, masks, actions, old_log_probs, advantages, returns = minibatch
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    choice = policy(observations, masks)
    ratios = (choice.log_prob(actions) - old_log_probs).exp()
    gain = torch.minimum(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages)
    value_error = (critic(observations)[:, 0] - returns).square()
    optimiser.zero_grad()
    (0.5 * value_error - gain - ENTROPY_BONUS * choice.entropy()).mean().backward()
    nn.utils.clip_grad_norm_(parameters, 0.5)
    optimiser.step()


def best_actions(observations: Any, action_mask: Any) -> Any:
    with torch.no_grad():
        return policy(torch.from_numpy(observations), torch.from_numpy(action_mask)).logits.argmax(1)


current = torch.from_numpy(envs.reset(seed="train/0")[0])
updates = args.steps // (GAMES * HORIZON)
for update in range(updates):
    optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - update / updates)
    with torch.no_grad():
        current, batch = play(current)
    for _epoch in range(EPOCHS):
        for rows in torch.randperm(GAMES * HORIZON).split(MINIBATCH):
            learn([column[rows] for column in batch])

results = pacman_gym.evaluate(best_actions, args.env, args.episodes, batched=True)
print(f"clear rate: {results.clear_rate:.3f}")
print(f"mean score: {results.score['mean']:.0f}")

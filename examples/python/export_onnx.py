"""Exports a Stable-Baselines3 PPO model to ONNX, for "pacman-gym eval" and "pacman-gym watch".

python sb3_ppo.py --out runs/sb3-ppo.zip
python export_onnx.py runs/sb3-ppo.zip runs/sb3-ppo.onnx
pacman-gym eval runs/sb3-ppo.onnx greedy
"""

import argparse

import torch
from stable_baselines3 import PPO

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("model")
parser.add_argument("out")
parser.add_argument("--env", default="PacMan-Classic-v0")
parser.add_argument("--options", default="{}", help='as JSON in camelCase, e.g. {"observation": "grid"}')
args = parser.parse_args()

policy = PPO.load(args.model, device="cpu").policy
# The actor's half of the policy: observations in, a logit for each action out.
actor = torch.nn.Sequential(policy.pi_features_extractor, policy.mlp_extractor.policy_net, policy.action_net)
program = torch.onnx.export(
    actor.eval(),
    (torch.zeros(2, *policy.observation_space.shape),),
    input_names=["observations"],
    output_names=["logits"],
    dynamic_shapes=({0: "batch"},),
    dynamo=True,
    verbose=False,
)
# With these, the commands know which game the policy plays.
program.model.metadata_props.update({"pacman_gym.env_id": args.env, "pacman_gym.options": args.options})
program.save(args.out, external_data=False)
print(f"Wrote {args.out}")

"""A policy with all its preprocessing as one module, from a game's observations to the actions' scores."""

from __future__ import annotations

import copy
from typing import Any

import gymnasium as gym
import torch
from torch import nn

from pacman_gym._arrays import Array
from pacman_gym._conventions import ACTION_MEANINGS
from pacman_gym._policies import is_recurrent, normaliser_of, parameters_of
from pacman_gym.errors import InputError


class ModelGraph(nn.Module):
    """Does what a Stable-Baselines3 model's `predict` does before it takes the best action."""

    def __init__(self, model: Any, space: gym.Space[Any]) -> None:
        super().__init__()
        policy = model.policy
        if is_recurrent(model):
            raise InputError(
                "An ONNX agent has no memory, so a recurrent model cannot be one. Use frame_stack."
            )
        self._space, self._scales_images = policy.observation_space, policy.normalize_images
        self._transposes = space.shape != self._space.shape
        normaliser = normaliser_of(model)
        self._clip = float(normaliser.clip_obs) if normaliser is not None and normaliser.norm_obs else None
        if self._clip is not None:
            self._mean = torch.tensor(normaliser.obs_rms.mean)
            self._deviation = torch.tensor(normaliser.obs_rms.var + normaliser.epsilon).sqrt()
        self.layers = copy.deepcopy(nn.Sequential(*_layers_of(policy))).cpu()

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        from stable_baselines3.common.preprocessing import preprocess_obs

        if self._clip is not None:
            # In doubles, as SB3 does it. Where the deviation is tiny, floats would give other numbers.
            scaled = (observations.double() - self._mean) / self._deviation
            observations = scaled.float().clamp(-self._clip, self._clip)
        if self._transposes:
            observations = observations.permute(0, 3, 1, 2)
        scores: torch.Tensor = self.layers(preprocess_obs(observations, self._space, self._scales_images))
        return scores


class _MeanOfQuantiles(nn.Module):
    def forward(self, quantiles: torch.Tensor) -> torch.Tensor:
        return quantiles.mean(1)


def _layers_of(policy: Any) -> list[nn.Module]:
    if hasattr(policy, "action_net") and hasattr(policy.mlp_extractor, "policy_net"):
        return [policy.pi_features_extractor, policy.mlp_extractor.policy_net, policy.action_net]
    if hasattr(policy, "q_net"):
        return [policy.q_net.features_extractor, policy.q_net.q_net]
    if hasattr(policy, "quantile_net"):
        net = policy.quantile_net
        by_action = nn.Unflatten(1, (net.n_quantiles, int(net.action_space.n)))
        return [net.features_extractor, net.quantile_net, by_action, _MeanOfQuantiles()]
    raise InputError(
        f"export_onnx() does not know the layers of {type(policy).__name__}. "
        "Give it a torch.nn.Module from observations to five scores."
    )


class ModulePolicy:
    """A user's own module as a policy for `evaluate`."""

    def __init__(self, module: nn.Module, space: gym.Space[Any]) -> None:
        self.policy = module.eval()
        self._dtype = _dtype_of(space)

    def __call__(self, observations: Array, action_mask: Array) -> Array:
        masks = [torch.from_numpy(action_mask)] if _takes_masks(self.policy) else []
        with torch.no_grad():
            scores = self.policy(torch.from_numpy(observations).to(self._dtype), *masks)
        if not isinstance(scores, torch.Tensor) or scores.shape != action_mask.shape:
            raise InputError("The module must return one tensor, with five scores for each observation.")
        actions: Array = scores.argmax(1).numpy()
        return actions


def _takes_masks(module: nn.Module) -> bool:
    return "action_mask" in parameters_of(module.forward)


def _dtype_of(space: gym.Space[Any]) -> torch.dtype:
    return torch.int64 if isinstance(space, gym.spaces.Discrete) else torch.float32


def to_onnx(module: nn.Module, space: gym.Space[Any], metadata: dict[str, str]) -> bytes:
    inputs = {"observations": torch.zeros(2, *space.shape or (), dtype=_dtype_of(space))}
    if _takes_masks(module):
        inputs["action_masks"] = torch.ones(2, len(ACTION_MEANINGS), dtype=torch.int8)
    try:
        program: Any = torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=["logits"],
            dynamic_shapes=[{0: torch.export.Dim.DYNAMIC}] * len(inputs),
            dynamo=True,
            verbose=False,
        )
    except torch.onnx.OnnxExporterError as error:
        raise InputError(f"PyTorch cannot export this policy: {error.__cause__ or error}") from error
    program.model.metadata_props.update(metadata)
    return bytes(program.model_proto.SerializeToString())

// `import 'pacman-gym/agents/tfjs'` in Node.
import { z } from 'zod';
import { record } from '../../env/core/validate.js';
import { checkTrainingOptions } from '../training/options.js';
import type { SelfPlayHyperparameters } from '../training/self-play.js';
import { TRAIN_OPTIONS, type TrainOptions, type TrainResult, trainWith } from '../training/train.js';
import type { DqnHyperparameters } from '../deep/dqn.js';
import type { PpoHyperparameters } from '../deep/ppo-hyperparameters.js';
import { dqn, ppo } from './algorithms.js';
import { OWN_CODE_OPTIONS, type OwnCode } from './own-code.js';

export type { RewardFunction } from '../deep/own-reward.js';
export { type Backend, useBackend } from './backend.js';
export { inputShapeOf } from '../deep/architecture.js';
export { toTensor } from './observations.js';
export type { ModelFactory } from './own-code.js';
export type { DqnHyperparameters, PpoHyperparameters };

export interface NetworkTrainOptions<Hyperparameters>
  extends Omit<TrainOptions<Hyperparameters>, 'algo'>, OwnCode {}

/** Trains with PPO. A `model` of your own has two outputs: five logits, and one value. */
export function trainPpo(
  options: NetworkTrainOptions<PpoHyperparameters & SelfPlayHyperparameters> = {},
): Promise<TrainResult> {
  return trainNetwork('ppo', options);
}

/** Trains with double DQN. A `model` of your own has one output: five Q-values. */
export function trainDqn(options: NetworkTrainOptions<DqnHyperparameters> = {}): Promise<TrainResult> {
  return trainNetwork('dqn', options);
}

async function trainNetwork(algo: 'ppo' | 'dqn', options: TrainOptions & OwnCode): Promise<TrainResult> {
  const fields = { ...TRAIN_OPTIONS.shape, ...OWN_CODE_OPTIONS, algo: z.literal(algo).optional() };
  checkTrainingOptions(record(fields), options);
  return trainWith({ ...options, algo }, { algorithm: { ppo, dqn }[algo](options) });
}

// `import 'pacman-gym/agents/tfjs'` in Node.
import { type TrainOptions, type TrainResult, trainWith } from '../training/train.js';
import { dqn, type DqnHyperparameters } from './dqn.js';
import type { ModelFactory } from './networks.js';
import { ppo, type PpoHyperparameters } from './ppo.js';

export { type Backend, useBackend } from './backend.js';
export { inputShapeOf, toTensor } from './observations.js';
export type { DqnHyperparameters, ModelFactory, PpoHyperparameters };

export interface NetworkTrainOptions<Hyperparameters> extends Omit<TrainOptions<Hyperparameters>, 'algo'> {
  /** Makes your own network, in place of the built-in MLP or CNN. */
  model?: ModelFactory;
}

/** Trains with PPO. A `model` of your own has two outputs: five logits, and one value. */
export function trainPpo({
  model,
  ...options
}: NetworkTrainOptions<PpoHyperparameters> = {}): Promise<TrainResult> {
  return trainWith(ppo(model), { ...options, algo: 'ppo' });
}

/** Trains with double DQN. A `model` of your own has one output: five Q-values. */
export function trainDqn({
  model,
  ...options
}: NetworkTrainOptions<DqnHyperparameters> = {}): Promise<TrainResult> {
  return trainWith(dqn(model), { ...options, algo: 'dqn' });
}

// PPO's settings: what each means, what it may be, and its default for each kind of network and player.
import { z } from 'zod';
import { record } from '../../env/core/validate.js';
import { isDense, isImage } from './architecture.js';
import { NETWORK_FIELDS, type NetworkHyperparameters } from './hyperparameters.js';
import type { Recipe } from './recipe.js';

export interface PpoHyperparameters extends NetworkHyperparameters {
  /** How many steps each game plays in a round. */
  rolloutSteps: number;
  /** Passes over a round's steps. */
  epochs: number;
  gaeLambda: number;
  /** How far an update may move the policy. */
  clipRange: number;
  /** It falls to 0 over the budget. */
  entropyWeight: number;
  valueWeight: number;
  /** The width of an LSTM after the dense layers, or 0 for none. */
  memory: number;
}

export const PPO_SCHEMA = record({
  ...NETWORK_FIELDS,
  rolloutSteps: z.int().min(1).max(65_536),
  epochs: z.int().min(1).max(1000),
  batchSize: z.int().min(2),
  gaeLambda: z.number().min(0).max(1),
  clipRange: z.number().positive(),
  entropyWeight: z.number().min(0),
  valueWeight: z.number().min(0),
  memory: z.int('Expected the width of an LSTM, such as 64').min(0).max(1024),
  sampleActions: z.boolean().optional(),
}).refine(({ memory, batchSize, rolloutSteps }) => !memory || batchSize >= rolloutSteps, {
  path: ['batchSize'],
  error: 'With memory a batch holds whole rollouts of games, so it needs at least rolloutSteps',
});

const DEFAULTS = {
  games: 256,
  rolloutSteps: 32,
  epochs: 1,
  batchSize: 1024,
  learningRate: 0.008,
  discount: 0.99,
  gaeLambda: 0.8,
  clipRange: 0.2,
  entropyWeight: 0.01,
  valueWeight: 0.5,
  maxGradientNorm: 0.5,
  memory: 0,
};
const FOR_PLANES = {
  learningRate: 0.002,
  batchSize: 512,
  discount: 0.97,
  entropyWeight: 0.03,
};
/** A model that we know nothing of gets smaller and more careful steps. */
const FOR_TFJS = { epochs: 2, learningRate: 0.003, gaeLambda: 0.9 };
const FOR_CONVOLUTIONS = { games: 128, batchSize: 512, learningRate: 0.002 };
/** Ghosts that wander never catch a good Pac-Man, and so would have nothing to learn from without the handicap. */
export const FOR_GHOSTS = {
  games: 128,
  rolloutSteps: 64,
  epochs: 2,
  batchSize: 512,
  learningRate: 0.003,
  gaeLambda: 0.9,
  handicap: 0.5,
};

export const ppoDefaults: Recipe<PpoHyperparameters>['defaults'] = (space, network, player) => ({
  ...DEFAULTS,
  ...(player === 'ghosts' && FOR_GHOSTS),
  ...(!isDense(network) && FOR_TFJS),
  ...(isImage(space) && (isDense(network) ? FOR_PLANES : FOR_CONVOLUTIONS)),
});

import { z } from 'zod';
import { type Architecture, ARCHITECTURE_FIELDS } from './architecture.js';

/** The hyperparameters that PPO and DQN both have. */
export interface NetworkHyperparameters extends Architecture {
  /** How many are played at once. */
  games: number;
  /** Steps to an update. */
  batchSize: number;
  /** It falls to 0 over the budget. */
  learningRate: number;
  discount: number;
  maxGradientNorm: number;
  /** The chance that an opponent moves at random. It falls to 0 over the first half of the budget. */
  handicap?: number;
  /** PPO only: the trained agent samples its actions, in place of playing the best. It is on for a team and in self-play. */
  sampleActions?: boolean;
}

export const NETWORK_FIELDS = {
  games: z.int().min(1).max(65_536),
  learningRate: z.number().positive(),
  discount: z.number().min(0).max(1),
  maxGradientNorm: z.number().positive(),
  handicap: z.number().min(0).max(1).optional(),
  ...ARCHITECTURE_FIELDS,
};

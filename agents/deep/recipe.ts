// What PPO and DQN each tell the code around them, which checks their settings, and makes and saves their networks.
import { z } from 'zod';
import type { Space } from '../../env/core/spaces.js';
import type { Round } from '../training/learner.js';
import { type Architecture, ARCHITECTURE_FIELDS } from './architecture.js';
import type { Head, Network } from './network.js';
import type { Workspace } from './workspace.js';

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
}

export const NETWORK_FIELDS = {
  games: z.int().min(1).max(65_536),
  learningRate: z.number().positive(),
  discount: z.number().min(0).max(1),
  maxGradientNorm: z.number().positive(),
  ...ARCHITECTURE_FIELDS,
};

/** How much an algorithm stores, and learns from at once. */
export interface Sizes {
  /** Steps that it keeps. */
  readonly stored: number;
  /** The hyperparameters that decide `stored`, for an error. */
  readonly storedBy: string;
  /** A batch has up to this many samples, each of `sampleSteps` steps. */
  readonly samples: number;
  readonly sampleSteps: number;
}

/** An algorithm at work. */
export interface Trainer<State extends object = object> {
  readonly network: Network;
  /** Plays and learns for one round. `progress` runs from 0 to 1 over the budget. */
  learn(progress: number, rng: () => number): Round;
  /** All that it needs to go on, beside the network's weights and the games. */
  saveState(): State;
  loadState(state: State): void;
}

export interface Recipe<Hyperparameters extends NetworkHyperparameters = NetworkHyperparameters> {
  readonly name: 'ppo' | 'dqn';
  readonly heads: readonly Head[];
  readonly autoresetMode: 'same-step' | 'next-step';
  /** Whether its games may be shared among threads. */
  readonly playsInParallel: boolean;
  readonly schema: z.ZodType<Hyperparameters>;
  defaults(
    space: Space,
    network: Architecture['network'],
  ): Omit<Hyperparameters, keyof typeof ARCHITECTURE_FIELDS>;
  sizes(hyperparameters: Hyperparameters): Sizes;
  create(workspace: Workspace, hyperparameters: Hyperparameters): Trainer;
}

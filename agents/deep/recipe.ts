// What PPO and DQN each tell the code around them, which checks their settings, and makes and saves their networks.
import type { z } from 'zod';
import type { Player } from '../../env/config/players.js';
import type { Space } from '../../env/core/spaces.js';
import type { Round } from '../training/learner.js';
import type { Architecture } from './architecture.js';
import type { Needs } from './blueprint.js';
import type { NetworkHyperparameters } from './hyperparameters.js';
import type { Head, Network } from './network.js';
import type { Workspace } from './workspace.js';

/** An algorithm at work. */
export interface Trainer<State extends object = object> {
  readonly network: Network;
  /** Plays and learns for one round. `progress` runs from 0 to 1 over the budget. */
  learn(progress: number, rng: () => number): Round;
  /** All that it needs to go on, beside the network's weights and the games. */
  saveState(): State;
  loadState(state: State): void;
}

export interface Recipe<
  Hyperparameters extends NetworkHyperparameters = NetworkHyperparameters,
> extends Needs<Hyperparameters> {
  readonly heads: readonly Head[];
  readonly schema: z.ZodType<Hyperparameters>;
  defaults(
    space: Space,
    network: Architecture['network'],
    player?: Player,
  ): Omit<Hyperparameters, 'network' | 'hidden' | 'convolutions'>;
  create(workspace: Workspace, hyperparameters: Hyperparameters): Trainer;
}

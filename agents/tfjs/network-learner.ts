import type * as tf from '@tensorflow/tfjs';
import type { z } from 'zod';
import { createRandom, type EnvOptions, make, type Space } from '../../env/index.js';
import { validate } from '../../env/core/validate.js';
import { type GamesState, TrainingGames } from '../training/games.js';
import type { Task } from '../training/learner.js';
import { Adam, type AdamState } from './adam.js';
import { saveNetworkPolicy } from './network-policy.js';
import * as networks from './networks.js';
import type { OwnCode } from './own-code.js';

/** The hyperparameters that PPO and DQN both have. */
export interface NetworkHyperparameters extends networks.NetworkSettings {
  /** How many are played at once. */
  games: number;
  /** Steps to an update. */
  batchSize: number;
  /** It falls to 0 over the budget. */
  learningRate: number;
  discount: number;
  maxGradientNorm: number;
}

/** What sets one algorithm's network and games apart. */
export interface Recipe<Hyperparameters> {
  readonly heads: readonly networks.Head[];
  readonly autoresetMode: 'same-step' | 'next-step';
  readonly schema: z.ZodType<Hyperparameters>;
  defaults(space: Space): Omit<Hyperparameters, keyof networks.NetworkSettings>;
  /** The most observations that go through the network together. */
  rowsAtOnce(hyperparameters: Hyperparameters): number;
  /** Refuses hyperparameters that would store too many steps, before anything is allocated. */
  checkMemory(space: Space, hyperparameters: Hyperparameters): void;
}

export interface NetworkState {
  rounds: number;
  weights: Float32Array[];
  adam: AdamState;
  games: GamesState;
}

/** A batch of games, and a network with its optimiser. An algorithm adds `learn`. */
export abstract class NetworkLearner<Hyperparameters extends NetworkHyperparameters> {
  readonly envOptions: EnvOptions;
  readonly observationSpace: Space;
  readonly hyperparameters: Hyperparameters;
  protected readonly games: TrainingGames;
  protected readonly model: tf.LayersModel;
  protected readonly adam: Adam;
  private readonly seed: string;
  private rounds = 0;

  constructor(recipe: Recipe<Hyperparameters>, task: Task, { model: custom, reward }: OwnCode) {
    const space = make(task.envId, task.envOptions).observationSpace;
    const defaults = { ...recipe.defaults(space), ...networks.defaultNetwork(space, custom) };
    const settings = validate(recipe.schema, { ...defaults, ...task.hyperparameters }, 'hyperparameter');
    recipe.checkMemory(space, settings);
    networks.checkNetworkSize(space, settings, recipe.rowsAtOnce(settings));
    this.envOptions = task.envOptions;
    this.observationSpace = space;
    this.hyperparameters = settings;
    this.seed = task.seed;
    this.games = new TrainingGames(task, settings.games, recipe.autoresetMode, settings.discount, reward);
    this.model = networks.createNetwork(space, recipe.heads, settings, task.seed, custom);
    this.adam = new Adam(this.model, settings.maxGradientNorm);
  }

  /** Each round has a generator of its own, so a checkpoint needs only their count. */
  protected startRound(): () => number {
    return createRandom(`${this.seed}/round/${this.rounds++}`);
  }

  saveState(): NetworkState {
    return {
      rounds: this.rounds,
      weights: networks.getWeights(this.model),
      adam: structuredClone(this.adam.state),
      games: this.games.saveState(),
    };
  }

  loadState({ rounds, weights, adam, games }: NetworkState): void {
    networks.setWeights(this.model, weights);
    this.rounds = rounds;
    this.adam.state = structuredClone(adam);
    this.games.loadState(games);
  }

  savePolicy(): unknown {
    return saveNetworkPolicy(this.model, this.games.rewardScale);
  }

  dispose(): void {
    this.model.dispose();
  }
}

// Double DQN (van Hasselt et al., 2016), with masked actions and multi-step returns.
import { z } from 'zod';
import { bytesOf } from '../../env/core/spaces.js';
import { record } from '../../env/core/validate.js';
import { ACTIONS } from '../actions.js';
import type { Round } from '../training/learner.js';
import { bestAction, drawAction } from './actions.js';
import { isDense, isImage } from './architecture.js';
import { copyArrays, loadInto, range } from './arrays.js';
import type { TrainingGames } from './games.js';
import { NETWORK_FIELDS, type NetworkHyperparameters } from './hyperparameters.js';
import type { Loss, Network } from './network.js';
import { type AdamState, type Batch, type Figures, Optimizer } from './optimizer.js';
import type { Recipe, Trainer } from './recipe.js';
import { allocateMoves, type Moves, ReplayBuffer, type ReplayState } from './replay-buffer.js';
import type { Workspace } from './workspace.js';

export interface DqnHyperparameters extends Omit<NetworkHyperparameters, 'memory'> {
  /** Steps kept to learn from. */
  bufferSize: number;
  /** Steps before learning starts. */
  warmUpSteps: number;
  /** Rewards are followed for this many steps before the target network takes over. */
  returnSteps: number;
  /** Updates between copies to the target network. */
  targetInterval: number;
  /** The chance of a random move falls from 1 to this, over `explorationFraction` of the budget. */
  finalEpsilon: number;
  explorationFraction: number;
}

const HYPERPARAMETERS = record({
  ...NETWORK_FIELDS,
  bufferSize: z.int().min(1),
  warmUpSteps: z.int().min(0),
  batchSize: z.int().min(1).max(65_536),
  returnSteps: z.int().min(1).max(100),
  targetInterval: z.int().min(1),
  finalEpsilon: z.number().min(0).max(1),
  explorationFraction: z.number().positive().max(1),
});

/** Checkpoints hold the buffer, so by default it stays within this size. */
const BUFFER_BYTES = 128 * 2 ** 20;
const UPDATES_PER_ROUND = 32;

/** How many steps of each game the buffer keeps. */
const depthOf = ({ bufferSize, games, returnSteps }: DqnHyperparameters): number =>
  Math.max(Math.ceil(bufferSize / games), returnSteps + 2);

export const DQN: Recipe<DqnHyperparameters> = {
  name: 'dqn',
  heads: [{ name: 'q_values', units: ACTIONS, gain: 0.1 }],
  autoresetMode: 'next-step',
  // One step of its games is too little work to share.
  playsInParallel: false,
  schema: HYPERPARAMETERS,
  defaults: (space, network) => ({
    games: 64,
    bufferSize: Math.min(200_000, Math.ceil(BUFFER_BYTES / bytesOf(space))),
    warmUpSteps: 2000,
    batchSize: isImage(space) && !isDense(network) ? 128 : 256,
    returnSteps: 3,
    targetInterval: 100,
    learningRate: 0.001,
    discount: isImage(space) && isDense(network) ? 0.96 : 0.99,
    finalEpsilon: 0.02,
    explorationFraction: 0.2,
    maxGradientNorm: 10,
  }),
  sizes: (settings) => ({
    stored: settings.games * depthOf(settings),
    storedBy: 'bufferSize or games',
    samples: settings.batchSize,
    sampleSteps: 1,
  }),
  create: (workspace, hyperparameters) => new Dqn(workspace, hyperparameters),
};

interface DqnBatch extends Batch {
  readonly rewardScale: number;
}

interface DqnState {
  adam: AdamState;
  targetWeights: Float32Array[];
  buffer: ReplayState;
}

class Dqn implements Trainer<DqnState> {
  readonly network: Network;
  private readonly target: Network;
  private readonly games: TrainingGames;
  private readonly buffer: ReplayBuffer;
  /** The batch that is being learned from. */
  private readonly moves: Moves;
  private readonly optimizer: Optimizer<DqnBatch>;

  constructor(
    workspace: Workspace,
    private readonly hyperparameters: DqnHyperparameters,
  ) {
    const { games, batchSize, maxGradientNorm } = hyperparameters;
    const { allocate, blueprint } = workspace;
    this.games = workspace.games;
    this.network = workspace.createNetwork();
    this.target = workspace.createNetwork();
    this.buffer = new ReplayBuffer(blueprint.space, games, depthOf(hyperparameters), allocate);
    this.moves = allocateMoves(batchSize, allocate);
    this.optimizer = new Optimizer(workspace, this.network, maxGradientNorm, this.addGradient.bind(this));
  }

  /** Steps every game once, then learns from one batch of remembered moves, and does so again and again. */
  learn(progress: number, rng: () => number): Round {
    const { games, warmUpSteps, returnSteps, learningRate, finalEpsilon, explorationFraction } =
      this.hyperparameters;
    const epsilon = Math.max(finalEpsilon, 1 - progress / explorationFraction);
    let losses = {};
    for (let update = 0; update < UPDATES_PER_ROUND; update++) {
      this.play(epsilon, rng);
      const stored = this.buffer.state.steps;
      if (stored * games >= warmUpSteps && stored > returnSteps + 1) {
        losses = this.improve(learningRate * (1 - progress), rng);
      }
    }
    return {
      steps: UPDATES_PER_ROUND * games,
      episodes: this.games.takeEpisodes(),
      losses: { ...losses, epsilon },
    };
  }

  private play(epsilon: number, rng: () => number): void {
    const { now, numEnvs } = this.games;
    const { observations, masks, actions } = this.buffer.state;
    const first = this.buffer.add(now);
    const [qValues] = this.network.forward({ observations, rows: range(first, first + numEnvs) });
    for (let game = 0, row = first; game < numEnvs; game++, row++) {
      actions[row] =
        rng() < epsilon
          ? drawAction(masks, row * ACTIONS, rng())
          : bestAction(qValues, game * ACTIONS, masks, row * ACTIONS);
    }
    this.games.step(actions.subarray(first, first + numEnvs));
  }

  private improve(learningRate: number, rng: () => number): Figures {
    const { batchSize, returnSteps, discount, targetInterval } = this.hyperparameters;
    if (this.optimizer.steps % targetInterval === 0) this.target.setWeights(this.network.getWeights());
    this.buffer.sample(this.moves, returnSteps, discount, rng);
    return this.optimizer.step(
      { first: 0, end: batchSize, rewardScale: this.games.rewardScale },
      learningRate,
    );
  }

  private addGradient(
    batch: DqnBatch,
    first: number,
    end: number,
    gradient: Float32Array,
    figures: Figures,
  ): void {
    const { observations, masks, actions } = this.buffer.state;
    const { rewards, discounts } = this.moves;
    const rows = this.moves.rows.subarray(first, end);
    const nextRows = this.moves.nextRows.subarray(first, end);

    // The learning network picks the next action and the target network values it, so noise is not mistaken for promise.
    const [nextChoices] = this.network.forward({ observations, rows: nextRows });
    const [nextValues] = this.target.forward({ observations, rows: nextRows });
    const tdTargets = new Float32Array(rows.length).map((_, i) => {
      const best = bestAction(nextChoices, i * ACTIONS, masks, nextRows[i] * ACTIONS);
      return rewards[first + i] / batch.rewardScale + discounts[first + i] * nextValues[i * ACTIONS + best];
    });

    // Mean squared error, since Huber's would play down the rare deaths that matter most.
    const loss: Loss = ([qValues], [qGradients]) => {
      let squares = 0;
      qGradients.fill(0);
      for (let i = 0; i < rows.length; i++) {
        const at = i * ACTIONS + actions[rows[i]];
        const tdError = qValues[at] - tdTargets[i];
        qGradients[at] = (2 * tdError) / batch.end;
        squares += tdError ** 2;
      }
      figures.valueLoss = (figures.valueLoss ?? 0) + squares / batch.end;
    };
    this.network.backward({ observations, rows }, loss, gradient);
  }

  saveState(): DqnState {
    return {
      adam: this.optimizer.saveState(),
      targetWeights: this.target.getWeights(),
      buffer: copyArrays(this.buffer.state),
    };
  }

  loadState({ adam, targetWeights, buffer }: DqnState): void {
    this.optimizer.loadState(adam);
    this.target.setWeights(targetWeights);
    loadInto(this.buffer.state, buffer);
  }
}

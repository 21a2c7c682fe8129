// Double DQN (van Hasselt et al., 2016), with masked actions and multi-step returns.
import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';
import { bytesOf } from '../../env/core/spaces.js';
import { record } from '../../env/core/validate.js';
import { ACTIONS } from '../actions.js';
import type { Algorithm, Learner, Round, Task } from '../training/learner.js';
import { bestAction, drawAction } from './actions.js';
import {
  type NetworkHyperparameters,
  NetworkLearner,
  type NetworkState,
  type Recipe,
} from './network-learner.js';
import { readNetworkPolicy } from './network-policy.js';
import * as networks from './networks.js';
import { checkStoreSize, rowsToTensor, toTensor } from './observations.js';
import type { OwnCode } from './own-code.js';
import { ReplayBuffer, type ReplayState } from './replay-buffer.js';
import { readTensors } from './scope.js';

export interface DqnHyperparameters extends NetworkHyperparameters {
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
  games: z.int().min(1).max(65_536),
  bufferSize: z.int().min(1),
  warmUpSteps: z.int().min(0),
  batchSize: z.int().min(1).max(65_536),
  returnSteps: z.int().min(1).max(100),
  targetInterval: z.int().min(1),
  learningRate: z.number().positive(),
  discount: z.number().min(0).max(1),
  finalEpsilon: z.number().min(0).max(1),
  explorationFraction: z.number().positive().max(1),
  maxGradientNorm: z.number().positive(),
  ...networks.NETWORK_FIELDS,
});

/** Checkpoints hold the buffer, so by default it stays within this size. */
const BUFFER_BYTES = 128 * 2 ** 20;
const UPDATES_PER_ROUND = 32;

/** How many steps of each game the buffer keeps. */
const depthOf = ({ bufferSize, games, returnSteps }: DqnHyperparameters): number =>
  Math.max(Math.ceil(bufferSize / games), returnSteps + 2);

const DQN: Recipe<DqnHyperparameters> = {
  heads: [{ name: 'q_values', units: ACTIONS, gain: 0.1 }],
  autoresetMode: 'next-step',
  schema: HYPERPARAMETERS,
  defaults: (space) => ({
    games: 64,
    bufferSize: Math.min(200_000, Math.ceil(BUFFER_BYTES / bytesOf(space))),
    warmUpSteps: 2000,
    batchSize: networks.isImage(space) ? 128 : 256,
    returnSteps: 3,
    targetInterval: 100,
    learningRate: 0.001,
    discount: 0.99,
    finalEpsilon: 0.02,
    explorationFraction: 0.2,
    maxGradientNorm: 10,
  }),
  rowsAtOnce: ({ games, batchSize }) => Math.max(games, batchSize),
  checkMemory: (space, settings) =>
    checkStoreSize(space, settings.games * depthOf(settings), 'bufferSize or games'),
};

interface DqnState extends NetworkState {
  targetWeights: Float32Array[];
  buffer: ReplayState;
}

class DqnLearner extends NetworkLearner<DqnHyperparameters> implements Learner<DqnState> {
  private readonly buffer: ReplayBuffer;
  private readonly target: tf.LayersModel;

  constructor(task: Task, own: OwnCode) {
    super(DQN, task, own);
    const { observationSpace: space, hyperparameters: settings } = this;
    this.buffer = new ReplayBuffer(space, settings.games, depthOf(settings));
    this.target = networks.createNetwork(space, DQN.heads, settings, task.seed, own.model);
  }

  /** Steps every game once, then learns from one batch of remembered moves, and does so again and again. */
  learn(progress: number): Round {
    const { games, warmUpSteps, returnSteps, learningRate, finalEpsilon, explorationFraction } =
      this.hyperparameters;
    const random = this.startRound();
    const epsilon = Math.max(finalEpsilon, 1 - progress / explorationFraction);
    let losses = {};
    for (let update = 0; update < UPDATES_PER_ROUND; update++) {
      this.play(epsilon, random);
      const stored = this.buffer.state.steps;
      if (stored * games >= warmUpSteps && stored > returnSteps + 1) {
        losses = this.improve(learningRate * (1 - progress), random);
      }
    }
    return {
      steps: UPDATES_PER_ROUND * games,
      episodes: this.games.takeEpisodes(),
      losses: { ...losses, epsilon },
    };
  }

  private play(epsilon: number, random: () => number): void {
    const { now, numEnvs: count } = this.games;
    const [qValues] = networks.predict(this.model, () => toTensor(now.observations, this.observationSpace));
    const actions = new Uint8Array(count);
    for (let game = 0; game < count; game++) {
      actions[game] =
        random() < epsilon
          ? drawAction(now.actionMasks, game * ACTIONS, random())
          : bestAction(qValues, now.actionMasks, game * ACTIONS);
    }
    this.buffer.add(now, actions);
    this.games.step(actions);
  }

  private improve(learningRate: number, random: () => number): Record<string, number> {
    const { batchSize, returnSteps, discount, targetInterval } = this.hyperparameters;
    const { model, target, observationSpace: space } = this;
    if (this.adam.state.steps % targetInterval === 0) networks.setWeights(target, networks.getWeights(model));

    const { observations, masks, actions } = this.buffer.state;
    const { rows, nextRows, rewards, discounts } = this.buffer.sample(
      batchSize,
      returnSteps,
      discount,
      random,
    );
    const [nextChoices, nextValues] = readTensors(() => {
      const next = rowsToTensor(observations, nextRows, space);
      return [model.apply(next), target.apply(next)] as tf.Tensor[];
    });

    // The learning network picks the next action and the target network values it, so noise is not mistaken for promise.
    const returns = new Float32Array(batchSize);
    const chosen = new Float32Array(batchSize * ACTIONS);
    const nextMasks = new Uint8Array(batchSize * ACTIONS);
    const { rewardScale } = this.games;
    for (let i = 0, start = 0; i < batchSize; i++, start += ACTIONS) {
      for (let action = 0; action < ACTIONS; action++)
        nextMasks[start + action] = masks[nextRows[i] * ACTIONS + action];
      const nextValue = nextValues[start + bestAction(nextChoices, nextMasks, start)];
      returns[i] = rewards[i] / rewardScale + discounts[i] * nextValue;
      chosen[start + actions[rows[i]]] = 1;
    }

    let valueLoss = 0;
    const gradientNorm = this.adam.minimize(() => {
      const qValues = model.apply(rowsToTensor(observations, rows, space), { training: true }) as tf.Tensor;
      const estimates = tf.sum(tf.mul(qValues, tf.tensor(chosen, qValues.shape)), 1);
      // Squared error, since Huber's would play down the rare deaths that matter most.
      const loss = tf.mean<tf.Scalar>(tf.squaredDifference(estimates, tf.tensor(returns)));
      valueLoss = loss.dataSync()[0];
      return loss;
    }, learningRate);
    return { valueLoss, gradientNorm };
  }

  override saveState(): DqnState {
    return {
      ...super.saveState(),
      targetWeights: networks.getWeights(this.target),
      buffer: structuredClone(this.buffer.state),
    };
  }

  override loadState(state: DqnState): void {
    super.loadState(state);
    networks.setWeights(this.target, state.targetWeights);
    this.buffer.state = structuredClone(state.buffer);
  }

  override dispose(): void {
    super.dispose();
    this.target.dispose();
  }
}

/** A user's `model` has one output: five Q-values. */
export function dqn(own: OwnCode = {}): Algorithm {
  return {
    createLearner: (task) => new DqnLearner(task, own),
    readPolicy: (saved, space) => readNetworkPolicy(saved, space, DQN.heads),
  };
}

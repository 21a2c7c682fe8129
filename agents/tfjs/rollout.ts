import * as tf from '@tensorflow/tfjs';
import { allocateObservations, allocatePlain } from '../../env/core/buffers.js';
import type { ObservationArray, Space } from '../../env/core/spaces.js';
import { ACTIONS } from '../actions.js';
import { rowsToTensor } from './observations.js';

/** Added to an illegal action's logit, it leaves a probability of exactly 0. */
const ILLEGAL = -1e9;

export interface RolloutBatch {
  observations: tf.Tensor;
  /** [rows, 5] */
  illegalPenalties: tf.Tensor;
  /** [rows, 5], one-hot. The WASM backend has no gradient for `tf.gather`. */
  chosen: tf.Tensor;
  /** [rows] */
  logProbabilities: tf.Tensor;
  /** [rows], with mean 0 and deviation 1 over the rollout. */
  advantages: tf.Tensor;
  /** [rows, 1] */
  returns: tf.Tensor;
}

/** A few steps of many games, for PPO. Row `step * games + game` of each array is one move. */
export class Rollout {
  readonly size: number;
  readonly observations: ObservationArray;
  readonly masks: Uint8Array;
  readonly actions: Uint8Array;
  readonly logProbabilities: Float32Array;
  readonly values: Float32Array;
  readonly rewards: Float32Array;
  readonly ended: Uint8Array;
  /** Where an episode ended, the value of what followed: 0 unless it was truncated. */
  readonly finalValues: Float32Array;
  readonly advantages: Float32Array;
  readonly returns: Float32Array;

  constructor(
    private readonly space: Space,
    private readonly games: number,
    steps: number,
  ) {
    const size = (this.size = games * steps);
    this.observations = allocateObservations(space, size, allocatePlain);
    this.masks = new Uint8Array(size * ACTIONS);
    this.actions = new Uint8Array(size);
    this.logProbabilities = new Float32Array(size);
    this.values = new Float32Array(size);
    this.rewards = new Float32Array(size);
    this.ended = new Uint8Array(size);
    this.finalValues = new Float32Array(size);
    this.advantages = new Float32Array(size);
    this.returns = new Float32Array(size);
  }

  /** Generalised advantage estimation (Schulman et al., 2015). `nextValues` follow the rollout's last step. */
  estimateAdvantages(nextValues: Float32Array, rewardScale: number, discount: number, lambda: number): void {
    const { size, games, values, ended, advantages } = this;
    for (let game = 0; game < games; game++) {
      let nextValue = nextValues[game];
      let advantage = 0;
      for (let row = size - games + game; row >= 0; row -= games) {
        if (ended[row]) {
          nextValue = this.finalValues[row];
          advantage = 0;
        }
        const tdError = this.rewards[row] / rewardScale + discount * nextValue - values[row];
        advantage = tdError + discount * lambda * advantage;
        advantages[row] = advantage;
        this.returns[row] = values[row] + advantage;
        nextValue = values[row];
      }
    }
    normalize(advantages);
  }

  /** Every row once, in random order, in equal batches of at most `batchSize`. */
  shuffledBatches(batchSize: number, random: () => number): Int32Array[] {
    const { size } = this;
    const rows = new Int32Array(size);
    for (let row = 0; row < size; row++) {
      const other = Math.floor(random() * (row + 1));
      rows[row] = rows[other];
      rows[other] = row;
    }
    const count = Math.ceil(size / batchSize);
    const edge = (batch: number): number => Math.floor((batch * size) / count);
    return Array.from({ length: count }, (_, batch) => rows.subarray(edge(batch), edge(batch + 1)));
  }

  toTensors(rows: Int32Array): RolloutBatch {
    const count = rows.length;
    const illegalPenalties = new Float32Array(count * ACTIONS);
    const chosen = new Float32Array(count * ACTIONS);
    const logProbabilities = new Float32Array(count);
    const advantages = new Float32Array(count);
    const returns = new Float32Array(count);
    for (let i = 0; i < count; i++) {
      const row = rows[i];
      for (let action = 0; action < ACTIONS; action++) {
        illegalPenalties[i * ACTIONS + action] = ILLEGAL * (1 - this.masks[row * ACTIONS + action]);
      }
      chosen[i * ACTIONS + this.actions[row]] = 1;
      logProbabilities[i] = this.logProbabilities[row];
      advantages[i] = this.advantages[row];
      returns[i] = this.returns[row];
    }
    return {
      observations: rowsToTensor(this.observations, rows, this.space),
      illegalPenalties: tf.tensor(illegalPenalties, [count, ACTIONS]),
      chosen: tf.tensor(chosen, [count, ACTIONS]),
      logProbabilities: tf.tensor(logProbabilities),
      advantages: tf.tensor(advantages),
      returns: tf.tensor(returns, [count, 1]),
    };
  }
}

function normalize(values: Float32Array): void {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
  const deviation = Math.sqrt(variance) + 1e-8;
  for (let i = 0; i < values.length; i++) values[i] = (values[i] - mean) / deviation;
}

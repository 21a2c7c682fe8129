import { type Allocate, allocateObservations } from '../../env/core/buffers.js';
import type { ObservationArray, Space } from '../../env/core/spaces.js';
import { ACTIONS } from '../actions.js';

/** A few steps of many games, for PPO. Row `step * numEnvs + game` of each array is one move. */
export class Rollout {
  readonly size: number;
  /** It has a spare row for each game at its end, for an observation that is only to be valued. */
  readonly observations: ObservationArray;
  readonly masks: Uint8Array;
  readonly actions: Uint8Array;
  readonly logProbabilities: Float32Array;
  readonly values: Float32Array;
  readonly rewards: Float32Array;
  readonly ended: Uint8Array;
  /** Where an episode ended, the value of what followed: 0 unless it was truncated. */
  readonly finalValues: Float32Array;
  /** For each game, the value of what follows its last step. */
  readonly nextValues: Float32Array;
  /** For each game, what the network remembered before its first step. */
  readonly initialStates: Float32Array;
  /** With mean 0 and deviation 1. */
  readonly advantages: Float32Array;
  readonly returns: Float32Array;

  constructor(
    space: Space,
    readonly numEnvs: number,
    readonly steps: number,
    readonly stateSize: number,
    allocate: Allocate,
  ) {
    const size = (this.size = numEnvs * steps);
    this.observations = allocateObservations(space, size + numEnvs, allocate);
    this.masks = allocate(Uint8Array, size * ACTIONS);
    this.actions = allocate(Uint8Array, size);
    this.logProbabilities = allocate(Float32Array, size);
    this.values = allocate(Float32Array, size);
    this.rewards = allocate(Float32Array, size);
    this.ended = allocate(Uint8Array, size);
    this.finalValues = allocate(Float32Array, size);
    this.nextValues = allocate(Float32Array, numEnvs);
    this.initialStates = allocate(Float32Array, numEnvs * stateSize);
    this.advantages = allocate(Float32Array, size);
    this.returns = allocate(Float32Array, size);
  }

  /** Generalised advantage estimation (Schulman et al., 2015). */
  estimateAdvantages(rewardScale: number, discount: number, lambda: number): void {
    const { size, numEnvs, values, ended, advantages } = this;
    for (let game = 0; game < numEnvs; game++) {
      let nextValue = this.nextValues[game];
      let advantage = 0;
      for (let row = size - numEnvs + game; row >= 0; row -= numEnvs) {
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

  /** The rows of these games: all their first steps, then all their second, and so on. */
  rowsOf(games: Int32Array): Int32Array {
    const { length } = games;
    return new Int32Array(length * this.steps).map(
      (_, i) => Math.floor(i / length) * this.numEnvs + games[i % length],
    );
  }
}

function normalize(values: Float32Array): void {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  const mean = sum / values.length;
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - mean) ** 2;
  const deviation = Math.sqrt(squares / values.length) + 1e-8;
  for (let i = 0; i < values.length; i++) values[i] = (values[i] - mean) / deviation;
}

import { type Allocate, allocateObservations } from '../../env/core/buffers.js';
import type { ObservationArray, Space } from '../../env/core/spaces.js';
import { ACTIONS } from '../actions.js';
import { range } from './arrays.js';

/** A few steps of many games, for PPO. A row of each array is one move: for Pac-Man, row `step * numEnvs + game`. */
export class Rollout {
  readonly size: number;
  /** How many rows are filled. Only the main thread knows, as with `durations` and `nextRows`. */
  count: number;
  /** It has a spare row for each game at its end, for an observation that is only to be valued. */
  readonly observations: ObservationArray;
  readonly masks: Uint8Array;
  readonly actions: Uint8Array;
  readonly logProbabilities: Float32Array;
  readonly values: Float32Array;
  readonly rewards: Float32Array;
  /** How many steps each move lasted. Pac-Man's last one. */
  readonly durations: Int32Array;
  /** The row of the same player's next move. Past the end, it is `size` plus the game. */
  readonly nextRows: Int32Array;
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
    const size = (this.size = this.count = numEnvs * steps);
    this.observations = allocateObservations(space, size + numEnvs, allocate);
    this.masks = allocate(Uint8Array, size * ACTIONS);
    this.actions = allocate(Uint8Array, size);
    this.logProbabilities = allocate(Float32Array, size);
    this.values = allocate(Float32Array, size);
    this.rewards = allocate(Float32Array, size);
    this.durations = new Int32Array(size).fill(1);
    this.nextRows = range(numEnvs, size + numEnvs);
    this.ended = allocate(Uint8Array, size);
    this.finalValues = allocate(Float32Array, size);
    this.nextValues = allocate(Float32Array, numEnvs);
    this.initialStates = allocate(Float32Array, numEnvs * stateSize);
    this.advantages = allocate(Float32Array, size);
    this.returns = allocate(Float32Array, size);
  }

  /** Generalised advantage estimation (Schulman et al., 2015). */
  estimateAdvantages(rewardScale: number, discount: number, lambda: number): void {
    const { size, count, values, ended, durations, nextRows } = this;
    const advantages = new Float64Array(count);
    for (let row = count - 1; row >= 0; row--) {
      const next = nextRows[row];
      const goesOn = !ended[row] && next < size;
      const nextValue = goesOn
        ? values[next]
        : ended[row]
          ? this.finalValues[row]
          : this.nextValues[next - size];
      const fade = durations[row] === 1 ? discount : discount ** durations[row];
      const tdError = this.rewards[row] / rewardScale + fade * nextValue - values[row];
      advantages[row] = tdError + fade * lambda * (goesOn ? advantages[next] : 0);
      this.returns[row] = values[row] + advantages[row];
    }
    this.advantages.set(advantages);
    normalize(this.advantages.subarray(0, count));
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

import { type Allocate, allocateObservations } from '../../env/core/buffers.js';
import type { ObservationArray, Space } from '../../env/core/spaces.js';
import { ACTIONS } from '../actions.js';

/** A few steps of many games, for PPO. A row of each array is one move, and game g has rows g, g + numEnvs and so on. */
export class Rollout {
  readonly size: number;
  /** It has a spare row for each game at its end, for an observation that is only to be valued. */
  readonly observations: ObservationArray;
  readonly masks: Uint8Array;
  readonly actions: Uint8Array;
  readonly logProbabilities: Float32Array;
  readonly values: Float32Array;
  readonly rewards: Float32Array;
  /** A team's moves are irregular, and for Pac-Man these three are all 0. A row may be left empty. */
  readonly isEmpty: Uint8Array;
  /** The steps that a move lasted after its first. */
  readonly extraSteps: Int32Array;
  /** The same player's next move is this far past the game's next row. */
  readonly skippedRows: Int32Array;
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
    this.isEmpty = allocate(Uint8Array, size);
    this.extraSteps = allocate(Int32Array, size);
    this.skippedRows = allocate(Int32Array, size);
    this.ended = allocate(Uint8Array, size);
    this.finalValues = allocate(Float32Array, size);
    this.nextValues = allocate(Float32Array, numEnvs);
    this.initialStates = allocate(Float32Array, numEnvs * stateSize);
    this.advantages = allocate(Float32Array, size);
    this.returns = allocate(Float32Array, size);
  }

  /** Generalised advantage estimation (Schulman et al., 2015). */
  estimateAdvantages(rewardScale: number, discount: number, lambda: number): void {
    const { size, numEnvs, values, ended, extraSteps } = this;
    const rows = this.filledRows();
    const advantages = new Float64Array(size);
    for (let i = rows.length - 1; i >= 0; i--) {
      const row = rows[i];
      const next = row + numEnvs + this.skippedRows[row];
      const goesOn = !ended[row] && next < size;
      const nextValue = goesOn
        ? values[next]
        : ended[row]
          ? this.finalValues[row]
          : this.nextValues[next - size];
      const fade = extraSteps[row] === 0 ? discount : discount ** (1 + extraSteps[row]);
      const tdError = this.rewards[row] / rewardScale + fade * nextValue - values[row];
      advantages[row] = tdError + fade * lambda * (goesOn ? advantages[next] : 0);
      this.returns[row] = values[row] + advantages[row];
    }
    this.advantages.set(advantages);
    normalize(this.advantages, rows);
  }

  filledRows(): Int32Array {
    const rows = new Int32Array(this.size);
    let count = 0;
    for (let row = 0; row < rows.length; row++) if (!this.isEmpty[row]) rows[count++] = row;
    return rows.subarray(0, count);
  }

  /** The rows of these games: all their first steps, then all their second, and so on. */
  rowsOf(games: Int32Array): Int32Array {
    const { length } = games;
    return new Int32Array(length * this.steps).map(
      (_, i) => Math.floor(i / length) * this.numEnvs + games[i % length],
    );
  }
}

function normalize(values: Float32Array, rows: Int32Array): void {
  let sum = 0;
  for (let i = 0; i < rows.length; i++) sum += values[rows[i]];
  const mean = sum / rows.length;
  let squares = 0;
  for (let i = 0; i < rows.length; i++) squares += (values[rows[i]] - mean) ** 2;
  const deviation = Math.sqrt(squares / rows.length) + 1e-8;
  for (let i = 0; i < rows.length; i++) values[rows[i]] = (values[rows[i]] - mean) / deviation;
}

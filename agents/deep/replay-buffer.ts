import { type Allocate, allocateObservations, type VecStep } from '../../env/core/buffers.js';
import { type ObservationArray, sizeOf, type Space } from '../../env/core/spaces.js';
import { ACTIONS } from '../actions.js';

const PLAYING = 0;
const TERMINATED = 1;
const TRUNCATED = 2;

/** A row is one observation of one game, what led to it, and the action then taken. */
export interface ReplayState {
  /** How many steps of the batch have been stored, those since overwritten included. */
  steps: number;
  observations: ObservationArray;
  masks: Uint8Array;
  /** The reward on arriving at this observation. */
  rewards: Float32Array;
  outcomes: Uint8Array;
  actions: Uint8Array;
}

/** Each move's return is `rewards[i] + discounts[i] * (the value of row nextRows[i])`. */
export interface Moves {
  rows: Int32Array;
  nextRows: Int32Array;
  rewards: Float32Array;
  discounts: Float32Array;
}

export const allocateMoves = (count: number, allocate: Allocate): Moves => ({
  rows: allocate(Int32Array, count),
  nextRows: allocate(Int32Array, count),
  rewards: allocate(Float32Array, count),
  discounts: allocate(Float32Array, count),
});

/**
 * The latest steps of a batch of games, in a ring. The games reset on the step after they end, so an
 * episode's last observation has a row of its own, and no observation is stored twice.
 */
export class ReplayBuffer {
  readonly state: ReplayState;
  private readonly capacity: number;
  private readonly observationSize: number;

  constructor(
    space: Space,
    private readonly games: number,
    private readonly depth: number,
    allocate: Allocate,
  ) {
    const rows = (this.capacity = games * depth);
    this.observationSize = sizeOf(space);
    this.state = {
      steps: 0,
      observations: allocateObservations(space, rows, allocate),
      masks: allocate(Uint8Array, rows * ACTIONS),
      rewards: allocate(Float32Array, rows),
      outcomes: allocate(Uint8Array, rows),
      actions: allocate(Uint8Array, rows),
    };
  }

  /** Stores where the games are now, and returns the first of their rows. The actions taken there are to follow. */
  add({ observations, actionMasks, rewards, terminated, truncated }: VecStep): number {
    const { state } = this;
    const first = (state.steps++ % this.depth) * this.games;
    state.observations.set(observations, first * this.observationSize);
    state.masks.set(actionMasks, first * ACTIONS);
    state.rewards.set(rewards, first);
    for (let game = 0; game < this.games; game++) {
      state.outcomes[first + game] = terminated[game] ? TERMINATED : truncated[game] ? TRUNCATED : PLAYING;
    }
    return first;
  }

  /** Fills `moves` at random, and follows each for up to `returnSteps` steps. More than `returnSteps + 1` must be stored. */
  sample(moves: Moves, returnSteps: number, discount: number, rng: () => number): void {
    const { games, capacity, state } = this;
    const oldest = Math.max(0, state.steps - this.depth);
    const choices = (state.steps - returnSteps - oldest) * games;
    for (let i = 0; i < moves.rows.length; i++) {
      let row: number;
      do row = (oldest * games + Math.floor(rng() * choices)) % capacity;
      while (state.outcomes[row] !== PLAYING);
      moves.rows[i] = row;
      moves.rewards[i] = 0;

      let weight = 1;
      for (let step = 0; step < returnSteps && state.outcomes[row] === PLAYING; step++) {
        row = (row + games) % capacity;
        moves.rewards[i] += weight * state.rewards[row];
        weight *= discount;
      }
      moves.nextRows[i] = row;
      // An episode that only ran out of steps still had a future.
      moves.discounts[i] = state.outcomes[row] === TERMINATED ? 0 : weight;
    }
  }
}

import { allocateObservations, allocatePlain, type VecStep } from '../../env/core/buffers.js';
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

/**
 * The latest steps of a batch of games, in a ring. The games reset on the step after they end, so an
 * episode's last observation has a row of its own, and no observation is stored twice.
 */
export class ReplayBuffer {
  state: ReplayState;
  private readonly capacity: number;
  private readonly observationSize: number;

  constructor(
    space: Space,
    private readonly games: number,
    private readonly depth: number,
  ) {
    const rows = (this.capacity = games * depth);
    this.observationSize = sizeOf(space);
    this.state = {
      steps: 0,
      observations: allocateObservations(space, rows, allocatePlain),
      masks: new Uint8Array(rows * ACTIONS),
      rewards: new Float32Array(rows),
      outcomes: new Uint8Array(rows),
      actions: new Uint8Array(rows),
    };
  }

  /** Stores where the games are now, and the actions about to be taken there. */
  add({ observations, actionMasks, rewards, terminated, truncated }: VecStep, actions: Uint8Array): void {
    const { state } = this;
    const first = (state.steps++ % this.depth) * this.games;
    state.observations.set(observations, first * this.observationSize);
    state.masks.set(actionMasks, first * ACTIONS);
    state.rewards.set(rewards, first);
    state.actions.set(actions, first);
    for (let game = 0; game < this.games; game++) {
      state.outcomes[first + game] = terminated[game] ? TERMINATED : truncated[game] ? TRUNCATED : PLAYING;
    }
  }

  /** Draws moves, and follows each for up to `returnSteps` steps. More than `returnSteps + 1` must be stored. */
  sample(count: number, returnSteps: number, discount: number, random: () => number): Moves {
    const { games, capacity, state } = this;
    const oldest = Math.max(0, state.steps - this.depth);
    const choices = (state.steps - returnSteps - oldest) * games;
    const moves: Moves = {
      rows: new Int32Array(count),
      nextRows: new Int32Array(count),
      rewards: new Float32Array(count),
      discounts: new Float32Array(count),
    };
    for (let i = 0; i < count; i++) {
      let row: number;
      do row = (oldest * games + Math.floor(random() * choices)) % capacity;
      while (state.outcomes[row] !== PLAYING);
      moves.rows[i] = row;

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
    return moves;
  }
}

// A batch as two sides, Pac-Man and a team that steers every ghost. Evaluation and training play through it.
import { type ParallelVecOptions, VEC_OPTIONS } from '../config/options.js';
import { setUpParallel } from '../config/players.js';
import { Setup } from '../config/setup.js';
import { type AgentArrays, allocateObservations, allocatePlain, type VecStep } from '../core/buffers.js';
import { ACTION_SPACE, type ObservationArray, sizeOf, type Space } from '../core/spaces.js';
import { runLocally } from './many-games.js';
import { VecEnv } from './vec-env.js';

/** The observations of the players that need an action, in flat arrays that are valid until the next step. */
export interface Observations {
  readonly count: number;
  readonly observations: ObservationArray;
  /** Five for each. */
  readonly actionMasks: Uint8Array;
}

/** Whether a ghost has two ways or more to go. Its mask starts at `at`. */
export const hasChoice = (masks: ArrayLike<number>, at = 0): boolean =>
  masks[at + 1] + masks[at + 2] + masks[at + 3] + masks[at + 4] > 1;

/** Pac-Man, or the ghosts, in every game. Member m of the side in game g has the seat `g * size + m`. */
export class Side {
  readonly size: number;

  constructor(
    readonly members: readonly AgentArrays[],
    readonly space: Space,
    readonly isGhosts: boolean,
  ) {
    this.size = members.length;
  }

  slotOf(seat: number): number {
    return Math.floor(seat / this.size);
  }

  /** The seats of these games that wait for an action: Pac-Man always, and a ghost when it has a choice. */
  waiting(slots: Iterable<number>): number[] {
    const { members, size, isGhosts } = this;
    const seats = [];
    for (const slot of slots) {
      for (let member = 0; member < size; member++) {
        if (!isGhosts || hasChoice(members[member].results.actionMasks, slot * ACTION_SPACE.n))
          seats.push(slot * size + member);
      }
    }
    return seats;
  }

  /** `seats` are in rising order. */
  observe(seats: readonly number[]): Observations {
    const count = seats.length;
    if (this.size === 1 && count === this.members[0].actions.length) {
      const { observations, actionMasks } = this.members[0].results;
      return { count, observations, actionMasks };
    }
    const width = sizeOf(this.space);
    const observations = allocateObservations(this.space, count, allocatePlain);
    const actionMasks = new Uint8Array(count * ACTION_SPACE.n);
    seats.forEach((seat, row) => {
      const { results } = this.members[seat % this.size];
      const slot = this.slotOf(seat);
      observations.set(results.observations.subarray(slot * width, (slot + 1) * width), row * width);
      for (let action = 0; action < ACTION_SPACE.n; action++)
        actionMasks[row * ACTION_SPACE.n + action] = results.actionMasks[slot * ACTION_SPACE.n + action];
    });
    return { count, observations, actionMasks };
  }

  /** Sets these seats' actions for the next step. They have been checked. */
  act(seats: readonly number[], actions: ArrayLike<number>): void {
    seats.forEach((seat, row) => (this.members[seat % this.size].actions[this.slotOf(seat)] = actions[row]));
  }
}

export class MatchEnv extends VecEnv {
  readonly pacman: Side;
  /** It has no members where the ghosts follow their own minds. */
  readonly ghosts: Side;

  /** `withTeam` gives the options for a team. Without them, this is what `makeVec` makes. */
  constructor(id: string, count: number, options: ParallelVecOptions) {
    const setup = options.players
      ? setUpParallel(id, options, VEC_OPTIONS)
      : new Setup(id, options, VEC_OPTIONS);
    super(setup, count, runLocally);
    const { agents, spaces } = this.runner;
    this.pacman = new Side(agents.slice(0, 1), spaces[0], false);
    this.ghosts = new Side(agents.slice(1), spaces[spaces.length - 1], true);
  }

  /** A ghost that was given no action for this step follows its own mind. */
  override step(actions: ArrayLike<number> = this.pacman.members[0].actions): VecStep {
    const results = super.step(actions);
    for (const ghost of this.ghosts.members) ghost.actions.fill(0);
    return results;
  }
}

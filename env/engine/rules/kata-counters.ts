// The kata's counters. They need a state and the rules' numbers, and no board.
import type { Rules } from '../game.js';
import { Field, countUp } from '../state.js';

export interface KataRules extends Rules {
  ghostScore: number;
  /** The super time that a super ball gives. */
  frightTicks: number;
  scatterTicks: number;
  chaseTicks: number;
  ballsPerLevel: number;
}

/** Every ball counts towards the next level. */
export function countBall(state: Int32Array, rules: KataRules): void {
  if (++state[Field.BallCount] < rules.ballsPerLevel) return;
  state[Field.BallCount] = 0;
  countUp(state, Field.Level);
}

/** Each tick after a super ball takes 1 off the super time. At 0 he is regular again. */
export function countSuperTime(state: Int32Array): void {
  if (state[Field.FrightLeft] > 0) state[Field.FrightLeft]--;
}

export const isSuper = (state: Int32Array): boolean => state[Field.FrightLeft] > 0;

/** A ghost met when super is worth points. The meeting that takes the last life takes all the points. */
export function scoreMeetings(state: Int32Array, rules: KataRules, ghostsEaten: number): void {
  state[Field.Score] += ghostsEaten * rules.ghostScore;
  if (state[Field.Lives] === 0) state[Field.Score] = 0;
}

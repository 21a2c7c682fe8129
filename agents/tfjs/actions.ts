// Choosing among the legal actions of one game. `start` is where its five entries begin in both arrays.
import { ACTIONS } from '../actions.js';

export function bestAction(scores: ArrayLike<number>, masks: ArrayLike<number>, start: number): number {
  let best = 0; // The no-op is always legal.
  for (let action = 1; action < ACTIONS; action++) {
    if (masks[start + action] && scores[start + action] > scores[start + best]) best = action;
  }
  return best;
}

/** Writes the softmax of the legal actions' logits into `out`, and 0 for the others. */
export function softmaxInto(
  out: Float64Array,
  logits: ArrayLike<number>,
  masks: ArrayLike<number>,
  start: number,
): Float64Array {
  const highest = logits[start + bestAction(logits, masks, start)];
  let total = 0;
  for (let action = 0; action < ACTIONS; action++) {
    total += out[action] = masks[start + action] ? Math.exp(logits[start + action] - highest) : 0;
  }
  for (let action = 0; action < ACTIONS; action++) out[action] /= total;
  return out;
}

/** Draws an action with chance in proportion to its weight. `random` is in [0, 1). */
export function drawAction(weights: ArrayLike<number>, start: number, random: number): number {
  let total = 0;
  for (let action = 0; action < ACTIONS; action++) total += weights[start + action];
  let left = random * total;
  for (let action = ACTIONS - 1; action > 0; action--) {
    left -= weights[start + action];
    if (left < 0) return action;
  }
  return 0;
}

// Choosing among the legal actions of one game. Its five scores start at `at`, and its five mask entries at `maskAt`.
import { ACTIONS } from '../actions.js';

export function bestAction(
  scores: Float32Array,
  at: number,
  masks: ArrayLike<number>,
  maskAt: number,
): number {
  let best = 0;
  while (best < ACTIONS - 1 && !masks[maskAt + best]) best++;
  for (let action = best + 1; action < ACTIONS; action++) {
    if (masks[maskAt + action] && scores[at + action] > scores[at + best]) best = action;
  }
  return best;
}

/**
 * Writes the softmax of the legal actions' logits into `out`, and 0 for the others.
 * A logit less the returned number is its action's log probability.
 */
export function softmaxInto(
  out: Float64Array,
  logits: Float32Array,
  at: number,
  masks: ArrayLike<number>,
  maskAt: number,
): number {
  const highest = logits[at + bestAction(logits, at, masks, maskAt)];
  let total = 0;
  for (let action = 0; action < ACTIONS; action++) {
    total += out[action] = masks[maskAt + action] ? Math.exp(logits[at + action] - highest) : 0;
  }
  for (let action = 0; action < ACTIONS; action++) out[action] /= total;
  return highest + Math.log(total);
}

/** Draws an action with chance in proportion to its weight. `random` is in [0, 1). */
export function drawAction(weights: ArrayLike<number>, at: number, random: number): number {
  let total = 0;
  for (let action = 0; action < ACTIONS; action++) total += weights[at + action];
  let left = random * total;
  for (let action = ACTIONS - 1; action > 0; action--) {
    left -= weights[at + action];
    if (left < 0) return action;
  }
  return 0;
}

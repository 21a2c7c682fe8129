// PPO's loss, with its gradient written out by hand. With masked actions:
//   mean(-min(ratio * advantage, clip(ratio) * advantage) + valueWeight * (value - return)² - entropyWeight * entropy)
import { ACTIONS } from '../actions.js';
import { softmaxInto } from './actions.js';
import type { Figures } from './optimizer.js';
import type { Rollout } from './rollout.js';

export interface LossSettings {
  readonly clipRange: number;
  readonly valueWeight: number;
  readonly entropyWeight: number;
  /** What one row counts for in the mean. */
  readonly rowWeight: number;
}

const probabilities = new Float64Array(ACTIONS);

/** Writes the gradient at these rows' outputs, and returns their share of each mean. */
export function ppoLoss(
  { masks, actions, logProbabilities, advantages, returns }: Rollout,
  rows: Int32Array,
  [logits, values]: Float32Array[],
  [logitGradients, valueGradients]: Float32Array[],
  { clipRange, valueWeight, entropyWeight, rowWeight }: LossSettings,
): Figures {
  const figures = { policyLoss: 0, valueLoss: 0, entropy: 0, approxKl: 0 };
  for (let i = 0, at = 0; i < rows.length; i++, at += ACTIONS) {
    const row = rows[i];
    const logTotal = softmaxInto(probabilities, logits, at, masks, row * ACTIONS);
    let entropy = 0;
    for (let action = 0; action < ACTIONS; action++)
      entropy -= probabilities[action] * (logits[at + action] - logTotal);

    const logRatio = logits[at + actions[row]] - logTotal - logProbabilities[row];
    const ratio = Math.exp(logRatio);
    const gain = ratio * advantages[row];
    const clippedGain = Math.min(Math.max(ratio, 1 - clipRange), 1 + clipRange) * advantages[row];
    // Where the clipped gain is the lower, moving the policy further earns nothing.
    const pull = gain <= clippedGain ? gain : 0;
    for (let action = 0; action < ACTIONS; action++) {
      const probability = probabilities[action];
      const ofGain = pull * (Number(action === actions[row]) - probability);
      const ofEntropy = -probability * (logits[at + action] - logTotal + entropy);
      logitGradients[at + action] = -rowWeight * (ofGain + entropyWeight * ofEntropy);
    }
    const valueError = values[i] - returns[row];
    valueGradients[i] = rowWeight * valueWeight * 2 * valueError;

    figures.policyLoss -= rowWeight * Math.min(gain, clippedGain);
    figures.valueLoss += rowWeight * valueError * valueError;
    figures.entropy += rowWeight * entropy;
    figures.approxKl += (rowWeight * logRatio * logRatio) / 2;
  }
  return figures;
}

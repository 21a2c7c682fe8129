// Learned ghosts that belong to a task. Stored results replay against them, so they do not run on the trainers'
// kernels, whose rounding may change: this arithmetic, and the order of its random draws, are part of the task.
import { fromBase64 } from '@exodus/bytes/base64.js';
import { createRandom } from '../../env/core/seed.js';
import { ACTION_SPACE, sizeOf } from '../../env/core/spaces.js';
import type { EvaluationRun } from '../run.js';

/** A dense layer. Its weights are signed bytes times `scale`: a row for each input, and then one of biases. */
export interface FrozenLayer {
  readonly units: number;
  readonly scale: number;
  /** In base 64. */
  readonly weights: string;
}

/** A ReLU network from the `team` observation to five logits. */
export type FrozenTeam = readonly FrozenLayer[];

type Layer = (inputs: ArrayLike<number>) => Float64Array;

function thaw({ units, scale, weights: text }: FrozenLayer): Layer {
  const weights = Int8Array.from(fromBase64(text));
  return (inputs) => {
    const sums = Float64Array.from(weights.subarray(inputs.length * units));
    for (let input = 0; input < inputs.length; input++) {
      for (let unit = 0; unit < units; unit++) sums[unit] += inputs[input] * weights[input * units + unit];
    }
    return sums.map((sum) => sum * scale);
  };
}

const relu = (value: number): number => Math.max(value, 0);

/** Draws one of the open directions from the softmax of their logits. */
function drawDirection(logits: Float64Array, mask: Uint8Array, random: number): number {
  const open = [1, 2, 3, 4].filter((action) => mask[action]);
  const odds = open.map((action) => Math.exp(logits[action]));
  let left = random * odds.reduce((sum, each) => sum + each);
  return open.find((_, index) => (left -= odds[index]) < 0) ?? open[0];
}

/** One ghost's action, from what it observes and a random number in [0, 1). */
export type TeamPolicy = (observation: ArrayLike<number>, mask: Uint8Array, random: number) => number;

export function policyOf(team: FrozenTeam): TeamPolicy {
  const [first, ...later] = team.map(thaw);
  return (observation, mask, random) => {
    const logits = later.reduce((outputs, layer) => layer(outputs.map(relu)), first(observation));
    return drawDirection(logits, mask, random);
  };
}

/** Returns a function that gives the ghosts' actions for the next step of `games`. The teams take the episodes in turn. */
export function steerGhosts(games: EvaluationRun, teams: readonly FrozenTeam[]): () => number[] {
  const policies = teams.map(policyOf);
  const size = sizeOf(games.envs.ghosts.space);
  const randoms: (() => number)[] = [];
  return () => {
    const { observations, actionMasks } = games.observeGhosts();
    return games.waitingGhosts.map(({ episode: { episode, seed } }, row) => {
      const random = (randoms[episode] ??= createRandom(`${seed}/ghosts`));
      const observation = observations.subarray(row * size, (row + 1) * size);
      const mask = actionMasks.subarray(row * ACTION_SPACE.n);
      return policies[episode % policies.length](observation, mask, random());
    });
  };
}

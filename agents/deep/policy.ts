// Plays the legal action with the highest score in a network's first head.
// With a second head those scores are logits, and it is the value. Without, they are Q-values.
// A policy that faces learners samples its actions, since an opponent can learn a fixed line of play by heart.
import type { Player } from '../../env/config/players.js';
import { PacmanGymError } from '../../env/core/errors.js';
import { type ObservationArray, sizeOf, type Space } from '../../env/core/spaces.js';
import { ACTIONS } from '../actions.js';
import type { Policy, Turn, Turns } from '../agent.js';
import { bestAction, drawAction, softmaxInto } from './actions.js';
import { joinInto, range } from './arrays.js';
import type { Network } from './network.js';

/** Games go through the network this many at a time. */
export const POLICY_ROWS = 64;

interface Settings {
  readonly space: Space;
  /** Room for `POLICY_ROWS` observations, where the network can read them. */
  readonly observations: ObservationArray;
  /** 0 for a network with no memory. */
  readonly stateSize: number;
  readonly rewardScale: number;
  /** Default: 'pacman'. */
  readonly player?: Player;
  /** Default: true for a team. */
  readonly sampleActions?: boolean;
}

export function createPolicy(
  network: Network,
  { space, observations, stateSize, rewardScale, player, sampleActions = player === 'ghosts' }: Settings,
): Policy {
  const size = sizeOf(space);
  const isTeam = player === 'ghosts';
  const probabilities = new Float64Array(ACTIONS);

  function forward(given: ArrayLike<number>, count: number, states: readonly unknown[]): Float32Array[] {
    if (given.length !== count * size) {
      throw new PacmanGymError(
        `Got ${given.length / count} numbers, but this agent's observation has ${size}. makeFor(agent) makes a game that fits.`,
      );
    }
    if (stateSize > 0 && (states[0] as Float32Array | undefined)?.length !== stateSize) {
      throw new PacmanGymError(
        'This agent has memory. Give every turn of an episode one `state`, made by agent.initialState().',
      );
    }
    observations.set(given);
    const joined = new Float32Array(count * stateSize);
    if (stateSize > 0) joinInto(joined, states as Float32Array[]);
    return network.forward({ observations, rows: range(0, count), states: joined });
  }

  function actAll({ count, observations: all, actionMasks, states = [], random }: Turns): Uint8Array {
    const masks = isTeam ? directionsOnly(actionMasks) : actionMasks;
    const actions = new Uint8Array(count);
    for (let first = 0; first < count; first += POLICY_ROWS) {
      const end = Math.min(first + POLICY_ROWS, count);
      const some = end < count ? all.subarray(first * size, end * size) : all.subarray(first * size);
      const [scores, , nextStates] = forward(some, end - first, states.slice(first, end));
      for (let game = first, row = 0; game < end; game++, row++) {
        if (sampleActions && random) {
          softmaxInto(probabilities, scores, row * ACTIONS, masks, game * ACTIONS);
          actions[game] = drawAction(probabilities, 0, random(game));
        } else actions[game] = bestAction(scores, row * ACTIONS, masks, game * ACTIONS);
        if (nextStates)
          (states[game] as Float32Array).set(nextStates.subarray(row * stateSize, (row + 1) * stateSize));
      }
    }
    return actions;
  }

  function turnsOf({ observation, actionMask, state, random }: Turn): Turns {
    if (observation === undefined || actionMask === undefined) {
      throw new PacmanGymError('act() takes a turn, such as { observation, actionMask: env.actionMask() }.');
    }
    const one = ArrayBuffer.isView(observation) ? observation : Float32Array.from([observation].flat());
    return { count: 1, observations: one, actionMasks: actionMask, states: [state], random };
  }

  return {
    ...(stateSize > 0 && { initialState: () => new Float32Array(stateSize) }),
    act: (turn) => actAll(turnsOf(turn))[0],
    actAll,
    explain(turn) {
      const { observations: one, actionMasks, states } = turnsOf(turn);
      const [scores, values] = forward(one, 1, states);
      const masks = isTeam ? directionsOnly(actionMasks) : actionMasks;
      const best = bestAction(scores, 0, masks, 0);
      if (values) softmaxInto(probabilities, scores, 0, masks, 0);
      else probabilities.fill(0)[best] = 1;
      return {
        probabilities: probabilities.slice(),
        value: (values ? values[0] : scores[best]) * rewardScale,
      };
    },
  };
}

/** The same masks without the no-op, which leaves a ghost to its own mind, wherever a direction is open. */
function directionsOnly(given: Uint8Array): Uint8Array {
  const masks = Uint8Array.from(given);
  for (let at = 0; at < masks.length; at += ACTIONS)
    masks[at] = 1 - (masks[at + 1] | masks[at + 2] | masks[at + 3] | masks[at + 4]);
  return masks;
}

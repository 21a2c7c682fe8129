import type { Observations } from '../env/api/match-env.js';
import { PacmanGymError, show } from '../env/core/errors.js';
import { createRandom } from '../env/core/seed.js';
import { sizeOf, type Space } from '../env/core/spaces.js';
import type { Game } from '../env/engine/game.js';
import { ACTIONS } from './actions.js';
import type { Agent, Turn } from './agent.js';
import { stateNumberFor } from './check-fit.js';
import { GameFork } from './fork.js';

/** The parts of a turn that last a whole episode. */
export type EpisodeContext = Pick<Turn, 'random' | 'fork' | 'state' | 'ghost'>;

/** An agent's chance comes from its episode's seed alone, so it plays the same in any batch, and when watched. */
export function beginEpisode(
  agent: Pick<Agent, 'initialState'>,
  episodeSeed: string,
  fork: (seed: number) => Game,
  ghost?: number,
): EpisodeContext {
  const random = createRandom(`${episodeSeed}/${ghost === undefined ? 'agent' : `ghost_${ghost}`}`);
  return createContext(agent, random, fork, ghost);
}

export function createContext(
  agent: Pick<Agent, 'initialState'>,
  random: () => number,
  fork: (seed: number) => Game,
  ghost?: number,
): EpisodeContext {
  return {
    random,
    fork: () => new GameFork(fork(Math.floor(random() * 2 ** 32))),
    state: agent.initialState && checkState(agent.initialState()),
    ghost,
  };
}

/** A turn with a state is frozen, so that `turn.state = next`, which would be forgotten, is an error. */
export function turnOf(
  { random, fork, state, ghost }: EpisodeContext,
  observation: Turn['observation'],
  actionMask: Uint8Array,
): Turn {
  const turn = { observation, actionMask, random, fork, state, ghost };
  return state === undefined ? turn : Object.freeze(turn);
}

/** The agent's action for each row that it sees, unchecked. It is a promise only if the agent gives one. */
export function chooseActions(
  agent: Agent,
  space: Space,
  { count, observations: given, actionMasks }: Observations,
  contexts: readonly EpisodeContext[],
): ArrayLike<number> | Promise<ArrayLike<number>> {
  const observations = space.type === 'box' ? given : given.map((number) => stateNumberFor(agent, number));
  if (agent.actAll && count > 0) {
    const states = Object.freeze(contexts.map(({ state }) => state));
    return agent.actAll({
      count,
      observations,
      actionMasks,
      states,
      random: (row) => contexts[row].random(),
    });
  }
  const size = sizeOf(space);
  const actions: number[] = [];
  const actOnTheRest = (): number[] | Promise<number[]> => {
    for (let row = actions.length; row < count; row++) {
      const observation =
        space.type === 'box' ? observations.subarray(row * size, (row + 1) * size) : observations[row];
      const actionMask = actionMasks.subarray(row * ACTIONS, (row + 1) * ACTIONS);
      const action = agent.act(turnOf(contexts[row], observation, actionMask));
      if (typeof action !== 'number')
        return Promise.resolve(action).then((awaited) => (actions.push(awaited), actOnTheRest()));
      actions.push(action);
    }
    return actions;
  };
  return actOnTheRest();
}

const usedStates = new WeakSet<object>();

function checkState(state: unknown): object {
  if (typeof state !== 'object' || state === null || state instanceof Promise) {
    const given = state instanceof Promise ? 'a promise' : show(state);
    throw new PacmanGymError(
      `initialState() must return an object that act can change in place, such as { steps: 0 }, not ${given}.`,
    );
  }
  if (usedStates.has(state)) {
    throw new PacmanGymError(
      'initialState() returned the state of another episode, which would mix their memories. Make a new object each time.',
    );
  }
  usedStates.add(state);
  return state;
}

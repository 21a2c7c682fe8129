import { PacmanGymError, show } from '../env/core/errors.js';
import { createRandom } from '../env/core/seed.js';
import type { Game } from '../env/engine/game.js';
import type { Agent, Turn } from './agent.js';
import { GameFork } from './fork.js';

/** The parts of a turn that last a whole episode. */
export type EpisodeContext = Pick<Turn, 'random' | 'fork' | 'state'>;

/** An agent's chance comes from its episode's seed alone, so it plays the same in any batch, and when watched. */
export function beginEpisode(
  agent: Pick<Agent, 'initialState'>,
  episodeSeed: string,
  fork: (seed: number) => Game,
): EpisodeContext {
  const random = createRandom(`${episodeSeed}/agent`);
  return {
    random,
    fork: () => new GameFork(fork(Math.floor(random() * 2 ** 32))),
    state: agent.initialState && checkState(agent.initialState()),
  };
}

/** A turn with a state is frozen, so that `turn.state = next`, which would be forgotten, is an error. */
export function turnOf(
  { random, fork, state }: EpisodeContext,
  observation: Turn['observation'],
  actionMask: Uint8Array,
): Turn {
  const turn = { observation, actionMask, random, fork, state };
  return state === undefined ? turn : Object.freeze(turn);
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

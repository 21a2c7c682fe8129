import type { Game } from '../env/engine/game.js';
import { createRandom } from '../env/core/seed.js';
import type { Turn } from './agent.js';
import { GameFork } from './fork.js';

/** The half of a turn that lasts a whole episode. */
export type Chance = Pick<Turn, 'random' | 'fork'>;

/** An agent's chance comes from its episode's seed alone, so it plays the same in any batch, and when watched. */
export function chanceFor(episodeSeed: string, fork: (seed: number) => Game): Chance {
  const random = createRandom(`${episodeSeed}/agent`);
  return { random, fork: () => new GameFork(fork(Math.floor(random() * 2 ** 32))) };
}

import { unknownName } from '../env/core/errors.js';
import type { Agent } from './agent.js';
import { expectimaxAgent } from './planners/expectimax.js';
import { searchAgent } from './planners/search.js';
import { greedyAgent } from './scripted/greedy.js';
import { randomAgent } from './scripted/random.js';

const MAKERS = new Map([
  ['random', randomAgent],
  ['greedy', greedyAgent],
  ['expectimax', expectimaxAgent],
  ['search', searchAgent],
]);

/** The agents that need no training, from the weakest to the strongest. Each plays every game. */
export const BUILT_IN_AGENTS: readonly string[] = [...MAKERS.keys()];

/** `random`, `greedy`, `expectimax` or `search`. Unlike `loadAgent`, it works in a browser. */
export function builtInAgent(name: string): Agent {
  const make = MAKERS.get(name);
  if (!make) throw unknownName('built-in agent', name, BUILT_IN_AGENTS);
  return { ...make(), player: 'pacman' };
}

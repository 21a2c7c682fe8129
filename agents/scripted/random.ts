import { legalActions, pick } from '../actions.js';
import type { Agent } from '../agent.js';

/** Picks evenly among the legal actions, the no-op included. */
export function randomAgent(): Agent {
  return { name: 'random', act: ({ actionMask, random }) => pick(legalActions(actionMask), random) };
}

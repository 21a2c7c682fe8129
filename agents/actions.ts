import { ACTION_SPACE } from '../env/core/spaces.js';

/** How many actions there are. */
export const ACTIONS = ACTION_SPACE.n;

const EVERY_ACTION = Array.from({ length: ACTIONS }, (_, action) => action);

export const legalActions = (mask: ArrayLike<number>): number[] =>
  EVERY_ACTION.filter((action) => mask[action]);

export const pick = <Item>(items: readonly Item[], random: () => number): Item =>
  items[Math.floor(random() * items.length)];

/** The legal actions that share the highest value. */
export function bestActions(values: ArrayLike<number>, mask: ArrayLike<number>): number[] {
  const legal = legalActions(mask);
  const highest = Math.max(...legal.map((action) => values[action]));
  return legal.filter((action) => values[action] === highest);
}

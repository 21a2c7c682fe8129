import { allows } from '../../env/engine/direction.js';
import type { Game } from '../../env/engine/game.js';
import { Field } from '../../env/engine/state.js';

/** A set of actions, one bit each. */
export type Moves = number;

const NO_OP: Moves = 1;

/** The legal actions that differ in their effect. */
export function movesOf({ state, board, ruleSet }: Game): Moves {
  if (state[Field.Progress] > 0) return NO_OP;
  const exits = board.exits[state[Field.Tile]];
  const canStand = !allows(exits, state[Field.Heading]) || ruleSet.stopsOnNoOp;
  return (exits << 1) | (canStand ? NO_OP : 0);
}

export const firstOf = (moves: Moves): number => 31 - Math.clz32(moves & -moves);

/** For loops that allocate nothing: `for (let rest = moves; rest !== 0; rest = withoutFirst(rest))`. */
export const withoutFirst = (moves: Moves): Moves => moves & (moves - 1);

export const listOf = (moves: Moves): number[] =>
  moves === 0 ? [] : [firstOf(moves), ...listOf(withoutFirst(moves))];

// Ghost minds by name: the built-in ones, and users' own.
import { z } from 'zod';
import { PacmanGymError, show } from '../core/errors.js';
import { guardedStateOf, hideMergedScore } from '../core/merged-state.js';
import { Registry } from '../core/registry.js';
import { validate } from '../core/validate.js';
import { pick } from '../engine/chance.js';
import { DIRECTION_NAMES, type DirectionName, allows } from '../engine/direction.js';
import type { GhostMind, RuleSet } from '../engine/game.js';
import { UNREACHABLE } from '../engine/grid.js';
import { MINDS } from '../engine/minds.js';
import type { GhostMode, PacManState } from '../engine/pacman-state.js';
import { Field, Ghost, MODE_NAMES, indexOf } from '../engine/state.js';

/** What a mind knows when its ghost has two or more ways to go. */
export interface GhostView {
  readonly index: number;
  readonly x: number;
  readonly y: number;
  readonly mode: GhostMode;
  readonly pacman: { readonly x: number; readonly y: number; readonly heading: DirectionName };
  /** The mind must return one of these. */
  readonly choices: readonly DirectionName[];
  /** The path distance to Pac-Man after a step this way, or Infinity if there is no path. */
  stepsToPacman(direction: DirectionName): number;
  /** One of `items`, by the game's own chance, so that seeds, snapshots and planners stay exact. */
  pick<Item>(items: readonly Item[]): Item;
  /** The whole game. It is slow to build, so ask only when needed. */
  state(): PacManState;
}

export const GHOST_MINDS = new Registry<GhostMind>('ghost mind', MINDS);

/** Adds a name for the `ghostMinds` option. `decide` must depend on its view alone, or games will not repeat. */
export function registerGhostMind(name: string, decide: (view: GhostView) => DirectionName): void {
  if (typeof name !== 'string' || typeof decide !== 'function') {
    throw new PacmanGymError('registerGhostMind takes a name, and a function that returns a direction.');
  }
  GHOST_MINDS.add(name, (game, ghost, exits) => {
    const { state, board } = game;
    const tile = state[ghost + Ghost.Tile];
    const pacman = state[Field.Tile];
    const choices = DIRECTION_NAMES.filter((_, direction) => allows(exits, direction));
    const choice = decide({
      index: indexOf(ghost),
      x: board.x[tile],
      y: board.y[tile],
      mode: MODE_NAMES[state[ghost + Ghost.Mode]],
      pacman: { x: board.x[pacman], y: board.y[pacman], heading: DIRECTION_NAMES[state[Field.Heading]] },
      choices: [...choices],
      stepsToPacman(way) {
        const steps = board.distancesTo(pacman)[board.next[tile * 4 + DIRECTION_NAMES.indexOf(way)]];
        return steps === UNREACHABLE ? Infinity : steps;
      },
      pick: (items) => items[pick(game, items.length)],
      state: () => hideMergedScore(game, guardedStateOf(game), 'points'),
    });
    if (choices.includes(choice)) return DIRECTION_NAMES.indexOf(choice);
    throw new PacmanGymError(
      `The ghost mind ${show(name)} returned ${show(choice)}. It must return one of its choices: ${choices.join(', ')}.`,
    );
  });
}

/** The minds by role, repeating. A list gives one for each of `roles`, in order. */
export function resolveMinds(
  option: unknown,
  ruleSet: RuleSet,
  roles: readonly number[],
): readonly GhostMind[] {
  if (option === undefined) return ruleSet.minds;
  const names = validate(z.array(z.string()), Array.isArray(option) ? option : [option], 'option', [
    'ghostMinds',
  ]);
  if (Array.isArray(option) && names.length !== roles.length) {
    throw new PacmanGymError(
      `ghostMinds lists ${names.length} minds, but the game has ${roles.length} ghosts. Give one for each, or a single name.`,
    );
  }
  const listed = names.map((name) => GHOST_MINDS.get(name));
  if (listed.length === 0) return ruleSet.minds;
  return Array.from(
    { length: Math.max(0, ...roles) + 1 },
    (_, role) => listed[roles.indexOf(role)] ?? listed[0],
  );
}

import type { Board } from '../../env/engine/board.js';
import type { Game } from '../../env/engine/game.js';
import { distancesTo, type Tile } from '../../env/engine/grid.js';
import { hasDot } from '../../env/engine/phases.js';

/** The steps between two tiles. */
export type Ruler = (from: Tile, to: Tile) => number;

/** A table for every pair of this many tiles takes at most 64 MB. */
const MOST_TILES_IN_TABLE = 4096;

const rulers = new WeakMap<Board, Ruler>();

/** Measures along the corridors, through doors too. On a huge board it ignores the walls. */
export function rulerOf(board: Board): Ruler {
  const ruler =
    rulers.get(board) ?? (board.exits.length > MOST_TILES_IN_TABLE ? manhattan(board) : byPath(board));
  rulers.set(board, ruler);
  return ruler;
}

function manhattan({ x, y }: Board): Ruler {
  return (from, to) => Math.abs(x[from] - x[to]) + Math.abs(y[from] - y[to]);
}

function byPath({ eyeExits, next }: Board): Ruler {
  const rows = new Array<Int32Array | undefined>(eyeExits.length).fill(undefined);
  return (from, to) => (rows[from] ??= distancesTo([from], eyeExits, next))[to];
}

/** Those of `tiles` whose dot or power pellet is still there. */
export function uneaten(game: Game, tiles: readonly Tile[]): Tile[] {
  return tiles.filter((tile) => hasDot(game, game.board.dotAt[tile]));
}

/** Pac-Man's steps from each tile to the nearest of `goals`. */
export function stepsTo({ board }: Game, goals: readonly Tile[]): Int32Array {
  return distancesTo(goals, board.exits, board.next);
}

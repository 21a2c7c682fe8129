import type { Board } from '../../env/engine/board.js';
import type { Game } from '../../env/engine/game.js';
import { distancesTo, type Tile } from '../../env/engine/grid.js';
import { hasDot } from '../../env/engine/phases.js';

/** The steps between two tiles. */
export type Metric = (from: Tile, to: Tile) => number;

/** A table for every pair of this many tiles takes at most 64 MB. */
const MAX_TILES_IN_TABLE = 4096;

const metrics = new WeakMap<Board, Metric>();

/** Measures along the corridors, through doors too. On a huge board it ignores the walls. */
export function metricOf(board: Board): Metric {
  const metric =
    metrics.get(board) ?? (board.exits.length > MAX_TILES_IN_TABLE ? manhattan : shortestPath)(board);
  metrics.set(board, metric);
  return metric;
}

function manhattan({ x, y }: Board): Metric {
  return (from, to) => Math.abs(x[from] - x[to]) + Math.abs(y[from] - y[to]);
}

function shortestPath({ eyeExits, next }: Board): Metric {
  const rows = new Array<Int32Array | undefined>(eyeExits.length).fill(undefined);
  return (from, to) => (rows[from] ??= distancesTo([from], eyeExits, next))[to];
}

/** Those of `tiles` whose dot or power pellet is still there. */
export function uneaten(game: Game, tiles: Int32Array): Tile[] {
  const left: Tile[] = [];
  for (const tile of tiles) if (hasDot(game, game.board.dotAt[tile])) left.push(tile);
  return left;
}

/** Pac-Man's steps from each tile to the nearest of `goals`. */
export function stepsTo({ board }: Game, goals: readonly Tile[]): Int32Array {
  return distancesTo(goals, board.exits, board.next);
}

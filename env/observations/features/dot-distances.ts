// The path distance from every tile to the nearest dot, mended as dots are eaten, so that no step needs a search.
import type { Board } from '../../engine/board.js';
import { firstOf } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import type { Tile } from '../../engine/grid.js';
import { Cell } from '../../engine/maze.js';
import { hasDot } from '../../engine/phases.js';
import type { Scratch } from './scratch.js';

export const enum NoDot {
  Distance = 0xffff,
}

/** Writes each tile's distance to what must still be eaten to clear the board. */
export function measureDots(game: Game, distances: Uint16Array, { queue }: Scratch): void {
  const { dotTiles, maze, exits, next } = game.board;
  const { pelletsOptional } = game.ruleSet;
  distances.fill(NoDot.Distance);
  let end = 0;
  for (let dot = 0; dot < dotTiles.length; dot++) {
    const isNeeded = !(pelletsOptional && maze.cells[dotTiles[dot]] === Cell.PowerPellet);
    if (isNeeded && hasDot(game, dot)) distances[(queue[end++] = dotTiles[dot])] = 0;
  }
  for (let head = 0; head < end; head++) {
    const tile = queue[head];
    const farther = distances[tile] + 1;
    for (let open = exits[tile]; open !== 0; open &= open - 1) {
      const neighbour = (queue[end] = next[tile * 4 + firstOf(open)]);
      const known = distances[neighbour];
      distances[neighbour] = Math.min(known, farther);
      end += Number(known > farther);
    }
  }
}

/** The distance from the tile beyond an exit, and `NoDot.Distance` if the exit is closed. */
const beyond = (distances: Uint16Array, next: Int32Array, edge: number, isOpen: number): number =>
  (distances[next[edge]] | (isOpen - 1)) & NoDot.Distance;

export function nearestAround({ exits, next }: Board, distances: Uint16Array, tile: Tile): number {
  const open = exits[tile];
  const at = tile * 4;
  return Math.min(
    Math.min(beyond(distances, next, at, open & 1), beyond(distances, next, at + 1, (open >> 1) & 1)),
    Math.min(beyond(distances, next, at + 2, (open >> 2) & 1), beyond(distances, next, at + 3, open >> 3)),
  );
}

/** Forgets the distances that led to an eaten dot, then lets those around them flow back in. */
export function mendDots(
  board: Board,
  distances: Uint16Array,
  eaten: Tile,
  { queue, isQueued }: Scratch,
): void {
  if (distances[eaten] !== 0) return;
  const { exits, next } = board;
  // Each neighbour is written to the queue, and counted only if it belongs there. That needs no jump.
  let end = 0;
  isQueued[(queue[end++] = eaten)] = 1;
  for (let head = 0; head < end; head++) {
    const tile = queue[head];
    const farther = distances[tile] + 1;
    distances[tile] = NoDot.Distance;
    for (let open = exits[tile]; open !== 0; open &= open - 1) {
      const neighbour = (queue[end] = next[tile * 4 + firstOf(open)]);
      const joins = (distances[neighbour] === farther ? 1 : 0) & ~isQueued[neighbour];
      isQueued[neighbour] |= joins;
      end += joins;
    }
  }

  // The queue is now a ring, worked from its far end, since that is where the other dots lie.
  const ring = queue.length - 1;
  for (let last = end - 1, free = ring; last !== free; last = (last - 1) & ring) {
    const tile = queue[last];
    const distance = Math.min(distances[tile], nearestAround(board, distances, tile) + 1);
    distances[tile] = distance;
    isQueued[tile] = 0;
    for (let open = exits[tile]; open !== 0; open &= open - 1) {
      const neighbour = (queue[free] = next[tile * 4 + firstOf(open)]);
      const joins = (distances[neighbour] > distance + 1 ? 1 : 0) & ~isQueued[neighbour];
      isQueued[neighbour] |= joins;
      free = (free - joins) & ring;
    }
  }
}

// The path distance from every tile to the nearest dot, mended as dots go in place of searched for each step.
import type { Board } from '../engine/board.js';
import { firstOf } from '../engine/direction.js';
import type { Game } from '../engine/game.js';
import { type Tile, distancesTo } from '../engine/grid.js';
import { Cell } from '../engine/maze.js';
import { hasDot } from '../engine/phases.js';
import type { Scratch } from './scratch.js';

export const enum NoDot {
  Distance = 0xffff,
}

/** Distances to what must still be eaten to clear the board. */
export function measureDots(game: Game): Uint16Array {
  const { dotTiles, exits, next, maze } = game.board;
  const { pelletsOptional } = game.ruleSet;
  const goals = dotTiles.filter(
    (tile, dot) => hasDot(game, dot) && !(pelletsOptional && maze.cells[tile] === Cell.PowerPellet),
  );
  const exact = distancesTo(goals, exits, next);
  const distances = new Uint16Array(exact.length);
  for (let tile = 0; tile < exact.length; tile++) distances[tile] = Math.min(exact[tile], NoDot.Distance);
  return distances;
}

/** Forgets the distances that led to an eaten dot, then lets those around them flow back in. */
export function mendAround(distances: Uint16Array, eaten: Tile, board: Board, scratch: Scratch): void {
  if (distances[eaten] !== 0) return;
  const { exits, next } = board;
  const { queue, isQueued } = scratch;
  const ring = queue.length - 1;

  let end = 0;
  isQueued[(queue[end++] = eaten)] = 1;
  for (let head = 0; head < end; head++) {
    const tile = queue[head];
    const farther = distances[tile] + 1;
    distances[tile] = NoDot.Distance;
    for (let open = exits[tile]; open !== 0; open &= open - 1) {
      const neighbour = next[tile * 4 + firstOf(open)];
      if (distances[neighbour] === farther && !isQueued[neighbour]) isQueued[(queue[end++] = neighbour)] = 1;
    }
  }

  // The queue is now a ring, worked from its far end, since that is where the other dots lie.
  let last = end - 1;
  let free = ring;
  for (let waiting = end; waiting > 0; waiting--) {
    const tile = queue[last];
    last = (last - 1) & ring;
    isQueued[tile] = 0;
    let nearest = distances[tile];
    for (let open = exits[tile]; open !== 0; open &= open - 1) {
      nearest = Math.min(nearest, distances[next[tile * 4 + firstOf(open)]] + 1);
    }
    distances[tile] = nearest;
    for (let open = exits[tile]; open !== 0; open &= open - 1) {
      const neighbour = next[tile * 4 + firstOf(open)];
      if (distances[neighbour] <= nearest + 1 || isQueued[neighbour]) continue;
      isQueued[(queue[free] = neighbour)] = 1;
      free = (free - 1) & ring;
      waiting++;
    }
  }
}

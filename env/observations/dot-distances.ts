// The path distance from every tile to the nearest dot, mended as dots go in place of searched for each step.
import type { Board } from '../engine/board.js';
import { allows } from '../engine/direction.js';
import type { Game } from '../engine/game.js';
import { type Tile, distancesTo } from '../engine/grid.js';
import { Cell } from '../engine/maze.js';
import { hasDot, isBoardFull } from '../engine/phases.js';
import type { Scratch } from './scratch.js';

export const enum NoDot {
  Distance = 0xffff,
}

/** An open tile's number, from 1. Spot 0 stands for every wall, and is never near a dot. */
export type Spot = number;

/** Numbers the open tiles, so that a game's distances take a third of the cache that one for each tile would. */
export class DotMap {
  readonly spotOf: Int32Array;
  /** At `spot * 4 + direction`. */
  readonly neighbours: Int32Array;
  /** The distances on a full board. */
  private full?: Uint16Array;

  constructor({ maze, exits, next }: Board) {
    const spotOf = (this.spotOf = new Int32Array(exits.length));
    let spots = 1;
    for (let tile = 0; tile < exits.length; tile++)
      if (maze.cells[tile] !== Cell.Wall) spotOf[tile] = spots++;
    this.neighbours = new Int32Array(spots * 4);
    for (let tile = 0; tile < exits.length; tile++) {
      for (let way = 0; way < 4 && exits[tile] !== 0; way++) {
        if (allows(exits[tile], way)) this.neighbours[spotOf[tile] * 4 + way] = spotOf[next[tile * 4 + way]];
      }
    }
  }

  /** Each spot's distance to what must still be eaten to clear the board. The result is read-only. */
  measure(game: Game): Uint16Array {
    const isFull = isBoardFull(game);
    if (isFull && this.full) return this.full;
    const { dotTiles, exits, next, maze } = game.board;
    const { pelletsOptional } = game.ruleSet;
    const goals = dotTiles.filter(
      (tile, dot) => hasDot(game, dot) && !(pelletsOptional && maze.cells[tile] === Cell.PowerPellet),
    );
    const exact = distancesTo(goals, exits, next);
    const distances = new Uint16Array(this.neighbours.length / 4);
    for (let tile = 0; tile < exact.length; tile++)
      distances[this.spotOf[tile]] = Math.min(exact[tile], NoDot.Distance);
    distances[0] = NoDot.Distance;
    if (isFull) this.full = distances;
    return distances;
  }

  nearestAround(distances: Uint16Array, spot: Spot): number {
    const { neighbours } = this;
    const at = spot * 4;
    return Math.min(
      Math.min(distances[neighbours[at]], distances[neighbours[at + 1]]),
      Math.min(distances[neighbours[at + 2]], distances[neighbours[at + 3]]),
    );
  }

  /** Forgets the distances that led to an eaten dot, then lets those around them flow back in. */
  mend(distances: Uint16Array, eaten: Tile, { queue, isQueued }: Scratch): void {
    if (distances[this.spotOf[eaten]] !== 0) return;
    const { neighbours } = this;
    // Each neighbour is written to the queue, and counted only if it belongs there. That needs no jump.
    let end = 0;
    isQueued[0] = isQueued[(queue[end++] = this.spotOf[eaten])] = 1;
    for (let head = 0; head < end; head++) {
      const spot = queue[head];
      const farther = distances[spot] + 1;
      distances[spot] = NoDot.Distance;
      for (let edge = spot * 4; edge < spot * 4 + 4; edge++) {
        const neighbour = (queue[end] = neighbours[edge]);
        const joins = (distances[neighbour] === farther ? 1 : 0) & ~isQueued[neighbour];
        isQueued[neighbour] |= joins;
        end += joins;
      }
    }

    // The queue is now a ring, worked from its far end, since that is where the other dots lie.
    const ring = queue.length - 1;
    for (let last = end - 1, free = ring; last !== free; last = (last - 1) & ring) {
      const spot = queue[last];
      const distance = Math.min(distances[spot], this.nearestAround(distances, spot) + 1);
      distances[spot] = distance;
      isQueued[spot] = 0;
      for (let edge = spot * 4; edge < spot * 4 + 4; edge++) {
        const neighbour = (queue[free] = neighbours[edge]);
        const joins = (distances[neighbour] > distance + 1 ? 1 : 0) & ~isQueued[neighbour];
        isQueued[neighbour] |= joins;
        free = (free - joins) & ring;
      }
    }
  }
}

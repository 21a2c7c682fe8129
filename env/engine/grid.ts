import { Direction, DX, DY, allows, firstOf } from './direction.js';

/** `y * width + x`. */
export type Tile = number;

/** The geometry of a board of one size, which all mazes of that size share. */
export interface Grid {
  readonly width: number;
  readonly height: number;
  readonly x: Int32Array;
  readonly y: Int32Array;
  /** The neighbour at `tile * 4 + direction`, wrapping at the border. Exits say whether one may go there. */
  readonly next: Int32Array;
}

let latest: Grid | undefined;

/** Remembers the latest size, since generated mazes ask for the same one every episode. */
export function gridOf(width: number, height: number): Grid {
  if (latest?.width === width && latest.height === height) return latest;
  const x = new Int32Array(width * height).map((_, tile) => tile % width);
  const y = x.map((_, tile) => Math.floor(tile / width));
  const next = new Int32Array(x.length * 4).map((_, edge) => {
    const column = (x[edge >> 2] + DX[edge & 3] + width) % width;
    const row = (y[edge >> 2] + DY[edge & 3] + height) % height;
    return row * width + column;
  });
  return (latest = { width, height, x, y, next });
}

export const UNREACHABLE = 0x3fffffff;

/**
 * Searches from the first `count` tiles of `queue`, through exits that go both ways, and lowers `distances`.
 * Returns how many tiles it reached, which are then in the queue. The queue needs one entry more than there are tiles.
 * @outOfLine
 */
export function breadthFirstSearch(
  distances: Int32Array,
  queue: Int32Array,
  count: number,
  exits: Uint8Array,
  next: Int32Array,
): number {
  let end = count;
  for (let head = 0; head < end; head++) {
    const tile = queue[head];
    const farther = (distances[tile] + 1) | 0;
    // Each neighbour is written to the queue, and counted only if it is new. That avoids a branch.
    for (let open = exits[tile]; open !== 0; open &= open - 1) {
      const neighbour = (queue[end] = next[tile * 4 + firstOf(open)]);
      const known = distances[neighbour];
      distances[neighbour] = Math.min(known, farther);
      end += Number(known > farther);
    }
  }
  return end;
}

let sharedQueue = new Int32Array(0);

/** Steps from each tile to the nearest of `goals`. */
export function distancesTo(goals: ArrayLike<Tile>, exits: Uint8Array, next: Int32Array): Int32Array {
  const distances = new Int32Array(exits.length).fill(UNREACHABLE);
  if (sharedQueue.length <= exits.length) sharedQueue = new Int32Array(exits.length + 1);
  for (let goal = 0; goal < goals.length; goal++) distances[(sharedQueue[goal] = goals[goal])] = 0;
  breadthFirstSearch(distances, sharedQueue, goals.length, exits, next);
  return distances;
}

/** Room for one search at a time, on boards of up to this many tiles. */
export interface SearchSpace {
  /** Every entry is `UNREACHABLE` between searches. */
  readonly distances: Int32Array;
  readonly queue: Int32Array;
}

export const createSearchSpace = (tiles: number, words: (length: number) => Int32Array): SearchSpace => ({
  distances: words(tiles).fill(UNREACHABLE),
  queue: words(tiles + 1),
});

/** A distance in one byte. Up to `Exact` it is itself. Beyond, it only tells which of two neighbours is closer. */
export const enum Packed {
  Exact = 63,
  Unreachable = 255,
}

export const isCloser = (packed: number, neighbours: number): boolean =>
  packed !== Packed.Unreachable &&
  (neighbours === Packed.Unreachable || ((neighbours - packed) & Packed.Exact) === 1);

/** Writes the packed distance to `goal` of each tile from which there is a path, in the row that starts at `out[at]`. */
export function packDistances(
  out: Uint8Array,
  at: number,
  goal: Tile,
  exits: Uint8Array,
  next: Int32Array,
  { distances, queue }: SearchSpace,
): void {
  distances[(queue[0] = goal)] = 0;
  for (let index = breadthFirstSearch(distances, queue, 1, exits, next) - 1; index >= 0; index--) {
    const tile = queue[index];
    const distance = distances[tile];
    out[at + tile] = Math.min(distance, (distance & Packed.Exact) + Packed.Exact + 1);
    distances[tile] = UNREACHABLE;
  }
}

/** The arcade's order of preference between equally good exits. */
export const TIE_ORDER = [Direction.Up, Direction.Left, Direction.Down, Direction.Right];

/** The first step of a shortest path to where `distances` is 0: `None` at a goal, or where there is no path. */
export function firstStepToGoal(
  tile: Tile,
  distances: Int32Array,
  exits: Uint8Array,
  next: Int32Array,
): Direction {
  for (let rank = 0; rank < 4; rank++) {
    const direction = TIE_ORDER[rank];
    if (allows(exits[tile], direction) && distances[next[tile * 4 + direction]] < distances[tile])
      return direction;
  }
  return Direction.None;
}

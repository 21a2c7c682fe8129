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

let sharedQueue = new Int32Array(0);

/** Scratch room for one search at a time, with a place for each of `size` tiles. */
function searchQueue(size: number): Int32Array {
  if (sharedQueue.length < size) sharedQueue = new Int32Array(size);
  return sharedQueue;
}

/** Steps from each tile to the nearest of `goals`, through exits that go both ways. */
export function distancesTo(goals: ArrayLike<Tile>, exits: Uint8Array, next: Int32Array): Int32Array {
  const distances = new Int32Array(exits.length).fill(UNREACHABLE);
  const queue = searchQueue(exits.length);
  let end = 0;
  for (; end < goals.length; end++) distances[(queue[end] = goals[end])] = 0;
  for (let head = 0; head < end; head++) {
    const tile = queue[head];
    for (let open = exits[tile]; open !== 0; open &= open - 1) {
      const neighbour = next[tile * 4 + firstOf(open)];
      if (distances[neighbour] !== UNREACHABLE) continue;
      distances[neighbour] = distances[tile] + 1;
      queue[end++] = neighbour;
    }
  }
  return distances;
}

/** The arcade's order of preference between equally good exits. */
const TIE_ORDER = [Direction.Up, Direction.Left, Direction.Down, Direction.Right];

/** The first step of a shortest path down `distances`: `None` at a goal, or where there is no path. */
export function downhill(tile: Tile, distances: Int32Array, exits: Uint8Array, next: Int32Array): Direction {
  for (let rank = 0; rank < 4; rank++) {
    const direction = TIE_ORDER[rank];
    if (allows(exits[tile], direction) && distances[next[tile * 4 + direction]] < distances[tile])
      return direction;
  }
  return Direction.None;
}

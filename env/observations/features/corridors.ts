// A board as junctions joined by corridors, so that a search takes a whole corridor in one step.
import type { Board } from '../../engine/board.js';
import { type Exits, countOf, firstOf, onward, opposite, without } from '../../engine/direction.js';
import type { Tile } from '../../engine/grid.js';
import { Far } from '../scales.js';
import type { Scratch } from './scratch.js';

/** A corridor in one direction: `junction * 4 + direction`, for the junction that it leaves. */
export type Lane = number;

/** A place in a lane, in one word. Each generated maze has a table of these, so its size sets their speed. */
export type Leg = number;

const enum LegSteps {
  Bits = 9,
  /** A longer corridor is cut by a junction. */
  Most = (1 << Bits) - 1,
}

const legOf = (lane: Lane, steps: number): Leg => (lane << LegSteps.Bits) | steps;
export const laneOf = (leg: Leg): Lane => leg >> LegSteps.Bits;
/** The steps to the end of the lane. */
export const stepsLeft = (leg: Leg): number => leg & LegSteps.Most;

/** All that a search needs of a lane, in one word. It is 0 for a direction that is closed. */
type Run = number;

const runOf = (end: number, steps: number, ways: Exits): Run =>
  (end << 10) | (Math.min(steps, Far.Steps) << 4) | ways;
/** The junction at the lane's end. */
export const endOf = (run: Run): number => run >> 10;
/** The lane's length, up to `Far.Steps`. */
export const stepsOf = (run: Run): number => (run >> 4) & 63;
/** The ways on from its end, without turning back if there is a choice. */
export const waysOn = (run: Run): number => run & 15;

export interface Corridors {
  /** For leaving a tile, at `tile * 4 + direction`. */
  readonly legs: Int32Array;
  /** For each lane, the whole of the same corridor the other way. */
  readonly returns: Int32Array;
  readonly runs: Int32Array;
  /** Each junction's tile. Dead ends and power pellets count as junctions, and the pellets come first. */
  readonly tiles: Int32Array;
}

/** What `junctionAt` holds for a tile that is none. */
const enum Plain {
  Untraced = -1,
  Traced = -2,
}

/** The number of exits in each set of them. */
const COUNTS = new Uint8Array(16).map((_, exits) => countOf(exits));

/** Fills the tables, and returns the number of junctions. */
export function traceCorridors(board: Board, corridors: Corridors, scratch: Scratch): number {
  const { exits, pelletTiles } = board;
  const { returns, tiles } = corridors;
  const { junctionAt } = scratch;
  junctionAt.fill(Plain.Untraced, 0, exits.length);
  let count = 0;
  for (const tile of pelletTiles) count = addJunction(corridors, junctionAt, tile, count);
  let untraced = 0;
  for (let tile = 0; tile < exits.length; tile++) {
    const ways = COUNTS[exits[tile]];
    untraced += ways;
    if ((ways & ~2) !== 0) count = addJunction(corridors, junctionAt, tile, count);
  }

  for (let junction = 0, ringTile = 0; junction < count || untraced > 0; junction++) {
    if (junction === count) {
      // What is left is rings with no fork. The first tile of each becomes a junction.
      while (exits[ringTile] === 0 || junctionAt[ringTile] !== Plain.Untraced) ringTile++;
      count = addJunction(corridors, junctionAt, ringTile, count);
    }
    for (let open = exits[tiles[junction]]; open !== 0; open &= open - 1) {
      const lane = junction * 4 + firstOf(open);
      if (returns[lane] !== 0) continue;
      count = trace(board, corridors, scratch, lane, count);
      untraced -= 2 * stepsLeft(returns[lane]);
    }
  }
  return count;
}

/** Returns the new count of junctions. */
function addJunction(
  { returns, runs, tiles }: Corridors,
  junctionAt: Int32Array,
  tile: Tile,
  count: number,
): number {
  if (junctionAt[tile] >= 0) return count;
  tiles[(junctionAt[tile] = count)] = tile;
  for (let lane = 4 * count; lane < 4 * count + 4; lane++) returns[lane] = runs[lane] = 0;
  return count + 1;
}

/** Walks a corridor, and writes both of its lanes. Returns the new count of junctions. */
function trace(
  board: Board,
  corridors: Corridors,
  { junctionAt, queue: walked }: Scratch,
  lane: Lane,
  count: number,
): number {
  const { exits, next } = board;
  const { legs, returns, runs, tiles } = corridors;
  const start = tiles[lane >> 2];
  let tile = start;
  let heading = lane & 3;
  let steps = 0;
  for (;;) {
    tile = next[(walked[steps++] = tile * 4 + heading)];
    if (junctionAt[tile] >= 0 || steps === LegSteps.Most) break;
    junctionAt[tile] = Plain.Traced;
    heading = firstOf(without(exits[tile], opposite(heading)));
  }
  const newCount = addJunction(corridors, junctionAt, tile, count);
  const back = junctionAt[tile] * 4 + opposite(heading);
  for (let step = 0; step < steps; step++) {
    const edge = walked[step];
    legs[edge] = legOf(lane, steps - step);
    legs[next[edge] * 4 + opposite(edge & 3)] = legOf(back, step + 1);
  }
  returns[lane] = legOf(back, steps);
  returns[back] = legOf(lane, steps);
  runs[lane] = runOf(back >> 2, steps, onward(exits[tile], heading));
  runs[back] = runOf(lane >> 2, steps, onward(exits[start], opposite(lane & 3)));
  return newCount;
}

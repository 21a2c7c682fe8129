// A board as junctions joined by corridors, so that a search takes a whole corridor in one step.
import type { Allocate } from '../../core/buffers.js';
import type { Board } from '../../engine/board.js';
import { Direction, allows, countOf, lastOf, onward, opposite, without } from '../../engine/direction.js';
import type { Tile } from '../../engine/grid.js';
import { Far } from '../scales.js';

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

/** The junction at the lane's end. */
export const endOf = (run: Run): number => run >> 10;
/** The lane's length, up to `Far.Steps`. */
export const stepsOf = (run: Run): number => (run >> 4) & 63;
/** The ways on from its end, without turning back if there is a choice. */
export const waysOn = (run: Run): number => run & 15;

// Room for building one board's tables at a time.
const walked = new Int32Array(LegSteps.Most);
const NO_JUNCTION = -1;
let junctionAt = new Int32Array(0);

export class Corridors {
  /** For leaving a tile, at `tile * 4 + direction`. */
  readonly legs: Int32Array;
  /** For each lane, the whole of the same corridor the other way. */
  readonly returns: Int32Array;
  readonly runs: Int32Array;
  /** Dead ends and power pellets count as junctions, and the pellets come first. */
  readonly junctions: number;
  /** Each junction's tile. */
  readonly tiles: Int32Array;
  /** The steps of the longest lane, up to `Far.Steps`. */
  readonly longestLane: number = 0;

  constructor(board: Board, allocate: Allocate) {
    const { exits, pelletTiles } = board;
    if (junctionAt.length < exits.length) junctionAt = new Int32Array(exits.length);
    junctionAt.fill(NO_JUNCTION, 0, exits.length);
    const tiles: Tile[] = [];
    for (const tile of pelletTiles) addJunction(tiles, tile);
    let untraced = 0;
    for (let tile = 0; tile < exits.length; tile++) {
      const ways = countOf(exits[tile]);
      untraced += ways;
      if (ways > 2 || ways === 1) addJunction(tiles, tile);
    }

    const legs = (this.legs = allocate(Int32Array, exits.length * 4));
    const returns: Leg[] = [];
    for (let junction = 0, ringTile = 0; junction < tiles.length || untraced > 0; junction++) {
      if (junction === tiles.length) {
        // What is left is rings with no fork. The first tile of each becomes a junction.
        while (exits[ringTile] === 0 || legs[ringTile * 4 + lastOf(exits[ringTile])] !== 0) ringTile++;
        addJunction(tiles, ringTile);
      }
      for (let way = Direction.Up; way < Direction.None; way++) {
        const back = allows(exits[tiles[junction]], way) ? trace(board, legs, tiles, junction, way) : 0;
        returns.push(back);
        untraced -= stepsLeft(back);
      }
    }

    this.junctions = tiles.length;
    this.tiles = allocate(Int32Array, tiles.length);
    this.tiles.set(tiles);
    this.returns = allocate(Int32Array, returns.length);
    this.runs = allocate(Int32Array, returns.length);
    for (let lane = 0; lane < returns.length; lane++) {
      if (returns[lane] === 0) continue;
      this.returns[lane] = returns[lane];
      const back = laneOf(returns[lane]);
      const ways = onward(exits[tiles[back >> 2]], opposite(back & 3));
      this.runs[lane] = ((back >> 2) << 10) | (Math.min(stepsLeft(returns[lane]), Far.Steps) << 4) | ways;
      this.longestLane = Math.max(this.longestLane, stepsOf(this.runs[lane]));
    }
  }
}

function addJunction(tiles: Tile[], tile: Tile): void {
  if (junctionAt[tile] === NO_JUNCTION) junctionAt[tile] = tiles.push(tile) - 1;
}

/** Walks a lane, writes its legs, and returns the way back. */
function trace(
  { exits, next }: Board,
  legs: Int32Array,
  tiles: Tile[],
  junction: number,
  way: Direction,
): Leg {
  let tile = tiles[junction];
  let heading = way;
  let steps = 0;
  for (;;) {
    tile = next[(walked[steps++] = tile * 4 + heading)];
    if (steps === LegSteps.Most) addJunction(tiles, tile);
    if (junctionAt[tile] !== NO_JUNCTION) break;
    heading = lastOf(without(exits[tile], opposite(heading)));
  }
  for (let step = 0; step < steps; step++) legs[walked[step]] = legOf(junction * 4 + way, steps - step);
  return legOf(junctionAt[tile] * 4 + opposite(heading), steps);
}

// All that `features` works out about a board. Games on one board share it.
import type { Allocate } from '../../core/buffers.js';
import type { Board } from '../../engine/board.js';
import { firstOf } from '../../engine/direction.js';
import type { Tile } from '../../engine/grid.js';
import { Far } from '../scales.js';
import { type Corridors, type Leg, laneOf, stepsLeft, stepsOf, traceCorridors } from './corridors.js';
import type { Scratch } from './scratch.js';
import { fillTravelTimes, rowBytesFor } from './travel-times.js';

export const enum Known {
  /** Of the board that the atlas describes. */
  Serial,
  Junctions,
  /** Of a row of `times`. It is 0 where there are no rows, and a `LaneSearch` stands in for them. */
  RowBytes,
  /** The steps of the longest lane, up to `Far.Steps`. */
  LongestLane,
  HasFullDots,
  /** The first power pellets' numbers among the dots, which saves reading them from two more pages of memory. */
  PelletDots,
  Size = PelletDots + 8,
}

/** It has room for any board of up to `tileCount` tiles, so that the next can take it over. */
export class Atlas implements Corridors {
  readonly known: Int32Array;
  readonly legs: Int32Array;
  readonly returns: Int32Array;
  readonly runs: Int32Array;
  readonly tiles: Int32Array;
  /** The travel times, if they fit. */
  readonly times: Uint8Array;
  /** The distances to dots on a full board. */
  readonly fullDots: Uint16Array;

  constructor(tileCount: number, tableBytes: number, allocate: Allocate) {
    // Only the start of `returns` and of `runs` is used, so each shares a page of memory with what is before it.
    this.legs = allocate(Int32Array, 4 * tileCount);
    this.returns = allocate(Int32Array, 4 * tileCount);
    this.tiles = allocate(Int32Array, tileCount);
    this.fullDots = allocate(Uint16Array, tileCount);
    this.times = allocate(Uint8Array, tableBytes);
    this.known = allocate(Int32Array, Known.Size);
    this.runs = allocate(Int32Array, 4 * tileCount);
  }

  /** @outOfLine */
  describe(board: Board, scratch: Scratch): void {
    const { known, runs, times } = this;
    const junctions = traceCorridors(board, this, scratch);
    const hasGoals = board.ghosts.length + board.pelletTiles.length > 0;
    const hasTable = hasGoals && 4 * junctions * rowBytesFor(junctions) <= times.length;
    if (hasTable) fillTravelTimes(times, this, junctions, scratch.queue);
    let longest = 0;
    for (let lane = 0; lane < 4 * junctions; lane++) longest = Math.max(longest, stepsOf(runs[lane]));
    known[Known.Serial] = board.serial;
    known[Known.Junctions] = junctions;
    known[Known.RowBytes] = hasTable ? rowBytesFor(junctions) : 0;
    known[Known.LongestLane] = longest;
    known[Known.HasFullDots] = 0;
    for (
      let pellet = 0;
      pellet < board.pelletTiles.length && Known.PelletDots + pellet < Known.Size;
      pellet++
    )
      known[Known.PelletDots + pellet] = board.dotAt[board.pelletTiles[pellet]];
  }

  /** A power pellet's number among the dots. */
  dotOf(board: Board, pellet: number): number {
    return pellet < Known.Size - Known.PelletDots
      ? this.known[pellet + Known.PelletDots]
      : board.dotAt[board.pelletTiles[pellet]];
  }

  /** The steps from the start of a leg's lane to the leg. */
  stepsInto(leg: Leg): number {
    return stepsLeft(this.returns[laneOf(leg)]) - stepsLeft(leg);
  }

  /** The path distance to `goal` by way of `leg`. With no table, it sees only a goal in the leg's own lane. */
  stepsTo({ exits }: Board, goal: Tile, leg: Leg): number {
    const rowBytes = this.known[Known.RowBytes];
    let nearest: number = Far.Steps;
    for (let open = exits[goal]; open !== 0; open &= open - 1) {
      const goalLeg = this.legs[goal * 4 + firstOf(open)];
      const lane = laneOf(goalLeg);
      if (lane === laneOf(leg) && goalLeg < leg) return leg - goalLeg;
      const between = rowBytes > 0 ? this.times[laneOf(leg) * rowBytes + (lane >> 2)] : Far.Steps;
      nearest = Math.min(nearest, stepsLeft(leg) + between + this.stepsInto(goalLeg));
    }
    return nearest;
  }
}

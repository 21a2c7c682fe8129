// All that `features` works out about a board. Games on one board share it.
import type { Allocate } from '../../core/buffers.js';
import type { Board } from '../../engine/board.js';
import { firstOf } from '../../engine/direction.js';
import type { Tile } from '../../engine/grid.js';
import { Corridors, type Leg, laneOf, stepsLeft } from './corridors.js';
import { Far } from '../scales.js';
import { TravelTimes } from './travel-times.js';

export class Atlas {
  readonly corridors: Corridors;
  readonly travel: TravelTimes;
  /** The distances to dots on a full board, kept if other games will start on it. */
  readonly fullDots: Uint16Array;
  readonly hasFullDots: Uint8Array;

  constructor(
    readonly board: Board,
    maxTableJunctions: number,
    allocate: Allocate,
  ) {
    this.fullDots = allocate(Uint16Array, board.exits.length);
    this.hasFullDots = allocate(Uint8Array, 1);
    this.corridors = new Corridors(board, allocate);
    this.travel = new TravelTimes(this.corridors, maxTableJunctions, allocate);
  }

  /** The steps from the start of a leg's lane to the leg. */
  stepsInto(leg: Leg): number {
    return stepsLeft(this.corridors.returns[laneOf(leg)]) - stepsLeft(leg);
  }

  /** The path distance to `goal` by way of `leg`. With no table, it sees only a goal in the leg's own lane. */
  stepsTo(goal: Tile, leg: Leg): number {
    const { times, rowBytes, hasTable } = this.travel;
    let nearest: number = Far.Steps;
    for (let open = this.board.exits[goal]; open !== 0; open &= open - 1) {
      const goalLeg = this.corridors.legs[goal * 4 + firstOf(open)];
      const lane = laneOf(goalLeg);
      if (lane === laneOf(leg) && goalLeg < leg) return leg - goalLeg;
      const between = hasTable ? times[laneOf(leg) * rowBytes + (lane >> 2)] : Far.Steps;
      nearest = Math.min(nearest, stepsLeft(leg) + between + this.stepsInto(goalLeg));
    }
    return nearest;
  }
}

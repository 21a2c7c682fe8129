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
  /** The number of each power pellet among the dots. */
  readonly pelletDots: readonly number[];
  /** The distances to dots on a full board, kept if other games will start on it. */
  fullDots?: Uint16Array;

  constructor(
    readonly board: Board,
    allocate: Allocate,
  ) {
    this.corridors = new Corridors(board, allocate);
    this.travel = new TravelTimes(this.corridors, board.ghosts.length, allocate);
    this.pelletDots = board.pelletTiles.map((tile) => board.dotAt[tile]);
  }

  /** The path distance to `goal` by way of `leg`, whose row of times is `row`. */
  stepsTo(goal: Tile, leg: Leg, row: number): number {
    const { corridors } = this;
    let nearest: number = Far.Steps;
    for (let open = this.board.exits[goal]; open !== 0; open &= open - 1) {
      const goalLeg = corridors.legs[goal * 4 + firstOf(open)];
      const lane = laneOf(goalLeg);
      if (lane === laneOf(leg) && goalLeg < leg) return leg - goalLeg;
      const intoLane = stepsLeft(corridors.returns[lane]) - stepsLeft(goalLeg);
      nearest = Math.min(nearest, stepsLeft(leg) + this.travel.times[row + (lane >> 2)] + intoLane);
    }
    return nearest;
  }
}

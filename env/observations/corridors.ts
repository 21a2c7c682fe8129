// A board as junctions joined by corridors, so that a search takes a whole corridor in one step.
import type { Board } from '../engine/board.js';
import { allows, countOf, firstOf, lastOf, onward, opposite, without } from '../engine/direction.js';
import type { Tile } from '../engine/grid.js';
import { Cell } from '../engine/maze.js';
import { Far } from './scales.js';
import type { Scratch } from './scratch.js';

/** A corridor in one direction: `junction * 4 + direction`, for the junction that it leaves. */
export type Lane = number;

/** All that a search needs of a lane, in one word. */
type Run = number;

/** The junction at the lane's end. */
export const endOf = (run: Run): number => run >> 10;
/** The lane's length, up to `Far.Steps`. */
export const stepsOf = (run: Run): number => (run >> 4) & 63;
/** The ways on from its end, without turning back if there is a choice. */
export const waysOn = (run: Run): number => run & 15;

/** A huge maze keeps only this much of its travel times, and works the rest out again as needed. */
const TIMES_BUDGET_BYTES = 16 << 20;

/** The edges of the lane being traced. All boards share it. */
const walked: number[] = [];

/** Marks a lane's time while the lane is in the queue. */
const QUEUED = 0x80;

export class Corridors {
  /** For leaving a tile, at `tile * 4 + direction`: the lane that this is part of, and the steps to its end. */
  readonly laneAt: Int32Array;
  readonly stepsAt: Int32Array;
  /** The same corridor the other way. */
  readonly reverse: Int32Array;
  readonly length: Int32Array;
  readonly runs: Int32Array;
  /** Each junction's tile. Dead ends and power pellets count as junctions, and the pellets come first. */
  readonly tiles: Tile[];
  /** Rows of steps from the end of a lane to each junction, without turning back. See `timesFrom`. */
  readonly times: Uint8Array;
  /** A row has a byte for each junction, rounded up to 16. */
  readonly rowBytes: number;
  private readonly rowOfLane: Int32Array;
  /** The rows that one observation can ask for, in bytes. 0 if there is room for every row. */
  private readonly reserve: number;
  private rowsEnd = 0;

  constructor(private readonly board: Board) {
    const { exits, maze } = board;
    const tiles = (this.tiles = board.pelletTiles.slice());
    for (let tile = 0; tile < exits.length; tile++) {
      const isFork = exits[tile] !== 0 && countOf(exits[tile]) !== 2;
      if (isFork && maze.cells[tile] !== Cell.PowerPellet) tiles.push(tile);
    }
    this.laneAt = new Int32Array(exits.length * 4).fill(-1);
    this.stepsAt = new Int32Array(exits.length * 4);
    const reverses: Lane[] = [];
    for (let junction = 0; junction < tiles.length; junction++) this.claim(junction);
    for (let junction = 0; junction < tiles.length; junction++) this.trace(junction, reverses);
    // A ring with no fork has no junction yet, so its first tile becomes one.
    for (let tile = 0; tile < exits.length; tile++) {
      if (exits[tile] === 0 || this.laneAt[tile * 4 + lastOf(exits[tile])] >= 0) continue;
      this.claim(tiles.push(tile) - 1);
      this.trace(tiles.length - 1, reverses);
    }

    const lanes = tiles.length * 4;
    this.reverse = new Int32Array(reverses);
    this.length = new Int32Array(lanes);
    this.runs = new Int32Array(lanes);
    for (let lane = 0; lane < lanes; lane++) {
      const end = reverses[lane] >> 2;
      const length = (this.length[lane] = this.stepsAt[tiles[lane >> 2] * 4 + (lane & 3)]);
      const ways = onward(exits[tiles[end]], opposite(reverses[lane] & 3));
      this.runs[lane] = (end << 10) | (Math.min(length, Far.Steps) << 4) | ways;
    }

    this.rowBytes = (tiles.length + 15) & ~15;
    const rowsPerLook = 4 * (board.ghosts.length + 1);
    const rows = Math.min(lanes, Math.max(rowsPerLook, Math.floor(TIMES_BUDGET_BYTES / this.rowBytes)));
    this.reserve = rows === lanes ? 0 : rowsPerLook * this.rowBytes;
    this.rowOfLane = new Int32Array(lanes).fill(-1);
    this.times = new Uint8Array(rows * this.rowBytes);
  }

  /** Call before each observation: the rows that it then asks for stay valid together. */
  makeRoom(): void {
    if (this.rowsEnd + this.reserve <= this.times.length) return;
    for (let lane = 0; lane < this.rowOfLane.length; lane++) this.rowOfLane[lane] = -1;
    this.rowsEnd = 0;
  }

  /** Where the row for the end of `lane` starts in `times`. */
  timesFrom(lane: Lane, scratch: Scratch): number {
    const row = this.rowOfLane[lane];
    return row >= 0 ? row : this.addRow(lane, scratch);
  }

  /** The path distance to `goal` from `steps` before the end of `lane`, whose row of times is `row`. */
  stepsTo(goal: Tile, lane: Lane, steps: number, row: number): number {
    let nearest: number = Far.Steps;
    for (let open = this.board.exits[goal]; open !== 0; open &= open - 1) {
      const goalLane = this.laneAt[goal * 4 + firstOf(open)];
      const toEnd = this.stepsAt[goal * 4 + firstOf(open)];
      if (goalLane === lane && toEnd < steps) return steps - toEnd;
      nearest = Math.min(nearest, steps + this.times[row + (goalLane >> 2)] + this.length[goalLane] - toEnd);
    }
    return nearest;
  }

  private claim(junction: number): void {
    for (let way = 0; way < 4; way++) this.laneAt[this.tiles[junction] * 4 + way] = junction * 4 + way;
  }

  /** Walks each lane that leaves a junction, and adds its reverse lane to the list. */
  private trace(junction: number, reverses: Lane[]): void {
    const { exits, next } = this.board;
    const { laneAt, stepsAt, tiles } = this;
    for (let first = 0; first < 4; first++) {
      let back = 0;
      let steps = 0;
      let isWalking = allows(exits[tiles[junction]], first);
      for (let edge = tiles[junction] * 4 + first; isWalking;) {
        laneAt[edge] = junction * 4 + first;
        walked[steps++] = edge;
        const tile = next[edge];
        back = laneAt[tile * 4 + opposite(edge & 3)];
        isWalking = back < 0 || tiles[back >> 2] !== tile;
        edge = tile * 4 + lastOf(without(exits[tile], opposite(edge & 3)));
      }
      for (let step = 0; step < steps; step++) stepsAt[walked[step]] = steps - step;
      reverses.push(back);
    }
  }

  /**
   * Spreads out from the end of a lane, revisiting a lane whenever a quicker way to it turns up.
   * @outOfLine
   */
  private addRow(first: Lane, { queue, laneTimes }: Scratch): number {
    const { times, runs } = this;
    const row = (this.rowOfLane[first] = this.rowsEnd);
    this.rowsEnd += this.rowBytes;
    times.fill(Far.Steps, row, this.rowsEnd);
    laneTimes.fill(Far.Steps, 0, runs.length);
    laneTimes[(queue[0] = first)] = 0;
    const ring = queue.length - 1;
    for (let head = 0, end = 1; head !== end; head = (head + 1) & ring) {
      const now = (laneTimes[queue[head]] &= ~QUEUED);
      const run = runs[queue[head]];
      const junction = endOf(run);
      times[row + junction] = Math.min(now, times[row + junction]);
      for (let open = waysOn(run); open !== 0; open &= open - 1) {
        const following = junction * 4 + firstOf(open);
        const time = now + stepsOf(runs[following]);
        const known = laneTimes[following];
        if (time >= (known & ~QUEUED)) continue;
        laneTimes[following] = time | QUEUED;
        queue[end] = following;
        if (known < QUEUED) end = (end + 1) & ring;
      }
    }
    return row;
  }
}

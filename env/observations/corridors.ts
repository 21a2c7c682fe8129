// A board as junctions joined by corridors, so that a search takes a whole corridor in one step.
import type { Board } from '../engine/board.js';
import { Direction, allows, countOf, lastOf, onward, opposite, without } from '../engine/direction.js';
import type { Tile } from '../engine/grid.js';
import { Cell } from '../engine/maze.js';
import { Far } from './scales.js';

/** A corridor in one direction: `junction * 4 + direction`, for the junction that it leaves. */
export type Lane = number;

/** A huge maze keeps only this much of its travel times, and works the rest out again as needed. */
const TIMES_BUDGET_BYTES = 16 << 20;

export class Corridors {
  /** For leaving a tile, at `tile * 4 + direction`: the lane that this is part of, and the steps to its end. */
  readonly laneAt: Int32Array;
  readonly stepsAt: Int32Array;
  /** The same corridor the other way. So a lane ends at junction `reverse[lane] >> 2`. */
  readonly reverse: Int32Array;
  readonly length: Int32Array;
  /** The directions in which one can go on from the end of a lane, without turning back if there is a choice. */
  readonly onward: Uint8Array;
  /** Each junction's tile. Dead ends and power pellets count as junctions, and the pellets come first. */
  readonly tiles: Tile[];
  /** Rows of steps from the end of a lane to each junction, without turning back. See `timesFrom`. */
  readonly times: Uint8Array;
  private readonly rowOfLane: Int32Array;
  private rowsEnd = 0;

  constructor(private readonly board: Board) {
    const { exits, maze } = board;
    this.tiles = [...board.pelletTiles];
    for (let tile = 0; tile < exits.length; tile++) {
      const isFork = exits[tile] !== 0 && countOf(exits[tile]) !== 2;
      if (isFork && maze.cells[tile] !== Cell.PowerPellet) this.tiles.push(tile);
    }
    this.laneAt = new Int32Array(exits.length * 4).fill(-1);
    this.stepsAt = new Int32Array(exits.length * 4);
    this.tiles.forEach((tile, junction) => this.claim(tile, junction));
    const ends = this.tiles.map((_, junction) => this.trace(junction));
    // A ring with no fork has no junction yet, so its first tile becomes one.
    for (let tile = 0; tile < exits.length; tile++) {
      if (exits[tile] === 0 || this.laneAt[tile * 4 + lastOf(exits[tile])] >= 0) continue;
      this.claim(tile, this.tiles.push(tile) - 1);
      ends.push(this.trace(this.tiles.length - 1));
    }

    const junctions = this.tiles.length;
    this.reverse = new Int32Array(junctions * 4).map((_, lane) => ends[lane >> 2][lane & 3]);
    this.length = this.reverse.map((_, lane) => this.stepsAt[this.tiles[lane >> 2] * 4 + (lane & 3)]);
    this.onward = new Uint8Array(junctions * 4).map((_, lane) => {
      const back = this.reverse[lane];
      return onward(exits[this.tiles[back >> 2]], opposite(back & 3));
    });
    this.rowOfLane = new Int32Array(junctions * 4).fill(-1);
    const rows = Math.max(
      this.rowsPerLook(),
      Math.min(junctions * 4, Math.floor(TIMES_BUDGET_BYTES / junctions)),
    );
    this.times = new Uint8Array(Math.min(rows, junctions * 4) * junctions);
  }

  /** Call before each observation: the rows that it then asks for stay valid together. */
  makeRoom(): void {
    const junctions = this.tiles.length;
    const holdsAll = this.times.length === 4 * junctions * junctions;
    if (holdsAll || this.rowsEnd + this.rowsPerLook() * junctions <= this.times.length) return;
    this.rowOfLane.fill(-1);
    this.rowsEnd = 0;
  }

  /** Where the row for the end of `lane` starts in `times`. */
  timesFrom(lane: Lane): number {
    const row = this.rowOfLane[lane];
    return row >= 0 ? row : this.addRow(lane);
  }

  private rowsPerLook(): number {
    return 4 * (this.board.ghosts.length + 1);
  }

  private claim(tile: Tile, junction: number): void {
    for (let direction = 0; direction < 4; direction++)
      this.laneAt[tile * 4 + direction] = junction * 4 + direction;
  }

  /** Walks each lane that leaves a junction, and returns their reverse lanes. */
  private trace(junction: number): Lane[] {
    const { exits, next } = this.board;
    const { laneAt, stepsAt } = this;
    const reverses = [0, 0, 0, 0];
    for (let first = Direction.Up; first < Direction.None; first++) {
      if (!allows(exits[this.tiles[junction]], first)) continue;
      let steps = 0;
      let edge = this.tiles[junction] * 4 + first;
      for (;;) {
        laneAt[edge] = junction * 4 + first;
        walked[steps++] = edge;
        const tile = next[edge];
        const back = laneAt[tile * 4 + opposite(edge & 3)];
        if (back >= 0 && this.tiles[back >> 2] === tile) {
          reverses[first] = back;
          break;
        }
        edge = tile * 4 + lastOf(without(exits[tile], opposite(edge & 3)));
      }
      for (let step = 0; step < steps; step++) stepsAt[walked[step]] = steps - step;
    }
    return reverses;
  }

  /** Spreads out from the end of a lane, revisiting a lane whenever a quicker way to it turns up. */
  private addRow(first: Lane): number {
    const { times, reverse, length } = this;
    const row = (this.rowOfLane[first] = this.rowsEnd);
    this.rowsEnd += this.tiles.length;
    times.fill(Far.Steps, row, this.rowsEnd);
    if (laneTimes.length < reverse.length) laneTimes = new Uint8Array(reverse.length).fill(Far.Steps);
    let end = 0;
    laneTimes[(walked[end++] = first)] = 0;
    for (let head = 0; head < end; head++) {
      const lane = walked[head];
      const junction = reverse[lane] >> 2;
      if (laneTimes[lane] < times[row + junction]) times[row + junction] = laneTimes[lane];
      for (let open = this.onward[lane]; open !== 0; open &= open - 1) {
        const following = junction * 4 + lastOf(open & -open);
        const time = laneTimes[lane] + length[following];
        if (time < laneTimes[following]) laneTimes[(walked[end++] = following)] = time;
      }
    }
    for (let head = 0; head < end; head++) laneTimes[walked[head]] = Far.Steps;
    return row;
  }
}

// Scratch room that all boards share.
const walked: number[] = [];
let laneTimes = new Uint8Array(0);

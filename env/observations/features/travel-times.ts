// The steps from the end of each lane to every junction, for a walker who turns back only at dead ends.
import type { Allocate } from '../../core/buffers.js';
import { firstOf } from '../../engine/direction.js';
import { lowerSixteen, wouldLowerSixteen } from '../../wasm/intrinsics.js';
import { type Corridors, type Lane, endOf, stepsOf, waysOn } from './corridors.js';
import { Far } from '../scales.js';
import type { Scratch } from './scratch.js';

/** Up to this many junctions, working out all rows together is quicker than a search for each that is needed. */
const SMALL_BOARD_JUNCTIONS = 128;
/** A huge maze keeps only this much of its rows, and works the rest out again as needed. */
const BUDGET_BYTES = 16 << 20;

/** Marks a lane's time while the lane is in the queue. */
const QUEUED = 0x80;

const NO_ROWS = new Int32Array(0);

export class TravelTimes {
  readonly times: Uint8Array;
  /** A row has a byte for each junction, rounded up to 16. */
  readonly rowBytes: number;
  private readonly runs: Int32Array;
  readonly lanes: number;
  private readonly bytes: number;
  /** A small board's rows lie in the order of their lanes. */
  readonly isSmall: boolean;
  private readonly rowOfLane: Int32Array;
  /** The rows that one observation can ask for, in bytes. 0 if there is room for every row. */
  private readonly reserve: number;
  private rowsEnd = 0;

  constructor({ runs, junctions }: Corridors, ghosts: number, allocate: Allocate) {
    this.runs = runs;
    this.lanes = runs.length;
    this.isSmall = junctions <= SMALL_BOARD_JUNCTIONS;
    this.rowBytes = (junctions + 15) & ~15;
    const rowsPerLook = 4 * (ghosts + 1);
    const rows = Math.min(runs.length, Math.max(rowsPerLook, Math.floor(BUDGET_BYTES / this.rowBytes)));
    this.reserve = rows === runs.length ? 0 : rowsPerLook * this.rowBytes;
    this.rowOfLane = this.isSmall ? NO_ROWS : new Int32Array(runs.length).fill(-1);
    this.bytes = rows * this.rowBytes;
    this.times = allocate(Uint8Array, this.bytes);
  }

  /** Call before each observation: the rows that it then asks for stay valid together. */
  prepare(): void {
    if (this.isSmall) {
      if (this.rowsEnd === 0) this.fillRows();
    } else if (this.rowsEnd + this.reserve > this.bytes) {
      for (let lane = 0; lane < this.lanes; lane++) this.rowOfLane[lane] = -1;
      this.rowsEnd = 0;
    }
  }

  /** Where the row for the end of `lane` starts in `times`. */
  rowOf(lane: Lane, scratch: Scratch): number {
    return this.isSmall ? lane * this.rowBytes : this.findRow(lane, scratch);
  }

  /**
   * Lowers each lane's row to those of the lanes that follow it, down the board and up again, until none changes.
   * @outOfLine
   */
  private fillRows(): void {
    const { times, runs, rowBytes, lanes } = this;
    times.fill(Far.Steps, 0, (this.rowsEnd = this.bytes));
    for (let lane = 0; lane < lanes; lane++) times[lane * rowBytes + endOf(runs[lane])] = 0;
    for (let changes = 1, stride = 1; changes !== 0; stride = 0 - stride) {
      changes = 0;
      for (let lane = stride > 0 ? 0 : lanes - 1; lane >= 0 && lane < lanes; lane += stride) {
        const row = lane * rowBytes;
        for (let open = waysOn(runs[lane]); open !== 0; open &= open - 1) {
          const following = endOf(runs[lane]) * 4 + firstOf(open);
          const steps = stepsOf(runs[following]);
          const from = following * rowBytes;
          for (let at = 0; at < rowBytes; at += 16) {
            changes |= wouldLowerSixteen(times, row + at, times, from + at, steps);
            lowerSixteen(times, row + at, times, from + at, steps);
          }
        }
      }
    }
  }

  /**
   * Spreads out from the end of a lane, revisiting a lane whenever a quicker way to it turns up.
   * @outOfLine
   */
  private findRow(first: Lane, { queue, laneTimes }: Scratch): number {
    if (this.rowOfLane[first] >= 0) return this.rowOfLane[first];
    const { times, runs } = this;
    const row = (this.rowOfLane[first] = this.rowsEnd);
    this.rowsEnd += this.rowBytes;
    times.fill(Far.Steps, row, this.rowsEnd);
    laneTimes.fill(Far.Steps, 0, this.lanes);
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

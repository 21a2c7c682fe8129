// The steps from the end of each lane to every junction, for a walker who turns back only at dead ends.
import type { Allocate } from '../../core/buffers.js';
import { firstOf } from '../../engine/direction.js';
import { lowerSixteen, wouldLowerSixteen } from '../../wasm/intrinsics.js';
import { type Corridors, endOf, stepsOf, waysOn } from './corridors.js';
import { Far } from '../scales.js';

export class TravelTimes {
  /** A row for each lane. */
  readonly times: Uint8Array;
  /** A row has a byte for each junction, rounded up to 16. */
  readonly rowBytes: number;
  private readonly runs: Int32Array;
  readonly lanes: number;
  /** A board with more than `maxJunctions` has no rows, and is searched at each step. */
  readonly hasTable: boolean;
  /** Its one byte is 1 once the rows are. */
  private readonly isFilled: Uint8Array;

  constructor({ runs, junctions }: Corridors, maxJunctions: number, allocate: Allocate) {
    this.runs = runs;
    this.lanes = runs.length;
    this.hasTable = junctions <= maxJunctions;
    this.rowBytes = (junctions + 15) & ~15;
    this.isFilled = allocate(Uint8Array, 1);
    this.times = allocate(Uint8Array, this.hasTable ? this.lanes * this.rowBytes : 0);
  }

  /** Call before each observation. */
  prepare(): void {
    if (this.hasTable && !this.isFilled[0]) this.fillRows();
  }

  /**
   * Lowers each lane's row to those of the lanes that follow it, down the board and up again, until none changes.
   * @outOfLine
   */
  private fillRows(): void {
    const { times, runs, rowBytes, lanes } = this;
    this.isFilled[0] = 1;
    times.fill(Far.Steps, 0, lanes * rowBytes);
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
}

// The steps from the end of each lane to every junction, for a walker who turns back only at dead ends.
import { firstOf } from '../../engine/direction.js';
import { lowerSixteen, wouldLowerSixteen } from '../../wasm/intrinsics.js';
import { Far } from '../scales.js';
import { endOf, stepsOf, waysOn } from './corridors.js';

/** A lane's row has a byte for each junction, rounded up to 16. */
export const rowBytesFor = (junctions: number): number => (junctions + 15) & ~15;

/**
 * Lowers each lane's row to those of the lanes that follow it, down the board and up again, until none changes.
 * @outOfLine
 */
export function fillTravelTimes(times: Uint8Array, runs: Int32Array, junctions: number): void {
  const rowBytes = rowBytesFor(junctions);
  const lanes = 4 * junctions;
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

// The steps from the end of each lane to every junction, for a walker who turns back only at dead ends.
import { firstOf } from '../../engine/direction.js';
import { fillSixteen, lowerSixteen, wouldLowerSixteen } from '../../wasm/intrinsics.js';
import { Far } from '../scales.js';
import { type Corridors, endOf, laneOf, stepsOf, waysOn } from './corridors.js';

/** Rows are whole cache lines. Most boards' are then one, so that loops along them are never mispredicted. */
export const enum Line {
  Bytes = 64,
}

/** A lane's row has a byte for each junction. */
export const rowBytesFor = (junctions: number): number => (junctions + Line.Bytes - 1) & -Line.Bytes;

export function clearLine(out: Uint8Array, at: number): void {
  fillSixteen(out, at, Far.Steps);
  fillSixteen(out, at + 16, Far.Steps);
  fillSixteen(out, at + 32, Far.Steps);
  fillSixteen(out, at + 48, Far.Steps);
}

/** Lowers a line of `out` to one of `times` plus `extra`. Returns 1 if that changed it, and else 0. */
export function lowerLine(
  out: Uint8Array,
  at: number,
  times: Uint8Array,
  from: number,
  extra: number,
): number {
  return (
    lowerPart(out, at, times, from, extra) |
    lowerPart(out, at + 16, times, from + 16, extra) |
    lowerPart(out, at + 32, times, from + 32, extra) |
    lowerPart(out, at + 48, times, from + 48, extra)
  );
}

function lowerPart(out: Uint8Array, at: number, times: Uint8Array, from: number, extra: number): number {
  const changes = wouldLowerSixteen(out, at, times, from, extra);
  lowerSixteen(out, at, times, from, extra);
  return changes;
}

/**
 * Lowers each lane's row to those of the lanes that follow it, down the board and up again, until none changes.
 * `isStale` is room for a flag for each junction: whether a lane that leaves it has changed.
 * @outOfLine
 */
export function fillTravelTimes(
  times: Uint8Array,
  { runs, returns }: Corridors,
  junctions: number,
  isStale: Int32Array,
): void {
  const rowBytes = rowBytesFor(junctions);
  times.fill(Far.Steps, 0, 4 * junctions * rowBytes);
  isStale.fill(1, 0, junctions);
  for (let lane = 0; lane < 4 * junctions; lane++) times[lane * rowBytes + endOf(runs[lane])] = 0;
  for (let changes = 1, stride = 1; changes !== 0; stride = 0 - stride) {
    changes = 0;
    for (
      let junction = stride > 0 ? 0 : junctions - 1;
      junction >= 0 && junction < junctions;
      junction += stride
    ) {
      if (isStale[junction] === 0) continue;
      isStale[junction] = 0;
      for (let back = 4 * junction; back < 4 * junction + 4; back++) {
        const lane = laneOf(returns[back]);
        let changed = 0;
        for (let open = returns[back] === 0 ? 0 : waysOn(runs[lane]); open !== 0; open &= open - 1) {
          const following = junction * 4 + firstOf(open);
          for (let at = 0; at < rowBytes; at += Line.Bytes)
            changed |= lowerLine(
              times,
              lane * rowBytes + at,
              times,
              following * rowBytes + at,
              stepsOf(runs[following]),
            );
        }
        isStale[lane >> 2] |= changed;
        changes |= changed;
      }
    }
  }
}

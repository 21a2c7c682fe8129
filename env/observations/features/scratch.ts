/** Room for the searches behind `features`, one at a time, on boards of up to `tiles` tiles. */
export class Scratch {
  /** A ring with a place for each lane. Its length is a power of two. */
  readonly queue: Int32Array;
  /** For each tile. */
  readonly isQueued: Uint8Array;
  readonly laneTimes: Uint8Array;
  /** For each power pellet: 0 if it is still there, and else enough steps to put it out of reach. */
  readonly pelletHandicaps: Uint8Array;

  constructor(readonly tiles: number) {
    this.queue = new Int32Array(2 ** Math.ceil(Math.log2(4 * tiles + 1)));
    this.isQueued = new Uint8Array(tiles);
    this.pelletHandicaps = new Uint8Array(tiles);
    this.laneTimes = new Uint8Array(4 * tiles);
  }
}

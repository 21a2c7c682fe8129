import type { Allocate } from '../../core/buffers.js';

/** Room for one search of a board's tiles at a time, on boards of up to `tiles` tiles. */
export class Scratch {
  /** A ring with a place for each tile, and one to spare. Its length is a power of two. */
  readonly queue: Int32Array;
  // For each tile.
  readonly isQueued: Uint8Array;
  readonly junctionAt: Int32Array;

  constructor(
    readonly tiles: number,
    allocate: Allocate,
  ) {
    this.queue = allocate(Int32Array, 2 ** Math.ceil(Math.log2(tiles + 1)));
    this.isQueued = allocate(Uint8Array, tiles);
    this.junctionAt = allocate(Int32Array, tiles);
  }
}

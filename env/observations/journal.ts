import type { Allocate } from '../core/buffers.js';

/** The places in its output that an encoder has written since they were last read. A frame stack moves only those. */
export class Journal {
  /** How many there were, then as many of them as fit. */
  readonly entries: Int32Array;

  constructor(capacity: number, allocate: Allocate) {
    this.entries = allocate(Int32Array, capacity + 1);
  }

  note(place: number): void {
    const { entries } = this;
    const count = Math.min(entries[0] + 1, entries.length);
    entries[0] = count;
    if (count < entries.length) entries[count] = place;
  }
}

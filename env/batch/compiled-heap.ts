// Decides whether a batch runs compiled, and makes the WebAssembly memory that it then needs.
import type { Setup } from '../config/setup.js';
import { Heap, createMemory } from '../wasm/heap.js';
import { PROGRAM } from './compiled.js';

/** A smaller batch gains too little from running compiled to pay for a WebAssembly memory of its own. */
const MIN_COMPILED_GAMES = 16;
export const MAX_HEAP_BYTES = 2 ** 31 - 2 ** 16;

/** Room for a batch's arrays, and for the compiled loop's copies of its boards. */
export const heapBytesFor = (batchBytes: number, count: number, { frameSkip }: Setup): number =>
  batchBytes + 4 * count * frameSkip + 2 ** 20;

/** @internal Null for a batch that is to run in JavaScript. */
export function heapFor(setup: Setup, count: number, batchBytes: number): Heap | null {
  const bytes = heapBytesFor(batchBytes, count, setup);
  const isWorthIt = count >= MIN_COMPILED_GAMES && bytes <= MAX_HEAP_BYTES;
  if (!isWorthIt || PROGRAM === null || typeof WebAssembly === 'undefined') return null;
  try {
    return new Heap(createMemory(bytes));
  } catch (error) {
    // Each memory takes gigabytes of address space, which a limit on the process may refuse.
    if ((error as Error).name === 'RangeError') return null;
    throw error;
  }
}

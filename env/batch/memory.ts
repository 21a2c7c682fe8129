// The memory budget of a batch, checked before anything large is allocated.
import type { Setup } from '../config/setup.js';
import { INFO_KEYS } from '../core/info.js';
import { BOARD_BYTES_A_TILE } from '../core/memory-limit.js';
import { bytesOf } from '../core/spaces.js';
import type { Extent } from '../engine/extent.js';
import { wordsFor } from '../engine/state.js';
import type { ObservationPlan } from '../observations/encoder.js';
import { PROGRAM } from '../wasm/compiled.js';
import { Heap, createMemory } from '../wasm/heap.js';

/** The objects that the JavaScript engine keeps for a game. */
const OVERHEAD_BYTES_A_GAME = 400;

/** An estimate of the bytes that `count` games need on mazes of this extent. */
export function estimateBytes(
  setup: Setup,
  plans: readonly ObservationPlan[],
  count: number,
  keepsFinals: boolean,
  extent: Extent = setup.extent,
): number {
  const copies = keepsFinals ? 2 : 1;
  const observations = plans.reduce(
    (sum, plan) => sum + copies * bytesOf(plan.space) + plan.cacheBytes(extent),
    0,
  );
  const game =
    4 * wordsFor(extent.ghosts, extent.dots) + 4 * copies * INFO_KEYS.length + OVERHEAD_BYTES_A_GAME;
  const boards = setup.hasOwnBoards ? count : setup.pool.size;
  return (
    count * (game + observations) +
    boards * extent.width * extent.height * BOARD_BYTES_A_TILE +
    (setup.pool.textBytes ?? 0)
  );
}

/** A smaller batch gains too little from running compiled to pay for a WebAssembly memory of its own. */
const MIN_COMPILED_GAMES = 16;
export const MAX_HEAP_BYTES = 2 ** 31 - 2 ** 16;

/** Room for a batch's arrays, and for the compiled loop's copies of its boards. */
export const heapBytesFor = (batchBytes: number, count: number, { frameSkip }: Setup): number =>
  batchBytes + 8 * count * frameSkip + 2 ** 20;

/** Null for a batch that is to run in JavaScript. */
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

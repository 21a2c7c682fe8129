// The memory budget of a batch, checked before anything large is allocated.
import { wordsFor } from './engine/state.js';
import { PacmanGymError } from './errors.js';
import { INFO_KEYS } from './info.js';
import type { Extent, ObservationPlan } from './observations/encoder.js';
import type { Setup } from './setup.js';
import { bytesOf } from './spaces.js';

export const DEFAULT_MEMORY_LIMIT = 2 * 2 ** 30;

/** A board's tables, with those that `features` adds and a few cached paths. */
const BOARD_BYTES_A_TILE = 100;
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
  return count * (game + observations) + boards * extent.width * extent.height * BOARD_BYTES_A_TILE;
}

export function checkMemory(bytes: number, { options }: Setup): number {
  const limit = options.memoryLimit ?? DEFAULT_MEMORY_LIMIT;
  if (bytes <= limit) return bytes;
  const megabytes = (size: number): string => `${(size / 2 ** 20).toFixed(size < 2 ** 24 ? 2 : 0)} MB`;
  throw new PacmanGymError(
    `These games would need about ${megabytes(bytes)} of memory, and the limit is ${megabytes(limit)}. ` +
      'Use fewer games, a smaller observation or maze, or raise memoryLimit.',
  );
}

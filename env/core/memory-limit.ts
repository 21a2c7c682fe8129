// `memoryLimit`, which is checked before anything large is allocated.
import type { Extent } from '../engine/extent.js';
import { PacmanGymError } from './errors.js';

const DEFAULT_MEMORY_LIMIT = 2 * 2 ** 30;

/** A board's tables, with those that `features` adds, its cached paths, and the compiled loop's copy. */
export const boardBytes = ({ width, height, ghosts }: Pick<Extent, 'width' | 'height' | 'ghosts'>): number =>
  width * height * (150 + 4 * ghosts);

export const memoryLimitOf = (options: { memoryLimit?: number }): number =>
  options.memoryLimit ?? DEFAULT_MEMORY_LIMIT;

const megabytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(bytes < 2 ** 24 ? 2 : 0)} MB`;

export function checkMemory(bytes: number, limit: number): number {
  if (bytes <= limit) return bytes;
  throw new PacmanGymError(
    `These games would need about ${megabytes(bytes)} of memory, and the limit is ${megabytes(limit)}. ` +
      'Use fewer games, a smaller observation or maze, or raise memoryLimit.',
  );
}

/** Runs `allocate`, which is within our limit but may not be within the system's. */
export function allocating<Result>(bytes: number, allocate: () => Result): Result {
  try {
    return allocate();
  } catch (error) {
    if ((error as Error).name !== 'RangeError') throw error;
    throw new PacmanGymError(
      `The system refused about ${megabytes(bytes)} of memory for these games (${(error as Error).message}). ` +
        'Use fewer games or threads, or a smaller observation, or raise the limit on the process (ulimit).',
      { cause: error },
    );
  }
}

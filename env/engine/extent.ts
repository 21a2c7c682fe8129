import type { Board } from './board.js';

/** The largest of each thing over all the mazes that an env can draw. It fixes the observation's shape. */
export interface Extent {
  readonly width: number;
  readonly height: number;
  readonly ghosts: number;
  /** Dots and power pellets together. */
  readonly dots: number;
  readonly hasBarriers: boolean;
}

export function fitsExtent(needs: Extent, has: Extent): boolean {
  return (['width', 'height', 'ghosts', 'dots', 'hasBarriers'] as const).every(
    (key) => needs[key] <= has[key],
  );
}

export function extentOfBoard({ maze, ghosts, dotTiles }: Board): Extent {
  const { width, height, barriers } = maze;
  return { width, height, ghosts: ghosts.length, dots: dotTiles.length, hasBarriers: barriers !== undefined };
}

import type { DirectionName } from '../engine/direction.js';
import type { Maze } from '../engine/maze.js';

/** Positions are in tiles from the top left, with fractions for an actor between two. */
export interface Figure {
  readonly x: number;
  readonly y: number;
  readonly heading: DirectionName;
}

export interface GhostFigure extends Figure {
  /** A frightened ghost is `flashing` on alternate ticks as its fright runs out. An eaten one is only `eyes`. */
  readonly look: 'hunting' | 'frightened' | 'flashing' | 'eyes';
}

/** All that a renderer needs to know of one moment of a game, as plain data. */
export interface Scene {
  /** The same object for as long as the game stays in one maze, so drawings of it can be cached. */
  readonly maze: Maze;
  /** The maze's cells as they are now: an eaten dot or power pellet is floor. */
  readonly cells: Uint8Array;
  readonly pacman: Figure & { readonly mouthOpen: boolean };
  readonly ghosts: readonly GhostFigure[];
  readonly fruit: { readonly x: number; readonly y: number } | null;
  readonly score: number;
  readonly lives: number;
  readonly level: number;
  readonly tick: number;
  readonly outcome: 'playing' | 'won' | 'lost';
}

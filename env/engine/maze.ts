import type { DirectionName } from './direction.js';

/** `[x, y]` from the top left. */
export type Point = readonly [x: number, y: number];

/** What a tile holds. The first four are the numbers of a state's `map`. */
export const enum Cell {
  Wall,
  Floor,
  Dot,
  PowerPellet,
  /** Only ghosts pass. The floor that Pac-Man cannot reach behind a door is the ghost house. */
  Door,
}

export const isFood = (cell: Cell): boolean => cell === Cell.Dot || cell === Cell.PowerPellet;

export interface Start {
  readonly at: Point;
  /** Left to the rule set where absent. */
  readonly heading?: DirectionName;
  /** Which ghost this is, from 0 for Blinky. Its place in the list where absent. */
  readonly role?: number;
}

/** Places that matter in the arcade. Those that a maze leaves out are worked out from its shape. */
export interface Landmarks {
  readonly fruit?: Point;
  /** Where hunting ghosts may not turn up. */
  readonly noUp?: readonly Point[];
}

/** A maze as drawn: plain data that any rule set can play. */
export interface Maze {
  readonly width: number;
  readonly height: number;
  /** A `Cell` for each tile, at `y * width + x`. */
  readonly cells: Uint8Array;
  /** Walls between cells: for each tile, the sum of 1 up, 2 right, 4 left and 8 down, set on both sides of the wall. */
  readonly barriers?: Uint8Array;
  /** Whether open tiles that face each other across the border form a tunnel, where the rules have tunnels. */
  readonly wraps: boolean;
  readonly pacman: Start;
  /** In playing order. The first four are Blinky, Pinky, Inky and Clyde. */
  readonly ghosts: readonly Start[];
  /** Where the second player's ghost starts. */
  readonly secondPlayer?: Point;
  /** A ghost's fixed loop: waypoints, joined by shortest paths, from its start and back to it. */
  readonly route?: readonly Point[];
  readonly landmarks?: Landmarks;
  /** What was odd about the source, each with its place. */
  readonly warnings: readonly string[];
}

export const MAX_MAZE_SIDE = 1024;
export const MAX_GHOSTS = 64;

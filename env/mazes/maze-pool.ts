// The mazes that an env's episodes are drawn from.
import { z } from 'zod';
import { PacmanGymError, show } from '../core/errors.js';
import { boardBytes, checkMemory, memoryLimitOf } from '../core/memory-limit.js';
import { record, validate } from '../core/validate.js';
import { scramble } from '../engine/chance.js';
import { type Maze, type Point, isFood } from '../engine/maze.js';
import { builtInMaze } from './built-in.js';
import { generateMaze } from './generate.js';
import { MAZE_FORMATS, type MazeFormat, parseMaze } from './parse.js';

/** A built-in maze's name, or the text of your own. */
export type MazeOption = string | { readonly text: string; readonly format?: MazeFormat };

/** The options that say which mazes there are. An id takes those of its own kind of pool. */
export interface MazeOptions {
  /** With a list, each episode draws one of its mazes. */
  readonly maze?: MazeOption | readonly MazeOption[];
  /** Generated mazes: which of two pools, that share no maze, to draw from. */
  readonly split?: 'train' | 'test';
  /** Generated mazes: limits the pool to its first N. */
  readonly mazeCount?: number;
  /** Generated mazes and open boards: their size. */
  readonly width?: number;
  readonly height?: number;
  /** Open boards: how many pellets to place at random, or where they lie. */
  readonly pellets?: number | readonly Point[];
}

/** Each pool of generated mazes holds this many. */
export const POOL_SIZE = 2 ** 30;

export interface MazePool {
  /** Its mazes have the ids `first`, `first + spacing` and so on, `size` of them. */
  readonly size: number;
  readonly first: number;
  readonly spacing: number;
  /** Every maze of a list, or one example of those that are made as needed. */
  readonly examples: readonly Maze[];
  readonly isGenerated: boolean;
  /** Whether `maze` gives those of `generateMaze`, so that a batch can draw them in compiled code. */
  readonly isFromGenerator?: boolean;
  /** The most dots and power pellets of any of its mazes. */
  readonly maxDots: number;
  /** What the text of a list's mazes takes, which the options keep. */
  readonly textBytes?: number;
  maze(id: number): Maze;
}

export const MAX_LISTED_MAZES = 4096;
const TEXT_MAZE = record({ text: z.string(), format: z.enum(MAZE_FORMATS).optional() });

export const countFood = ({ cells }: Maze): number =>
  cells.reduce((count, cell) => count + Number(isFood(cell)), 0);

export function poolOf(mazes: Maze[]): MazePool {
  return {
    size: mazes.length,
    first: 0,
    spacing: 1,
    examples: mazes,
    isGenerated: false,
    maxDots: Math.max(...mazes.map(countFood)),
    maze: (id) => mazes[id],
  };
}

/** A list that is past `memoryLimit` is refused at the first maze that shows it. */
export function listedMazes({ maze }: MazeOptions, memoryLimit = memoryLimitOf({})): MazePool {
  const list = validate(z.array(z.unknown()).min(1).max(MAX_LISTED_MAZES), [maze].flat(), 'option', ['maze']);
  const textBytes = checkMemory(
    2 * list.reduce<number>((sum, each) => sum + (Object(each).text?.length ?? 0), 0),
    memoryLimit,
  );
  const mazes = list.map((option) => {
    const read = readMaze(option);
    // Every maze of a list is budgeted as if it were the largest.
    checkMemory(textBytes + list.length * boardBytes({ ...read, ghosts: 0 }), memoryLimit);
    return read;
  });
  return { ...poolOf(mazes), textBytes };
}

function readMaze(option: unknown): Maze {
  if (typeof option !== 'string') {
    const { text, format } = validate(TEXT_MAZE, option, 'option', ['maze']);
    return parseMaze(text, format);
  }
  if (/[\n./\\%]/.test(option)) {
    throw new PacmanGymError(`${show(option)} is not the name of a maze. Give your own maze as { text }.`);
  }
  return builtInMaze(option);
}

/** The train pool has the even ids and the test pool the odd ones. The generator keeps the two apart. */
export function generatedMazes({ split, mazeCount = POOL_SIZE, width, height }: MazeOptions): MazePool {
  const maze = (id: number): Maze => generateMaze({ id, width, height });
  const example = maze(0);
  return {
    size: mazeCount,
    first: split === 'test' ? 1 : 0,
    spacing: 2,
    examples: [example],
    isGenerated: true,
    isFromGenerator: true,
    // Corridors are one tile wide, so every square of four tiles has a wall in it.
    maxDots:
      (example.width - 2) * (example.height - 2) - ((example.width - 2) >> 1) * ((example.height - 2) >> 1),
    maze,
  };
}

/** The maze of the episode with this key. It does not advance the game's generator. */
export function drawMazeId({ size, first, spacing }: MazePool, keyLow: number, keyHigh: number): number {
  return size === 1 ? first : first + spacing * ((scramble(keyLow ^ scramble(keyHigh)) >>> 0) % size);
}

export function checkMazeId({ size, first, spacing }: MazePool, id: unknown): asserts id is number {
  const index = typeof id === 'number' ? (id - first) / spacing : NaN;
  if (Number.isInteger(index) && index >= 0 && index < size) return;
  const kind = spacing === 1 ? 'an integer' : `an ${first === 0 ? 'even' : 'odd'} integer`;
  throw new PacmanGymError(
    `mazeId ${show(id)} is not one of this env's mazes. Use ${kind} from ${first} to ${first + spacing * (size - 1)}.`,
  );
}

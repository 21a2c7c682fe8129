import { z } from 'zod';
import { Cell, type Maze } from '../engine/maze.js';
import { PacmanGymError } from '../core/errors.js';
import { validate } from '../core/validate.js';
import { checkFood, checkSize, finishMaze, locateInJson } from './checks.js';
import {
  pointListSchema,
  pointSchema,
  readBarriers,
  tileAt,
  wallListSchema,
  warnOfMisspeltFields,
} from './json.js';

const boardSchema = z.object({
  width: z.int().min(1),
  height: z.int().min(1),
  board: wallListSchema.default([]),
  start: pointSchema.nullish(),
  dots: pointListSchema.default([]),
  powers: pointListSchema.default([]),
});

/** The `cells` format as it is written. */
export type CellsBoard = z.input<typeof boardSchema>;

/** Reads a board whose walls lie between its cells. */
export function mazeFromCells(data: unknown): Maze {
  const { width, height, board, start, dots, powers } = validate(boardSchema, data, 'maze field');
  checkSize(width, height);
  if (!start) throw new PacmanGymError('The maze has no Pac-Man. Give his cell as "start": [x, y].');
  const size = { width, height };
  tileAt(size, start, 'start');
  const cells = new Uint8Array(width * height).fill(Cell.Floor);
  for (const dot of dots) cells[tileAt(size, dot, 'dots')] = Cell.Dot;
  for (const power of powers) cells[tileAt(size, power, 'powers')] = Cell.PowerPellet;
  const maze: Maze = {
    ...size,
    cells,
    barriers: readBarriers(size, board, 'board'),
    wraps: false,
    pacman: { at: start },
    ghosts: [],
    warnings: warnOfMisspeltFields(data as object, boardSchema),
  };
  checkFood(maze, 'List a cell in "dots" or "powers".');
  return finishMaze(maze, locateInJson);
}

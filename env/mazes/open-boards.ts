import { z } from 'zod';
import { PacmanGymError } from '../core/errors.js';
import { validate } from '../core/validate.js';
import { scramble } from '../engine/chance.js';
import { Cell, type Maze, type Point } from '../engine/maze.js';
import { type MazeOptions, type MazePool, POOL_SIZE, countFood, poolOf } from './maze-pool.js';

/** Boards with no walls, and Pac-Man in the middle. Pellets given by count lie differently in each. */
export function openBoards({ width = 1, height = 1, pellets }: MazeOptions): MazePool {
  const start: Point = [width >> 1, height >> 1];
  const startTile = start[1] * width + start[0];
  const emptyBoard = (): Maze => {
    const cells = new Uint8Array(width * height).fill(Cell.Floor);
    return {
      width,
      height,
      cells,
      wraps: false,
      pacman: { at: start, heading: 'right' },
      ghosts: [],
      warnings: [],
    };
  };
  if (width * height < 3) {
    throw new PacmanGymError(
      `A ${width}x${height} board has no room for Pac-Man and two pellets. Make it larger.`,
    );
  }

  if (Array.isArray(pellets)) {
    const point = z.tuple([z.int().min(0).lt(width), z.int().min(0).lt(height)]);
    const maze = emptyBoard();
    for (const [x, y] of validate(z.array(point), pellets, 'option', ['pellets']))
      maze.cells[y * width + x] = Cell.Dot;
    if (countFood(maze) < 2) throw new PacmanGymError('pellets must list two or more different places.');
    return poolOf([maze]);
  }

  const count = validate(
    z
      .int()
      .min(2)
      .lt(width * height),
    pellets,
    'option',
    ['pellets'],
  );
  const maze = (id: number): Maze => {
    const board = emptyBoard();
    for (let placed = 0, draw = scramble(id); placed < count; draw = (draw + 0x9e3779b9) | 0) {
      const tile = (scramble(draw) >>> 0) % board.cells.length;
      if (tile === startTile || board.cells[tile] === Cell.Dot) continue;
      board.cells[tile] = Cell.Dot;
      placed++;
    }
    return board;
  };
  return {
    size: POOL_SIZE,
    first: 0,
    spacing: 1,
    examples: [maze(0)],
    isGenerated: true,
    maxDots: count,
    maze,
  };
}

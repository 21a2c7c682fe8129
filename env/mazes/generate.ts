import { scramble } from '../engine/chance.js';
import { Cell, MAX_MAZE_SIDE, type Maze } from '../engine/maze.js';
import { PacmanGymError, show } from '../core/errors.js';
import { type Dice, planStreets, type StreetPlan } from './street-plan.js';

export const DEFAULT_GENERATED_SIZE = { width: 28, height: 31 } as const;
export const GENERATED_SIZE_LIMITS = {
  min: { width: 15, height: 11 },
  max: { width: MAX_MAZE_SIDE, height: MAX_MAZE_SIDE },
} as const;

const MAX_ID = 2 ** 31 - 1;

export interface GeneratedMazeSettings {
  readonly id: number;
  readonly width?: number;
  readonly height?: number;
}

/**
 * The maze with this id: symmetric and connected, with no dead end, a house, 4 ghosts and 4 power pellets.
 *
 * An even and an odd id never give the same maze. Candidates are drawn until one bit of a hash of the walls equals
 * the id's parity, so the two kinds are halves of one distribution, and nothing that an agent sees tells them apart.
 */
export function generateMaze({
  id,
  width = DEFAULT_GENERATED_SIZE.width,
  height = DEFAULT_GENERATED_SIZE.height,
}: GeneratedMazeSettings): Maze {
  const { min, max } = GENERATED_SIZE_LIMITS;
  checkRange('id', id, 0, MAX_ID);
  checkRange('width', width, min.width, max.width);
  checkRange('height', height, min.height, max.height);

  const pick = createDice(id);
  const cells = new Uint8Array(width * height);
  for (;;) {
    const plan = planStreets(width, height, pick);
    layStreets(cells.fill(Cell.Wall), width, plan);
    if (wallParity(cells, width) === id % 2) return furnish(cells, width, height, plan, pick);
  }
}

function checkRange(name: string, value: number, min: number, max: number): void {
  if (!Number.isInteger(value) || value < min || value > max) {
    throw new PacmanGymError(
      `Bad ${name} for a generated maze: ${show(value)}. Give a whole number from ${min} to ${max}.`,
    );
  }
}

/** A scrambled counter. Seeding seedrandom would take longer than making the maze. */
function createDice(id: number): Dice {
  const key = scramble(id + 1);
  let counter = 0;
  return (count) => {
    counter = (counter + 0x9e3779b9) | 0;
    return Math.floor((scramble(scramble(counter) ^ key) >>> 0) * 2 ** -32 * count);
  };
}

/** Depends only on the tiles of the streets, which is all that has been laid so far. */
function wallParity(cells: Uint8Array, width: number): number {
  let hash = 0;
  for (let row = 0; row < cells.length; row += width) {
    for (let x = 0; x < width >> 1; x++) hash = (Math.imul(hash, 31) + cells[row + x]) | 0;
  }
  return scramble(hash) & 1;
}

/** Fills a rectangle of the left half, both corners included, and its mirror image. */
function fillMirrored(
  cells: Uint8Array,
  width: number,
  cell: Cell,
  left: number,
  top: number,
  right: number,
  bottom: number,
): void {
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) cells[y * width + x] = cells[(y + 1) * width - 1 - x] = cell;
  }
}

function layStreets(cells: Uint8Array, width: number, { xs, ys, east, south, tunnelRows }: StreetPlan): void {
  const axis = (width - 1) >> 1;
  for (let row = 0, crossing = 0; row < ys.length; row++) {
    for (let column = 0; column < xs.length; column++, crossing++) {
      const x = xs[column];
      const y = ys[row];
      const nextX = column + 1 < xs.length ? xs[column + 1] : axis;
      if (east[crossing]) fillMirrored(cells, width, Cell.Dot, x, y, nextX, y);
      if (south[crossing]) fillMirrored(cells, width, Cell.Dot, x, y, x, ys[row + 1]);
    }
  }
  for (const row of tunnelRows) fillMirrored(cells, width, Cell.Dot, 0, ys[row], 0, ys[row]);
}

/** Adds the house, the power pellets and the actors. As in the arcade, tunnels and the house's street are bare. */
function furnish(cells: Uint8Array, width: number, height: number, plan: StreetPlan, pick: Dice): Maze {
  const { xs, ys, south, houseRow, pacmanRow, tunnelRows } = plan;
  const fill = (cell: Cell, left: number, top: number, right = left, bottom = top): void =>
    fillMirrored(cells, width, cell, left, top, right, bottom);
  const axis = (width - 1) >> 1;
  const left = xs[xs.length - 2];
  const [top, middle, bottom] = ys.slice(houseRow);
  fill(Cell.Floor, left, top, axis, bottom);
  fill(Cell.Wall, left + 1, top + 1, axis, bottom - 1);
  fill(Cell.Floor, left + 2, top + 2, axis, bottom - 2);
  fill(Cell.Door, axis, top + 1);
  fill(Cell.Floor, axis, ys[pacmanRow]);
  for (const row of tunnelRows) {
    const isBoxed = !south[row * xs.length] && !south[(row - 1) * xs.length];
    fill(Cell.Floor, 0, ys[row], isBoxed ? xs[1] - 1 : 0);
  }
  fill(Cell.PowerPellet, 1, ys[pick(2)]);
  fill(Cell.PowerPellet, 1, ys[ys.length - 1 - pick(2)]);

  const spacing = middle - top - 1;
  return {
    width,
    height,
    cells,
    wraps: true,
    pacman: { at: [axis, ys[pacmanRow]] },
    ghosts: [
      { at: [axis, top] },
      { at: [axis, middle] },
      { at: [axis - spacing, middle] },
      { at: [axis + spacing, middle] },
    ],
    landmarks: { fruit: [axis, bottom] },
    warnings: [],
  };
}

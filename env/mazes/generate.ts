import { type Allocate, allocatePlain } from '../core/buffers.js';
import { PacmanGymError, show } from '../core/errors.js';
import { scramble } from '../engine/chance.js';
import { Cell, MAX_MAZE_SIDE, type Maze } from '../engine/maze.js';
import { type Rng, randomInt, seedRng } from './rng.js';
import { Choice, StreetPlan } from './street-plan.js';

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

/** The latest generator is kept, since an env asks for mazes of one size again and again. */
let latest: MazeGenerator | undefined;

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
  if (latest?.width !== width || latest.height !== height)
    latest = new MazeGenerator(width, height, allocatePlain);
  drawMaze(latest, id);
  return latest.describe(latest.cells.slice());
}

function checkRange(name: string, value: number, min: number, max: number): void {
  if (!Number.isInteger(value) || value < min || value > max) {
    throw new PacmanGymError(
      `Bad ${name} for a generated maze: ${show(value)}. Give a whole number from ${min} to ${max}.`,
    );
  }
}

/** The memory in which to draw mazes of one size, one after another. Drawing allocates nothing, and is compiled. */
export class MazeGenerator {
  readonly cells: Uint8Array;
  private readonly rng: Rng;
  private readonly plan: StreetPlan;
  /** The last column of the left half. */
  private readonly axis: number;

  constructor(
    readonly width: number,
    readonly height: number,
    allocate: Allocate,
  ) {
    this.cells = allocate(Uint8Array, width * height);
    this.rng = allocate(Int32Array, 2);
    this.plan = new StreetPlan(width, height, this.rng, allocate);
    this.axis = (width - 1) >> 1;
  }

  draw(id: number): void {
    seedRng(this.rng, id);
    for (let parity = -1; parity !== (id & 1); parity = this.wallParity()) {
      this.plan.draw();
      this.layStreets();
    }
    this.furnish();
    this.mirror();
  }

  /** The maze that was drawn last, whose cells the caller has copied to `cells`. */
  describe(cells: Uint8Array): Maze {
    const { width, height, axis } = this;
    const { ys, choices } = this.plan;
    const top = ys[choices[Choice.HouseRow]];
    const middle = ys[choices[Choice.HouseRow] + 1];
    const spacing = middle - top - 1;
    return {
      width,
      height,
      cells,
      wraps: true,
      pacman: { at: [axis, ys[choices[Choice.PacmanRow]]] },
      ghosts: [
        { at: [axis, top] },
        { at: [axis, middle] },
        { at: [axis - spacing, middle] },
        { at: [axis + spacing, middle] },
      ],
      landmarks: { fruit: [axis, ys[choices[Choice.HouseRow] + 2]] },
      warnings: [],
    };
  }

  /** Fills a rectangle of the left half, both corners included. */
  private fill(cell: Cell, left: number, top: number, right: number, bottom: number): void {
    const { cells, width } = this;
    for (let y = top; y <= bottom; y++) for (let x = left; x <= right; x++) cells[y * width + x] = cell;
  }

  private layStreets(): void {
    const { cells, width } = this;
    const { xs, ys, choices } = this.plan;
    const { east, south } = this.plan.blocks;
    const rows = choices[Choice.Rows];
    cells.fill(Cell.Wall);
    for (let row = 0, crossing = 0; row < rows; row++) {
      const start = ys[row] * width;
      const end = ys[Math.min(row + 1, rows - 1)] * width;
      for (let column = 0; column < xs.length; column++, crossing++) {
        const x = xs[column];
        const nextX = column + 1 < xs.length ? xs[column + 1] : this.axis;
        // A wall is 0, so a closed street changes nothing. That avoids a branch.
        for (let tile = start + x; tile <= start + nextX; tile++) cells[tile] |= east[crossing] * Cell.Dot;
        for (let tile = start + x; tile <= end + x; tile += width) cells[tile] |= south[crossing] * Cell.Dot;
      }
    }
    for (let tunnel = Choice.Tunnels; tunnel < Choice.Size && choices[tunnel] > 0; tunnel++)
      cells[ys[choices[tunnel]] * width] = Cell.Dot;
  }

  /** Depends only on the tiles of the streets, which is all that has been laid so far. */
  private wallParity(): number {
    const { cells, width } = this;
    let hash = 0;
    for (let row = 0; row < cells.length; row += width) {
      for (let x = 0; x < width >> 1; x++) hash = (Math.imul(hash, 31) + cells[row + x]) | 0;
    }
    return scramble(hash) & 1;
  }

  /** Adds the house and the power pellets. As in the arcade, tunnels and the house's street are bare. */
  private furnish(): void {
    const { cells, width, axis, rng } = this;
    const { xs, ys, choices } = this.plan;
    const { south } = this.plan.blocks;
    const left = xs[xs.length - 2];
    const top = ys[choices[Choice.HouseRow]];
    const bottom = ys[choices[Choice.HouseRow] + 2];
    this.fill(Cell.Floor, left, top, axis, bottom);
    this.fill(Cell.Wall, left + 1, top + 1, axis, bottom - 1);
    this.fill(Cell.Floor, left + 2, top + 2, axis, bottom - 2);
    cells[(top + 1) * width + axis] = Cell.Door;
    cells[ys[choices[Choice.PacmanRow]] * width + axis] = Cell.Floor;
    for (let tunnel = Choice.Tunnels; tunnel < Choice.Size && choices[tunnel] > 0; tunnel++) {
      const row = choices[tunnel];
      const isBoxed = !south[row * xs.length] && !south[(row - 1) * xs.length];
      this.fill(Cell.Floor, 0, ys[row], isBoxed ? xs[1] - 1 : 0, ys[row]);
    }
    cells[ys[randomInt(rng, 2)] * width + 1] = Cell.PowerPellet;
    cells[ys[choices[Choice.Rows] - 1 - randomInt(rng, 2)] * width + 1] = Cell.PowerPellet;
  }

  private mirror(): void {
    const { cells, width } = this;
    for (let row = 0; row < cells.length; row += width) {
      for (let x = 0; x < width >> 1; x++) cells[row + width - 1 - x] = cells[row + x];
    }
  }
}

export const drawMaze = (generator: MazeGenerator, id: number): void => generator.draw(id);

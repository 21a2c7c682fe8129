import type { Allocate } from '../core/buffers.js';
import { Blocks } from './blocks.js';
import { type Rng, randomInt } from './rng.js';

/** What a plan has chosen. */
export const enum Choice {
  Rows,
  /** The street around the house runs along this row and the one two below, and the last column but one. */
  HouseRow,
  PacmanRow,
  /** The rows of two tunnels, and 0 for each that there is not. */
  Tunnels,
  Size = Tunnels + 2,
}

/** From this size on, walls are two tiles thick, as in the arcade. */
const THICK_WALLS_FROM = 24;

/**
 * The left half of a generated maze as a street plan. It starts as a full lattice of corridors around small
 * blocks, and blocks then grow into L, T and bar shapes by closing the streets between them.
 */
export class StreetPlan {
  /** The x of each lattice column and the y of each row. Streets from the last column cross the mirror axis. */
  readonly xs: Int32Array;
  readonly ys: Int32Array;
  readonly choices: Int32Array;
  readonly blocks: Blocks;
  private readonly pitch: number;
  private readonly innermost: number;

  constructor(
    width: number,
    private readonly height: number,
    private readonly rng: Rng,
    allocate: Allocate,
  ) {
    const pitch = (this.pitch = Math.min(width, height) >= THICK_WALLS_FROM ? 3 : 2);
    this.innermost = (width >> 1) - (pitch === 2 && width % 2 === 1 ? 1 : 2);
    this.xs = allocate(Int32Array, Math.floor((this.innermost - 1) / pitch) + 1);
    this.ys = allocate(Int32Array, Math.ceil(height / pitch));
    this.choices = allocate(Int32Array, Choice.Size);
    this.blocks = new Blocks(this.xs.length, this.ys.length, rng, allocate);
  }

  /** Draws a new plan in place of the last. */
  draw(): void {
    const { xs, ys, choices, blocks, pitch, innermost, height, rng } = this;
    xs[this.spread(xs, 0, 1, innermost - pitch)] = innermost;

    const centred = ((height - 1) >> 1) - pitch;
    const houseTop = centred - randomInt(rng, centred >= 3 * pitch ? pitch : 1);
    const houseRow = (choices[Choice.HouseRow] = this.spread(ys, 0, 1, houseTop) - 1);
    ys[houseRow + 1] = houseTop + pitch;
    const rows = (choices[Choice.Rows] = this.spread(ys, houseRow + 2, houseTop + 2 * pitch, height - 2));
    choices[Choice.PacmanRow] = Math.min(houseRow + 3 + randomInt(rng, 2), rows - 1);
    this.pickTunnelRows(rows);

    blocks.start(rows);
    // A cell that took all of the slack counts double, or blocks of such cells would be slabs.
    for (let column = 0; column + 1 < xs.length; column++)
      if (xs[column + 1] - xs[column] > pitch + 1) blocks.widen(column, rows);
    blocks.clearHouse(houseRow);
    for (let tunnel = Choice.Tunnels; tunnel < Choice.Size && choices[tunnel] > 0; tunnel++)
      blocks.digTunnel(choices[tunnel], randomInt(rng, 3) > 0, rows);
    blocks.grow(choices[Choice.PacmanRow], rows);
  }

  /**
   * Writes lines from `first` to `last`, at least a pitch apart, with the slack shared out by chance.
   * Returns the index after the last.
   */
  private spread(lines: Int32Array, at: number, first: number, last: number): number {
    const { pitch } = this;
    const gaps = ((last - first) / pitch) | 0;
    for (let line = 0; line <= gaps; line++) lines[at + line] = first + line * pitch;
    for (let slack = (last - first) % pitch; slack > 0; slack--)
      for (let line = randomInt(this.rng, gaps) + 1; line <= gaps; line++) lines[at + line]++;
    return at + gaps + 1;
  }

  /** None, one or two. The two rows at each end are kept for the power pellets. */
  private pickTunnelRows(rows: number): void {
    const { choices, rng } = this;
    const kind = randomInt(rng, 4);
    const first = (choices[Choice.Tunnels] = kind === 0 ? 0 : 2 + randomInt(rng, rows - 4));
    const second = kind === 0 ? 0 : 2 + randomInt(rng, rows - 4);
    choices[Choice.Tunnels + 1] = kind === 3 && Math.abs(first - second) > 2 ? second : 0;
  }
}

import type { Allocate } from '../core/buffers.js';
import { type Rng, randomInt } from './rng.js';

/** The size given to blocks that must not grow, which is more than any block may have. */
const FIXED = 100;

/**
 * A street plan's wall blocks, as a union-find. A crossing's index is `row * columns + column`, a cell has that of
 * the crossing at its top left, and the first of the last row stands for all that is outside. In a plane, closing a
 * street between two different blocks never cuts the streets in two, so the maze stays connected with no search.
 */
export class Blocks {
  /** 1 where a street runs east from a crossing, and where one runs south. */
  readonly east: Uint8Array;
  readonly south: Uint8Array;
  private readonly columnOf: Int32Array;
  private readonly streetCounts: Uint8Array;
  private readonly parents: Int32Array;
  /** In cells of the whole maze, for the root of each block. */
  private readonly sizes: Uint8Array;
  /** 1 if a block spans the mirror axis, and so is its own mirror image. */
  private readonly spansAxis: Uint8Array;
  /** Each is twice its crossing, plus 1 if it runs south. */
  private readonly streets: Int32Array;

  constructor(
    private readonly columns: number,
    maxRows: number,
    private readonly rng: Rng,
    allocate: Allocate,
  ) {
    const crossings = columns * maxRows;
    [this.east, this.south, this.streetCounts, this.sizes, this.spansAxis] = Array.from({ length: 5 }, () =>
      allocate(Uint8Array, crossings),
    );
    this.columnOf = new Int32Array(crossings).map((_, crossing) => crossing % columns);
    this.parents = allocate(Int32Array, crossings);
    this.streets = allocate(Int32Array, 2 * crossings);
  }

  /** Opens every street of a lattice with this many rows. */
  start(rows: number): void {
    const { columns, columnOf, streetCounts, parents, spansAxis } = this;
    const outside = columns * (rows - 1);
    this.east.fill(1);
    this.south.fill(1, 0, outside);
    this.south.fill(0, outside);
    this.sizes.fill(1);
    for (let crossing = 0; crossing < outside + columns; crossing++) {
      const isOnEndRow = crossing < columns || crossing >= outside;
      streetCounts[crossing] = 4 - Number(isOnEndRow) - Number(columnOf[crossing] === 0);
      parents[crossing] = crossing;
      spansAxis[crossing] = Number(columnOf[crossing] === columns - 1);
    }
    this.sizes[outside] = FIXED;
    spansAxis[outside] = 1;
  }

  /** Makes each cell of a column count as two. */
  widen(column: number, rows: number): void {
    for (let row = 0; row < rows - 1; row++) this.sizes[row * this.columns + column] = 2;
  }

  /** Removes the crossing inside the house, and keeps the street around it open. */
  clearHouse(row: number): void {
    const { sizes } = this;
    const inside = (row + 2) * this.columns - 1;
    const above = inside - this.columns;
    this.closeEast(inside - 1);
    this.closeEast(inside);
    this.closeSouth(above);
    this.closeSouth(inside);
    sizes[above - 1] = sizes[above] = sizes[inside - 1] = sizes[inside] = FIXED;
  }

  /** A boxed tunnel runs between two blocks that jut in from the border, as the arcade's does. */
  digTunnel(row: number, isBoxed: boolean, rows: number): void {
    const { columns } = this;
    const mouth = row * columns;
    this.streetCounts[mouth]++;
    if (!isBoxed || columns < 4) return;
    for (let cell = mouth - columns; cell <= mouth; cell += columns) {
      this.closeSouth(cell);
      this.parents[cell] = columns * (rows - 1);
    }
  }

  /** Tries to close each street once, in a random order. Pac-Man's own is left open. */
  grow(pacmanRow: number, rows: number): void {
    const { columns, streets } = this;
    const outside = columns * (rows - 1);
    const count = 2 * columns * rows;
    for (let street = 0; street < count; street++) {
      const place = randomInt(this.rng, street + 1);
      streets[street] = streets[place];
      streets[place] = street;
    }
    for (let index = 0; index < count; index++) {
      const crossing = streets[index] >> 1;
      const column = this.columnOf[crossing];
      if (streets[index] & 1) {
        if (!this.south[crossing] || !this.hasSpareStreets(crossing, crossing + columns)) continue;
        if (this.join(column === 0 ? outside : crossing - 1, crossing, false, outside))
          this.closeSouth(crossing);
      } else {
        const crossesAxis = column === columns - 1;
        if (!this.east[crossing] || crossing === (pacmanRow + 1) * columns - 1) continue;
        if (!this.hasSpareStreets(crossing, crossesAxis ? crossing : crossing + 1)) continue;
        const above = crossing < columns ? outside : crossing - columns;
        if (this.join(above, Math.min(crossing, outside), crossesAxis, outside)) this.closeEast(crossing);
      }
    }
  }

  /** A crossing left with one street would be a dead end. */
  private hasSpareStreets(one: number, other: number): boolean {
    return Math.min(this.streetCounts[one], this.streetCounts[other]) > 2;
  }

  /** Merges the blocks of two cells if the result is a good shape. */
  private join(oneCell: number, otherCell: number, crossesAxis: boolean, outside: number): boolean {
    const { sizes, spansAxis, rng } = this;
    const one = this.rootOf(oneCell);
    const other = this.rootOf(otherCell);
    // Two blocks that span the axis, joined on both sides of it, would wall in the streets between them.
    if (one === other || (spansAxis[one] & spansAxis[other] && !crossesAxis)) return false;
    if (oneCell === outside || otherCell === outside) {
      const stub = one === outside ? other : one;
      if (sizes[stub] > 1 || randomInt(rng, crossesAxis ? 2 : 4) > 0) return false;
      this.parents[stub] = outside;
      return true;
    }
    const isMirrored = spansAxis[one] !== spansAxis[other];
    const size = sizes[one] + sizes[other] + (isMirrored ? sizes[spansAxis[one] ? other : one] : 0);
    if (size > 3 + randomInt(rng, 2)) return false;
    this.parents[other] = one;
    sizes[one] = size;
    spansAxis[one] |= spansAxis[other];
    return true;
  }

  private rootOf(cell: number): number {
    const { parents } = this;
    let root = parents[parents[cell]];
    while (parents[root] !== root) root = parents[root];
    return root;
  }

  private closeEast(crossing: number): void {
    this.east[crossing] = 0;
    this.streetCounts[crossing]--;
    if (this.columnOf[crossing] !== this.columns - 1) this.streetCounts[crossing + 1]--;
  }

  private closeSouth(crossing: number): void {
    this.south[crossing] = 0;
    this.streetCounts[crossing]--;
    this.streetCounts[crossing + this.columns]--;
  }
}

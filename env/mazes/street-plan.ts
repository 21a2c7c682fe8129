/**
 * The left half of a generated maze as a street plan. It starts as a full lattice of corridors around small
 * blocks, and blocks then grow into L, T and bar shapes by closing the streets between them.
 */
export interface StreetPlan {
  /** The x of each lattice column and the y of each row. Streets from the last column cross the mirror axis. */
  readonly xs: readonly number[];
  readonly ys: readonly number[];
  /** 1 where a street runs east from a crossing, and where one runs south, at `row * xs.length + column`. */
  readonly east: Uint8Array;
  readonly south: Uint8Array;
  /** The street around the house runs along this row and the one two below, and the last column but one. */
  readonly houseRow: number;
  readonly pacmanRow: number;
  readonly tunnelRows: readonly number[];
}

/** Gives a whole number from 0 to `count - 1`. */
export type Dice = (count: number) => number;

/** From this size on, walls are two tiles thick, as in the arcade. */
const THICK_WALLS_FROM = 24;
/** The size given to blocks that must not grow, which is more than any block may have. */
const FIXED = 100;

export function planStreets(width: number, height: number, pick: Dice): StreetPlan {
  const pitch = Math.min(width, height) >= THICK_WALLS_FROM ? 3 : 2;
  const innermost = (width >> 1) - (pitch === 2 && width % 2 === 1 ? 1 : 2);
  const xs = [...spread(1, innermost - pitch, pitch, pick), innermost];

  const centred = ((height - 1) >> 1) - pitch;
  const houseTop = centred - pick(centred >= 3 * pitch ? pitch : 1);
  const above = spread(1, houseTop, pitch, pick);
  const ys = [...above, houseTop + pitch, ...spread(houseTop + 2 * pitch, height - 2, pitch, pick)];
  const houseRow = above.length - 1;
  const pacmanRow = Math.min(houseRow + 3 + pick(2), ys.length - 1);

  const tunnelRows = pickTunnelRows(ys.length, pick);
  // A cell that took all of the slack counts double, or blocks of such cells would be slabs.
  const weights = xs.map((x, column) => (column + 1 < xs.length && xs[column + 1] - x > pitch + 1 ? 2 : 1));
  const blocks = new Blocks(weights, ys.length);
  blocks.clearHouse(houseRow);
  for (const row of tunnelRows) blocks.digTunnel(row, pick(3) > 0);
  blocks.grow(pacmanRow, pick);
  return { xs, ys, east: blocks.east, south: blocks.south, houseRow, pacmanRow, tunnelRows };
}

/** Lines from `first` to `last`, at least `pitch` apart, with the slack shared out by chance. */
function spread(first: number, last: number, pitch: number, pick: Dice): number[] {
  const gaps = new Array<number>(Math.floor((last - first) / pitch)).fill(pitch);
  for (let slack = (last - first) % pitch; slack > 0; slack--) gaps[pick(gaps.length)]++;
  const lines = [first];
  for (const gap of gaps) lines.push(lines[lines.length - 1] + gap);
  return lines;
}

/** None, one or two. The two rows at each end are kept for the power pellets. */
function pickTunnelRows(rows: number, pick: Dice): number[] {
  const choices = rows - 4;
  const kind = pick(4);
  if (kind === 0) return [];
  const first = pick(choices);
  const second = pick(choices);
  return kind === 3 && Math.abs(first - second) > 2 ? [2 + first, 2 + second] : [2 + first];
}

/**
 * Wall blocks as a union-find. A cell has the index of the crossing at its top left. In a plane, closing a street
 * between two different blocks never cuts the streets in two, so the maze stays connected with no search.
 */
class Blocks {
  readonly east: Uint8Array;
  readonly south: Uint8Array;
  private readonly streetCounts: Uint8Array;
  private readonly parents: number[] = [];
  /** In cells of the whole maze, for the root of each block. */
  private readonly sizes: number[] = [];
  /** Whether a block spans the mirror axis, and so is its own mirror image. */
  private readonly spansAxis: boolean[] = [];
  private readonly columns: number;
  private readonly outside: number;

  /** `weights` has the size of a cell in each column. */
  constructor(weights: readonly number[], rows: number) {
    const columns = (this.columns = weights.length);
    this.outside = columns * (rows - 1);
    this.east = new Uint8Array(columns * rows).fill(1);
    this.south = new Uint8Array(columns * rows).fill(1, 0, this.outside);
    this.streetCounts = new Uint8Array(columns * rows);
    for (let crossing = 0; crossing < columns * rows; crossing++) {
      const isOnEndRow = crossing < columns || crossing >= this.outside;
      this.streetCounts[crossing] = 4 - Number(isOnEndRow) - Number(crossing % columns === 0);
    }
    for (let cell = 0; cell <= this.outside; cell++) {
      this.parents.push(cell);
      this.sizes.push(cell === this.outside ? FIXED : weights[cell % columns]);
      this.spansAxis.push(cell === this.outside || cell % columns === columns - 1);
    }
  }

  /** Removes the crossing inside the house, and keeps the street around it open. */
  clearHouse(row: number): void {
    const inside = (row + 2) * this.columns - 1;
    const above = inside - this.columns;
    this.closeEast(inside - 1);
    this.closeEast(inside);
    this.closeSouth(above);
    this.closeSouth(inside);
    for (const cell of [above - 1, above, inside - 1, inside]) this.sizes[cell] = FIXED;
  }

  /** A boxed tunnel runs between two blocks that jut in from the border, as the arcade's does. */
  digTunnel(row: number, isBoxed: boolean): void {
    const mouth = row * this.columns;
    this.streetCounts[mouth]++;
    if (!isBoxed || this.columns < 4) return;
    for (const cell of [mouth - this.columns, mouth]) {
      this.closeSouth(cell);
      this.parents[cell] = this.outside;
    }
  }

  /** Tries to close each street once, in a random order. Pac-Man's own is left open. */
  grow(pacmanRow: number, pick: Dice): void {
    const { columns, outside } = this;
    const streets: number[] = [];
    for (let street = 0; street < 2 * this.east.length; street++) {
      const place = pick(street + 1);
      streets.push(place === street ? street : streets[place]);
      streets[place] = street;
    }
    for (const street of streets) {
      const crossing = street >> 1;
      const column = crossing % columns;
      if (street & 1) {
        if (!this.south[crossing] || !this.hasSpareStreets(crossing, crossing + columns)) continue;
        if (this.join(column === 0 ? outside : crossing - 1, crossing, false, pick))
          this.closeSouth(crossing);
      } else {
        const crossesAxis = column === columns - 1;
        if (!this.east[crossing] || crossing === (pacmanRow + 1) * columns - 1) continue;
        if (!this.hasSpareStreets(crossing, crossesAxis ? crossing : crossing + 1)) continue;
        const above = crossing < columns ? outside : crossing - columns;
        if (this.join(above, Math.min(crossing, outside), crossesAxis, pick)) this.closeEast(crossing);
      }
    }
  }

  /** A crossing left with one street would be a dead end. */
  private hasSpareStreets(one: number, other: number): boolean {
    return this.streetCounts[one] > 2 && this.streetCounts[other] > 2;
  }

  /** Merges the blocks of two cells if the result is a good shape. */
  private join(oneCell: number, otherCell: number, crossesAxis: boolean, pick: Dice): boolean {
    const { sizes, spansAxis, outside } = this;
    const one = this.rootOf(oneCell);
    const other = this.rootOf(otherCell);
    // Two blocks that span the axis, joined on both sides of it, would wall in the streets between them.
    if (one === other || (spansAxis[one] && spansAxis[other] && !crossesAxis)) return false;
    if (oneCell === outside || otherCell === outside) {
      const stub = one === outside ? other : one;
      if (sizes[stub] > 1 || pick(crossesAxis ? 2 : 4) > 0) return false;
      this.parents[stub] = outside;
      return true;
    }
    const isMirrored = spansAxis[one] !== spansAxis[other];
    const size = sizes[one] + sizes[other] + (isMirrored ? sizes[spansAxis[one] ? other : one] : 0);
    if (size > 3 + pick(2)) return false;
    this.parents[other] = one;
    sizes[one] = size;
    spansAxis[one] ||= spansAxis[other];
    return true;
  }

  private rootOf(cell: number): number {
    while (this.parents[cell] !== cell) cell = this.parents[cell];
    return cell;
  }

  private closeEast(crossing: number): void {
    this.east[crossing] = 0;
    this.streetCounts[crossing]--;
    if ((crossing + 1) % this.columns !== 0) this.streetCounts[crossing + 1]--;
  }

  private closeSouth(crossing: number): void {
    this.south[crossing] = 0;
    this.streetCounts[crossing]--;
    this.streetCounts[crossing + this.columns]--;
  }
}

// The path distances to Pac-Man that ghosts' features read: a row for each of the latest boards and tiles.
import { type Allocate, allocatePlain } from '../../core/buffers.js';
import type { Board } from '../../engine/board.js';
import { Packed, type SearchSpace, type Tile, createSearchSpace, packDistances } from '../../engine/grid.js';

const MAX_BYTES = 1 << 20;

/** A power of two, and on a small board enough for every tile. */
const rowCount = (tiles: number): number =>
  2 ** Math.min(Math.ceil(Math.log2(tiles)), Math.floor(Math.log2(MAX_BYTES / tiles)));

export const distanceCacheBytes = (tiles: number): number => (rowCount(tiles) + 8) * (tiles + 8);

const ofBatch = new WeakMap<Allocate, DistanceCache>();

export class DistanceCache {
  /** Packed distances. */
  readonly rows: Uint8Array;
  /** For each row, its board's serial. */
  private readonly boards: Int32Array;
  private readonly goals: Int32Array;
  private readonly space: SearchSpace;

  /** All the ghosts of a compiled batch ask about the same Pac-Man, and so share one. */
  static sharedBy(allocate: Allocate, tiles: number): DistanceCache {
    const cache = ofBatch.get(allocate) ?? new DistanceCache(tiles, allocate);
    if (allocate !== allocatePlain) ofBatch.set(allocate, cache);
    return cache;
  }

  private constructor(
    readonly tiles: number,
    allocate: Allocate,
  ) {
    this.rows = allocate(Uint8Array, rowCount(tiles) * tiles);
    this.boards = allocate(Int32Array, rowCount(tiles));
    this.goals = allocate(Int32Array, rowCount(tiles));
    this.space = createSearchSpace(tiles, (length) => allocate(Int32Array, length));
  }

  /** Where the distances to `goal` start in `rows`. They last until the next call. */
  rowOf(board: Board, goal: Tile): number {
    const row = (Math.imul(board.serial, 0x9e3779b9) + goal) & (this.boards.length - 1);
    if (this.boards[row] !== board.serial || this.goals[row] !== goal) this.measure(board, goal, row);
    return row * this.tiles;
  }

  /** @outOfLine */
  private measure({ serial, exits, next }: Board, goal: Tile, row: number): void {
    const at = row * this.tiles;
    this.boards[row] = serial;
    this.goals[row] = goal;
    this.rows.fill(Packed.Unreachable, at, at + exits.length);
    packDistances(this.rows, at, goal, exits, next, this.space);
  }
}

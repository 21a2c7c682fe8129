// Which atlas each game of a batch reads.
import { type Allocate, allocatePlain } from '../../core/buffers.js';
import type { Board } from '../../engine/board.js';
import { Atlas } from './atlas.js';

/** The room for a table of travel times, which grows with the square of the junctions. This much holds 128. */
const tableBytes = (tiles: number): number => Math.min(48 * tiles, 1 << 16);
/** An env's only board can afford a table for 448. */
export const onlyTableBytes = (tiles: number): number => Math.min(4 * tiles * (tiles + 63), 4 * 448 ** 2);

interface Entry {
  readonly atlas: Atlas;
  board: Board;
  games: number;
}

export class AtlasCache {
  readonly atlases: Atlas[] = [];
  private readonly entryOfGame: Entry[] = [];
  private readonly entries = new Map<Board, Entry>();
  /** Those that no game is on. */
  private readonly unused = new Set<Entry>();

  /** Once it has an atlas for each of `sharedBoards`, a new board takes over one that is unused. */
  constructor(
    private readonly tiles: number,
    private readonly sharedBoards: number,
    private readonly allocate: Allocate,
  ) {}

  assign(slot: number, board: Board): void {
    const left: Entry | undefined = this.entryOfGame[slot];
    if (left && --left.games === 0) {
      if (left.atlas.tiles.length === this.tiles) this.unused.add(left);
      else this.entries.delete(left.board);
    }
    const entry = this.entries.get(board) ?? this.add(board);
    entry.games++;
    this.unused.delete(entry);
    this.entryOfGame[slot] = entry;
    this.atlases[slot] = entry.atlas;
  }

  private add(board: Board): Entry {
    const { entries, sharedBoards } = this;
    // The maze of a given state can be larger than any of the env's own.
    const tiles = Math.max(this.tiles, board.exits.length);
    const isLarger = tiles > this.tiles;
    let [entry] = isLarger || entries.size < sharedBoards ? [] : this.unused;
    if (entry) entries.delete(entry.board);
    const room = sharedBoards === 1 && entries.size === 0 ? onlyTableBytes(tiles) : tableBytes(tiles);
    entry ??= { atlas: new Atlas(tiles, room, isLarger ? allocatePlain : this.allocate), board, games: 0 };
    entries.set((entry.board = board), entry);
    return entry;
  }
}

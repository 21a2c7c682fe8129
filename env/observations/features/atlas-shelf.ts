// Which atlas each game of a batch reads.
import { Arena } from './arena.js';
import { type Allocate } from '../../core/buffers.js';
import type { Board } from '../../engine/board.js';
import { Atlas } from './atlas.js';

/** Enough for a generated maze of the default size. */
const ATLAS_BYTES_A_TILE = 96;
/** A table of travel times takes four times the square of this in bytes, and must repay its making. */
const MAX_TABLE_JUNCTIONS = { onlyBoard: 448, manyBoards: 128 };

export class AtlasShelf {
  readonly atlases: Atlas[] = [];
  private readonly shared = new WeakMap<Board, Atlas>();
  /** Where each game has a board of its own, the memory that each of its atlases takes over from the last. */
  private readonly arenas: Arena[] = [];

  constructor(
    count: number,
    tiles: number,
    readonly hasOwnBoards: boolean,
    private readonly hasOneBoard: boolean,
    private readonly allocate: Allocate,
  ) {
    this.atlases.length = count;
    for (let slot = 0; hasOwnBoards && slot < count; slot++)
      this.arenas.push(new Arena(allocate(Uint8Array, tiles * ATLAS_BYTES_A_TILE)));
  }

  /** Gives a game the atlas of this board. */
  assign(slot: number, board: Board): Atlas {
    const { atlases, shared } = this;
    if (atlases[slot]?.board === board) return atlases[slot];
    const arena: Arena | undefined = this.arenas[slot];
    arena?.clear();
    const maxJunctions = MAX_TABLE_JUNCTIONS[this.hasOneBoard ? 'onlyBoard' : 'manyBoards'];
    atlases[slot] = shared.get(board) ?? new Atlas(board, maxJunctions, arena?.allocate ?? this.allocate);
    if (arena === undefined) shared.set(board, atlases[slot]);
    return atlases[slot];
  }
}

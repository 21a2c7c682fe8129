// For pools that give each episode a new maze. Compiled code builds it in the memory of the game's previous maze.
import type { Lineup } from '../config/lineup.js';
import type { Setup } from '../config/setup.js';
import type { Allocate } from '../core/buffers.js';
import { BoardTables, tableBytes } from '../engine/board-tables.js';
import type { Board, BoardStorage } from '../engine/board.js';
import { createSearchSpace } from '../engine/grid.js';
import { MazeGenerator } from '../mazes/generate.js';
import type { CompiledLoop } from './compiled-loop.js';

export class ReusedBoards {
  private readonly storages: BoardStorage[];
  private readonly generator: MazeGenerator | null;

  constructor(
    private readonly setup: Setup,
    count: number,
    private readonly loop: CompiledLoop,
    allocate: Allocate,
  ) {
    const { width, height, ghosts } = setup.extent;
    const space = createSearchSpace(width * height, (length) => allocate(Int32Array, length));
    const fill = (tables: BoardTables): void => loop.run.fillTables(tables, space);
    this.generator = setup.pool.isFromGenerator ? new MazeGenerator(width, height, allocate) : null;
    this.storages = Array.from({ length: count }, () => ({
      tables: new BoardTables(
        width,
        height,
        ghosts,
        allocate(Uint8Array, tableBytes(width * height, ghosts)),
      ),
      fill,
    }));
  }

  /** Overwrites the board that this game had before, which must not be used again. */
  next(slot: number, lineup: Lineup, mazeId: number): Board {
    const { generator } = this;
    const storage = this.storages[slot];
    if (generator === null) return lineup.boardOf(this.setup.pool.maze(mazeId), storage);
    this.loop.run.drawMaze(generator, mazeId);
    storage.tables.cells.set(generator.cells);
    return lineup.boardOf(generator.describe(storage.tables.cells), storage);
  }
}

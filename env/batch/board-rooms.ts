// Where each episode has a maze of its own, compiled code makes it and its tables in the memory of the game's last.
import type { Lineup } from '../config/lineup.js';
import type { Setup } from '../config/setup.js';
import type { Allocate } from '../core/buffers.js';
import { BoardTables, tableBytes } from '../engine/board-tables.js';
import type { Board, BoardRoom } from '../engine/board.js';
import { createSearchSpace } from '../engine/grid.js';
import { MazeGenerator } from '../mazes/generate.js';
import type { CompiledLoop } from './compiled-loop.js';

export class BoardRooms {
  private readonly rooms: BoardRoom[];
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
    this.rooms = Array.from({ length: count }, () => ({
      tables: new BoardTables(
        width,
        height,
        ghosts,
        allocate(Uint8Array, tableBytes(width * height, ghosts)),
      ),
      fill,
    }));
  }

  /** The board that this game had from here must not be used again. */
  next(slot: number, lineup: Lineup, mazeId: number): Board {
    const { generator } = this;
    const room = this.rooms[slot];
    if (generator === null) return lineup.boardOf(this.setup.pool.maze(mazeId), room);
    this.loop.run.drawMaze(generator, mazeId);
    room.tables.cells.set(generator.cells);
    return lineup.boardOf(generator.describe(room.tables.cells), room);
  }
}

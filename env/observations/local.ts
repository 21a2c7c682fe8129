// A square window of planes with the viewer at its centre. It sees through tunnels, and wall beyond the edge.
import { z } from 'zod';
import { type Allocate, CACHE_LINE } from '../core/buffers.js';
import { record, validate } from '../core/validate.js';
import type { Board } from '../engine/board.js';
import type { Game } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import { Cell, MAX_MAZE_SIDE } from '../engine/maze.js';
import { nextEatenDot } from '../engine/phases.js';
import { Field, Ghost, type GhostAt, ghostAt } from '../engine/state.js';
import { copySixteen } from '../wasm/intrinsics.js';
import { type PrefetchList, fetchWanted, wantByte } from '../wasm/prefetch.js';
import { CellPlanes, cellPlanesBytes } from './cell-planes.js';
import {
  type Encoder,
  type ObservationContext,
  type ObservationKind,
  PACMAN,
  type Viewer,
} from './encoder.js';
import { PlaneLayout, channelsSetting, planeOf, tileOf } from './planes.js';
import { Sight, UNSEEN, sightBytes } from './sight.js';

const SETTINGS = record({
  radius: z.int().min(1).max(32).default(5),
  lineOfSight: z.boolean().default(false),
  channels: channelsSetting,
});

/** Stands for a column or a row beyond the edge. As either, it leads past every tile. */
const OUTSIDE = MAX_MAZE_SIDE ** 2;

/** The board's column or row for one that may lie beyond its edge. */
function lineOf(line: number, length: number, wraps: boolean): number {
  if (wraps) return wrap(line, length);
  return line >= 0 && line < length ? line : OUTSIDE;
}

function wrap(line: number, length: number): number {
  let inside = line;
  while (inside < 0) inside += length;
  while (inside >= length) inside -= length;
  return inside;
}

class LocalEncoder implements Encoder {
  /** Each game's cells as they are now, and then 16 walls, which stand for all beyond the edge. */
  private readonly cells: Uint8Array;
  private readonly tiles: number;
  private readonly viewer: Viewer;
  private readonly side: number;
  /** The cells in the window, row by row. */
  private readonly window: Uint8Array;
  private readonly planes: CellPlanes;
  /** The window's columns in runs that lie together on the board: each one's first, and then that on the board. */
  private readonly runs: Int32Array;
  private readonly marks: Int32Array;
  /** Where the plane of the cells that are in sight starts, if there is one. */
  private readonly visibleAt: number;

  constructor(
    private readonly out: Uint8Array,
    count: number,
    private readonly layout: PlaneLayout,
    private readonly radius: number,
    private readonly sight: Sight | null,
    { extent, viewer }: ObservationContext,
    allocate: Allocate,
  ) {
    this.tiles = extent.width * extent.height;
    this.viewer = viewer;
    this.cells = allocate(Uint8Array, count * (this.tiles + 16));
    this.side = 2 * radius + 1;
    this.window = allocate(Uint8Array, layout.cells + 16);
    this.planes = new CellPlanes(layout);
    this.runs = allocate(Int32Array, 2 * this.side);
    this.marks = allocate(Int32Array, layout.maxMarks);
    this.visibleAt = layout.planeNamed('visible') * layout.planeStride;
  }

  drawBoard(game: Game, slot: number): void {
    const { dotTiles, maze } = game.board;
    this.cells.set(maze.cells, slot * (this.tiles + 16));
    for (let dot = nextEatenDot(game, 0); dot < dotTiles.length; dot = nextEatenDot(game, dot + 1))
      this.eraseDot(game, slot, dotTiles[dot]);
  }

  eraseDot(_game: Game, slot: number, tile: Tile): void {
    this.cells[slot * (this.tiles + 16) + tile] = Cell.Floor;
  }

  /**
   * Fetches the rows of each window, and the exits that place the actors' trails.
   * @outOfLine
   */
  prefetch(list: PrefetchList, games: readonly Game[], first: number, end: number): void {
    const { cells, tiles, radius } = this;
    let count = 0;
    for (let slot = first; slot < end; slot++) {
      const { state, ghostsEnd, board } = games[slot];
      const tile = state[Field.Tile];
      const reach = Math.imul(radius, board.maze.width);
      for (
        let at = Math.max(tile - reach, 0);
        at < Math.min(tile + reach + CACHE_LINE, tiles);
        at += CACHE_LINE
      )
        count = wantByte(list, count, cells, slot * (tiles + 16) + at);
      count = wantByte(list, count, board.eyeExits, tile);
      for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size)
        count = wantByte(list, count, board.eyeExits, state[ghost + Ghost.Tile]);
    }
    fetchWanted(list, count);
  }

  /** The whole window moves with the viewer, so all of it is drawn. */
  drawActors(game: Game, slot: number): void {
    const { layout, marks, sight, viewer } = this;
    const { state, board } = game;
    const at = slot * layout.size;
    const isGhost = viewer !== PACMAN && ghostAt(viewer) < game.ghostsEnd;
    const centre = state[isGhost ? ghostAt(viewer) + Ghost.Tile : Field.Tile];
    const left = board.x[centre] - this.radius;
    const top = board.y[centre] - this.radius;
    this.readWindow(board, slot, left, top);
    if (sight !== null) sight.look(board, centre, this.window);
    this.planes.draw(this.out, at, this.window);
    if (sight !== null || board.maze.barriers !== undefined) this.drawDetails(board, at, left, top);
    for (let index = layout.listActors(game, marks) - 1; index >= 0; index--)
      this.drawMark(board, marks[index], at, left, top);
  }

  /** Each copy may run past its end, where the next one writes over it. */
  private readWindow({ maze, wrapsAcross, wrapsDown }: Board, slot: number, left: number, top: number): void {
    const { cells, tiles, window, runs, side } = this;
    const { width, height } = maze;
    let runsEnd = 0;
    for (let column = 0; column < side; runsEnd += 2) {
      const x = wrapsAcross ? wrap(left + column, width) : left + column;
      runs[runsEnd] = column;
      runs[runsEnd + 1] = x >= 0 && x < width ? x : OUTSIDE;
      column += Math.min(x < 0 ? 0 - x : x < width ? width - x : 16, 16);
    }
    const first = slot * (tiles + 16);
    for (let row = 0; row < side; row++) {
      const rowStart = lineOf(top + row, height, wrapsDown) * width;
      for (let run = 0; run < runsEnd; run += 2)
        copySixteen(window, row * side + runs[run], cells, first + Math.min(rowStart + runs[run + 1], tiles));
    }
  }

  /** Marks what is in sight, and the walls between cells. */
  private drawDetails(
    { maze, wrapsAcross, wrapsDown }: Board,
    first: number,
    left: number,
    top: number,
  ): void {
    const { out, layout, side, window, visibleAt } = this;
    const { width, height, barriers } = maze;
    if (this.sight !== null) {
      for (let cell = 0; cell < layout.cells; cell++)
        out[first + cell * layout.cellStride + visibleAt] = window[cell] === UNSEEN ? 0 : 1;
    }
    if (barriers === undefined) return;
    for (let row = 0; row < side; row++) {
      const y = lineOf(top + row, height, wrapsDown);
      for (let column = 0; column < side && y !== OUTSIDE; column++) {
        const x = lineOf(left + column, width, wrapsAcross);
        if (x === OUTSIDE || window[row * side + column] === UNSEEN) continue;
        layout.drawBarriers(out, first + (row * side + column) * layout.cellStride, barriers[y * width + x]);
      }
    }
  }

  /** A window wider than a maze with tunnels shows a tile more than once. */
  private drawMark(
    { x, y, maze, wrapsAcross, wrapsDown }: Board,
    mark: number,
    at: number,
    left: number,
    top: number,
  ): void {
    const { out, layout, side, window } = this;
    const across = x[tileOf(mark)] - left;
    const down = y[tileOf(mark)] - top;
    const firstColumn = wrapsAcross ? wrap(across, maze.width) : across;
    const firstRow = wrapsDown ? wrap(down, maze.height) : down;
    if ((firstColumn | firstRow) < 0) return;
    for (let row = firstRow; row < side; row += wrapsDown ? maze.height : side) {
      for (let column = firstColumn; column < side; column += wrapsAcross ? maze.width : side) {
        if (window[row * side + column] === UNSEEN) continue;
        out[at + (row * side + column) * layout.cellStride + planeOf(mark) * layout.planeStride] = 1;
      }
    }
  }
}

export const local: ObservationKind = (settings, context) => {
  const { radius, lineOfSight, channels } = validate(SETTINGS, settings, 'option', ['observation']);
  const side = 2 * radius + 1;
  const layout = new PlaneLayout(side, side, channels, context, lineOfSight ? ['visible'] : []);
  return {
    space: layout.space,
    cacheBytes: ({ width, height }) => width * height + 16,
    sharedBytes: cellPlanesBytes(layout.size) + (lineOfSight ? sightBytes(radius) : 0),
    fitsAnyBoard: false,
    createEncoder(out, count, allocate) {
      const sight = lineOfSight ? new Sight(radius, allocate) : null;
      return new LocalEncoder(out as Uint8Array, count, layout, radius, sight, context, allocate);
    },
  };
};

// A square window of planes with the viewer at its centre. It sees through tunnels, and wall beyond the edge.
import { z } from 'zod';
import type { Allocate } from '../core/buffers.js';
import { record, validate } from '../core/validate.js';
import type { Board } from '../engine/board.js';
import type { Game } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import { Cell } from '../engine/maze.js';
import { nextEatenDot } from '../engine/phases.js';
import { Field, Ghost, ghostAt } from '../engine/state.js';
import {
  type Encoder,
  type ObservationContext,
  type ObservationKind,
  PACMAN,
  type Viewer,
} from './encoder.js';
import { PlaneLayout, channelsSetting, planeOf, tileOf } from './planes.js';
import { Sight, sightBytes } from './sight.js';

const SETTINGS = record({
  radius: z.int().min(1).max(32).default(5),
  lineOfSight: z.boolean().default(false),
  channels: channelsSetting,
});

/** Stands for a column or a row beyond the edge. It is past any tile, and two of them add up without overflow. */
const OUTSIDE = 2 ** 28;

/** Fills `lines` with the board's column or row for each of the window's, times `stride`. */
function findLines(lines: Int32Array, first: number, length: number, stride: number, wraps: boolean): void {
  let line = wraps ? wrap(first, length) : first;
  for (let index = 0; index < lines.length; index++) {
    lines[index] = line >= 0 && line < length ? line * stride : OUTSIDE;
    line = wraps && line + 1 === length ? 0 : line + 1;
  }
}

function wrap(line: number, length: number): number {
  let inside = line;
  while (inside < 0) inside += length;
  while (inside >= length) inside -= length;
  return inside;
}

export class LocalEncoder implements Encoder {
  /** Each game's cells as they are now, and then a wall, which stands for all beyond the edge. */
  private readonly cells: Uint8Array;
  private readonly tiles: number;
  private readonly viewer: Viewer;
  private readonly columns: Int32Array;
  private readonly rows: Int32Array;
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
    this.cells = allocate(Uint8Array, count * (this.tiles + 1));
    this.columns = allocate(Int32Array, 2 * radius + 1);
    this.rows = allocate(Int32Array, 2 * radius + 1);
    this.marks = allocate(Int32Array, layout.maxMarks);
    this.visibleAt = layout.planeNamed('visible') * layout.planeStride;
  }

  drawBoard(game: Game, slot: number): void {
    const { dotTiles, maze } = game.board;
    this.cells.set(maze.cells, slot * (this.tiles + 1));
    for (let dot = nextEatenDot(game, 0); dot < dotTiles.length; dot = nextEatenDot(game, dot + 1))
      this.eraseDot(game, slot, dotTiles[dot]);
  }

  eraseDot(_game: Game, slot: number, tile: Tile): void {
    this.cells[slot * (this.tiles + 1) + tile] = Cell.Floor;
  }

  /** The whole window moves with the viewer, so all of it is drawn. */
  drawActors(game: Game, slot: number): void {
    const { layout, marks, sight, viewer } = this;
    const { state, board } = game;
    const { width, height, barriers } = board.maze;
    const at = slot * layout.size;
    const isGhost = viewer !== PACMAN && ghostAt(viewer) < game.ghostsEnd;
    const centre = state[isGhost ? ghostAt(viewer) + Ghost.Tile : Field.Tile];
    const left = board.x[centre] - this.radius;
    const top = board.y[centre] - this.radius;
    findLines(this.columns, left, width, 1, board.wrapsAcross);
    findLines(this.rows, top, height, width, board.wrapsDown);
    if (sight !== null) sight.look(board, centre);
    this.out.fill(0, at, at + layout.size);
    if (sight === null && barriers === undefined) this.drawCells(slot);
    else this.drawCellsInDetail(board, slot);
    for (let index = layout.listActors(game, marks) - 1; index >= 0; index--)
      this.drawMark(board, marks[index], at, left, top);
  }

  private drawCells(slot: number): void {
    const { out, layout, cells, tiles, columns, rows } = this;
    const { cellStride } = layout;
    const first = slot * (tiles + 1);
    let at = slot * layout.size;
    for (const row of rows) {
      for (const column of columns) {
        layout.drawCell(out, at, cells[first + Math.min(row + column, tiles)]);
        at += cellStride;
      }
    }
  }

  /** The same, for only what is in sight, and with the walls between cells. */
  private drawCellsInDetail({ maze }: Board, slot: number): void {
    const { out, layout, cells, tiles, columns, rows, sight } = this;
    const { barriers } = maze;
    let cell = 0;
    for (const row of rows) {
      for (const column of columns) {
        const at = slot * layout.size + cell * layout.cellStride;
        cell++;
        if (sight !== null) {
          if (sight.isVisible[cell - 1] === 0) continue;
          out[at + this.visibleAt] = 1;
        }
        layout.drawCell(out, at, cells[slot * (tiles + 1) + Math.min(row + column, tiles)]);
        if (barriers !== undefined && row + column < OUTSIDE)
          layout.drawBarriers(out, at, barriers[row + column]);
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
    const { out, layout, sight } = this;
    const side = this.rows.length;
    const across = x[tileOf(mark)] - left;
    const down = y[tileOf(mark)] - top;
    const firstColumn = wrapsAcross ? wrap(across, maze.width) : across;
    const firstRow = wrapsDown ? wrap(down, maze.height) : down;
    if ((firstColumn | firstRow) < 0) return;
    for (let row = firstRow; row < side; row += wrapsDown ? maze.height : side) {
      for (let column = firstColumn; column < side; column += wrapsAcross ? maze.width : side) {
        if (sight !== null && sight.isVisible[row * side + column] === 0) continue;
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
    cacheBytes: ({ width, height }) => width * height + 1,
    sharedBytes: lineOfSight ? sightBytes(radius) : 0,
    fitsAnyBoard: false,
    createEncoder(out, count, allocate) {
      const sight = lineOfSight ? new Sight(radius, allocate) : null;
      return new LocalEncoder(out as Uint8Array, count, layout, radius, sight, context, allocate);
    },
  };
};

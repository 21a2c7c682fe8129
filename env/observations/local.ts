// A square window of planes with the viewer at its centre. It sees through tunnels, and wall beyond the edge.
import { z } from 'zod';
import type { Board } from '../engine/board.js';
import type { Game } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import { Field, Ghost, ghostAt } from '../engine/state.js';
import { record, validate } from '../core/validate.js';
import { type Encoder, type ObservationKind, PACMAN, type Viewer } from './encoder.js';
import { Plane, PlaneLayout, channelsSetting, planeOf, tileOf } from './planes.js';
import { isInSight } from './sight.js';

const SETTINGS = record({
  radius: z.int().min(1).max(32).default(5),
  lineOfSight: z.boolean().default(false),
  channels: channelsSetting,
});

const OUTSIDE = -1;

/** Fills `lines` with the board's column or row for each of the window's. */
function findLines(lines: Int32Array, centre: number, length: number, wraps: boolean): void {
  for (let index = 0; index < lines.length; index++) {
    const line = centre + index - (lines.length >> 1);
    if (line >= 0 && line < length) lines[index] = line;
    else lines[index] = wraps ? ((line % length) + length) % length : OUTSIDE;
  }
}

/** @notCompiled */
class LocalEncoder implements Encoder {
  private readonly columns: Int32Array;
  private readonly rows: Int32Array;
  private readonly marks: Int32Array;
  /** The plane of the cells that are in sight, or -1 if all are. */
  private readonly visible: number;

  constructor(
    private readonly out: Uint8Array,
    private readonly layout: PlaneLayout,
    private readonly radius: number,
    private readonly viewer: Viewer,
  ) {
    this.columns = new Int32Array(2 * radius + 1);
    this.rows = new Int32Array(2 * radius + 1);
    this.marks = new Int32Array(layout.maxMarks);
    this.visible = layout.planeNamed('visible');
  }

  // The whole window moves with the viewer, so there is nothing to keep between steps.
  drawBoard(): void {}
  eraseDot(): void {}

  drawActors(game: Game, slot: number): void {
    const { state, board } = game;
    const at = slot * this.layout.size;
    const ghost = ghostAt(this.viewer);
    const centre =
      this.viewer !== PACMAN && ghost < game.ghostsEnd ? state[ghost + Ghost.Tile] : state[Field.Tile];
    findLines(this.columns, board.x[centre], board.maze.width, board.wrapsAcross);
    findLines(this.rows, board.y[centre], board.maze.height, board.wrapsDown);
    this.out.fill(0, at, at + this.layout.size);
    this.drawTiles(game, centre, at);
    const count = this.layout.listActors(game, this.marks);
    for (let index = 0; index < count; index++) this.drawMark(board, this.marks[index], at);
  }

  private drawTiles(game: Game, centre: Tile, first: number): void {
    const { out, layout, columns, rows, radius, visible } = this;
    let at = first;
    for (let row = 0; row < rows.length; row++) {
      for (let column = 0; column < columns.length; column++, at += layout.cellStride) {
        if (visible >= 0) {
          if (!isInSight(game.board, centre, column - radius, row - radius)) continue;
          out[at + visible * layout.planeStride] = 1;
        }
        if (rows[row] === OUTSIDE || columns[column] === OUTSIDE)
          out[at + Plane.Wall * layout.planeStride] = 1;
        else layout.drawTile(game, rows[row] * game.board.maze.width + columns[column], out, at);
      }
    }
  }

  /** A window wider than a maze with tunnels shows a tile more than once. */
  private drawMark({ x, y }: Board, mark: number, first: number): void {
    const { out, layout, columns, rows, visible } = this;
    for (let row = 0; row < rows.length; row++) {
      if (rows[row] !== y[tileOf(mark)]) continue;
      for (let column = 0; column < columns.length; column++) {
        if (columns[column] !== x[tileOf(mark)]) continue;
        const at = first + (row * columns.length + column) * layout.cellStride;
        if (visible < 0 || out[at + visible * layout.planeStride])
          out[at + planeOf(mark) * layout.planeStride] = 1;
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
    cacheBytes: () => 0,
    fitsAnyBoard: false,
    createEncoder: (out) => new LocalEncoder(out as Uint8Array, layout, radius, context.viewer),
  };
};

// The whole maze as planes. A maze smaller than the extent sits at the top left, with wall around it.
import { type Allocate, allocatePlain } from '../core/buffers.js';
import { record, validate } from '../core/validate.js';
import type { Board } from '../engine/board.js';
import type { Extent } from '../engine/extent.js';
import type { Game } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import { isBoardFull } from '../engine/phases.js';
import type { Encoder, ObservationKind } from './encoder.js';
import { Plane, PlaneLayout, channelsSetting, foodPlane, planeOf, tileOf } from './planes.js';

export class GridEncoder implements Encoder {
  /** A board that was drawn twice running, as it is with all its dots. Copying it is many times quicker. */
  private full?: { board: Board; planes: Uint8Array };
  private lastBoard?: Board;
  /** For each game, where its actors are drawn: a count, then that many places. */
  private readonly drawn: Int32Array;
  private readonly marks: Int32Array;

  constructor(
    private readonly out: Uint8Array,
    count: number,
    private readonly layout: PlaneLayout,
    private readonly extent: Extent,
    allocate: Allocate,
  ) {
    this.drawn = allocate(Int32Array, count * (layout.maxMarks + 1));
    this.marks = allocate(Int32Array, layout.maxMarks);
  }

  drawBoard(game: Game, slot: number): void {
    const { out, layout } = this;
    const isFull = isBoardFull(game);
    const at = slot * layout.size;
    if (isFull && this.full?.board === game.board) return out.set(this.full.planes, at);
    this.drawTiles(game, at);
    if (isFull && this.lastBoard === game.board)
      this.full = { board: game.board, planes: out.slice(at, at + layout.size) };
    this.lastBoard = game.board;
  }

  eraseDot({ board }: Game, slot: number, tile: Tile): void {
    this.out[slot * this.layout.size + this.placeOf(board, tile, foodPlane(board.maze.cells[tile]))] = 0;
  }

  drawActors(game: Game, slot: number): void {
    const { out, drawn, marks, layout } = this;
    const at = slot * layout.size;
    const list = slot * (layout.maxMarks + 1);
    for (let index = drawn[list]; index > 0; index--) out[at + drawn[list + index]] = 0;
    const count = (drawn[list] = layout.listActors(game, marks));
    for (let index = 0; index < count; index++) {
      const place = this.placeOf(game.board, tileOf(marks[index]), planeOf(marks[index]));
      drawn[list + 1 + index] = place;
      out[at + place] = 1;
    }
  }

  private drawTiles(game: Game, first: number): void {
    const { out, layout, extent } = this;
    const { width, height } = game.board.maze;
    let at = first;
    out.fill(0, at, at + layout.size);
    for (let y = 0; y < extent.height; y++) {
      for (let x = 0; x < extent.width; x++, at += layout.cellStride) {
        if (x < width && y < height) layout.drawTile(game, y * width + x, out, at);
        else out[at + Plane.Wall * layout.planeStride] = 1;
      }
    }
  }

  private placeOf({ x, y }: Board, tile: Tile, plane: number): number {
    return (y[tile] * this.extent.width + x[tile]) * this.layout.cellStride + plane * this.layout.planeStride;
  }
}

export const grid: ObservationKind = (settings, context) => {
  const { channels } = validate(record({ channels: channelsSetting }), settings, 'option', ['observation']);
  const layout = new PlaneLayout(context.extent.width, context.extent.height, channels, context);
  return {
    space: layout.space,
    cacheBytes: () => 4 * (layout.maxMarks + 1),
    fitsAnyBoard: false,
    createEncoder: (out, count, allocate = allocatePlain) =>
      new GridEncoder(out as Uint8Array, count, layout, context.extent, allocate),
  };
};

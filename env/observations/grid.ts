// The whole maze as planes. A maze smaller than the extent sits at the top left, with wall around it.
import type { Allocate } from '../core/buffers.js';
import { record, validate } from '../core/validate.js';
import type { Board } from '../engine/board.js';
import type { Extent } from '../engine/extent.js';
import type { Game } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import { Cell } from '../engine/maze.js';
import { nextEatenDot } from '../engine/phases.js';
import type { Encoder, ObservationKind } from './encoder.js';
import type { Journal } from './journal.js';
import { PlaneLayout, channelsSetting, planeOf, planeOfCell, tileOf } from './planes.js';

export class GridEncoder implements Encoder {
  /** For each game, where its actors are drawn: a count, then that many places. */
  private readonly drawn: Int32Array;
  private readonly marks: Int32Array;

  constructor(
    private readonly out: Uint8Array,
    count: number,
    private readonly layout: PlaneLayout,
    private readonly extent: Extent,
    allocate: Allocate,
    private readonly journal: Journal | null,
  ) {
    this.drawn = allocate(Int32Array, count * (layout.maxMarks + 1));
    this.marks = allocate(Int32Array, layout.maxMarks);
  }

  drawBoard(game: Game, slot: number): void {
    const { out, layout, extent } = this;
    const { dotTiles, maze } = game.board;
    const { width, height, cells, barriers } = maze;
    let at = slot * layout.size;
    out.fill(0, at, at + layout.size);
    for (let y = 0; y < extent.height; y++) {
      for (let x = 0; x < extent.width; x++, at += layout.cellStride) {
        const isInside = x < width && y < height;
        layout.drawCell(out, at, isInside ? cells[y * width + x] : Cell.Wall);
        if (barriers !== undefined && isInside) layout.drawBarriers(out, at, barriers[y * width + x]);
      }
    }
    for (let dot = nextEatenDot(game, 0); dot < dotTiles.length; dot = nextEatenDot(game, dot + 1))
      this.eraseDot(game, slot, dotTiles[dot]);
  }

  eraseDot({ board }: Game, slot: number, tile: Tile): void {
    this.write(slot * this.layout.size + this.placeOf(board, tile, planeOfCell(board.maze.cells[tile])), 0);
  }

  drawActors(game: Game, slot: number): void {
    const { drawn, marks, layout } = this;
    const at = slot * layout.size;
    const list = slot * (layout.maxMarks + 1);
    for (let index = drawn[list]; index > 0; index--) this.write(at + drawn[list + index], 0);
    const count = (drawn[list] = layout.listActors(game, marks));
    for (let index = 0; index < count; index++) {
      const place = this.placeOf(game.board, tileOf(marks[index]), planeOf(marks[index]));
      drawn[list + 1 + index] = place;
      this.write(at + place, 1);
    }
  }

  private write(at: number, value: number): void {
    this.out[at] = value;
    if (this.journal !== null) this.journal.note(at);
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
    changesAStep: 2 * layout.maxMarks,
    fitsAnyBoard: false,
    createEncoder: (out, count, allocate, journal) =>
      new GridEncoder(out as Uint8Array, count, layout, context.extent, allocate, journal ?? null),
  };
};

// The whole maze as planes. A maze smaller than the extent sits at the top left, with wall around it.
import type { Allocate } from '../core/buffers.js';
import { PacmanGymError } from '../core/errors.js';
import { record, validate } from '../core/validate.js';
import type { Board } from '../engine/board.js';
import type { Extent } from '../engine/extent.js';
import type { Game } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import { Cell } from '../engine/maze.js';
import { nextEatenDot } from '../engine/phases.js';
import { CellPlanes, cellPlanesBytes } from './cell-planes.js';
import type { Encoder, ObservationKind } from './encoder.js';
import type { Journal } from './journal.js';
import { PlaneLayout, channelsSetting, foodPlane, planeOf, tileOf } from './planes.js';

class GridEncoder implements Encoder {
  /** For each game, where its actors are drawn: a count, then that many places. */
  private readonly drawn: Int32Array;
  private readonly marks: Int32Array;
  /** A maze's cells, with wall around them up to the extent. */
  private readonly padded: Uint8Array;
  private readonly planes: CellPlanes;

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
    this.padded = allocate(Uint8Array, layout.cells + 16);
    this.planes = new CellPlanes(layout);
  }

  drawBoard(game: Game, slot: number): void {
    const { out, layout, extent, padded } = this;
    const { dotTiles, maze } = game.board;
    const { width, height, cells, barriers } = maze;
    if (width === extent.width && height === extent.height) padded.set(cells, 0);
    else {
      padded.fill(Cell.Wall, 0, layout.cells);
      for (let y = 0; y < height; y++)
        padded.set(cells.subarray(y * width, (y + 1) * width), y * extent.width);
    }
    this.planes.draw(out, slot * layout.size, padded);
    for (let tile = 0; barriers !== undefined && tile < barriers.length; tile++)
      layout.drawBarriers(out, slot * layout.size + this.placeOf(game.board, tile, 0), barriers[tile]);
    for (let dot = nextEatenDot(game, 0); dot < dotTiles.length; dot = nextEatenDot(game, dot + 1))
      this.eraseDot(game, slot, dotTiles[dot]);
  }

  eraseDot({ board }: Game, slot: number, tile: Tile): void {
    this.write(slot * this.layout.size + this.placeOf(board, tile, foodPlane(board.maze.cells[tile])), 0);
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
  if (layout.cells < 2)
    throw new PacmanGymError('"grid" needs a maze of two tiles or more. Use a larger one.');
  return {
    space: layout.space,
    cacheBytes: () => 4 * (layout.maxMarks + 1),
    sharedBytes: cellPlanesBytes(layout.size),
    changesAStep: 2 * layout.maxMarks,
    fitsAnyBoard: false,
    createEncoder: (out, count, allocate, journal) =>
      new GridEncoder(out as Uint8Array, count, layout, context.extent, allocate, journal ?? null),
  };
};

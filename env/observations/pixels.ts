// The maze stretched to fill an image of a fixed size. A step repaints only the tiles that it changed.
import { z } from 'zod';
import { record, validate } from '../core/validate.js';
import type { Board } from '../engine/board.js';
import { DX, DY, Direction, allows } from '../engine/direction.js';
import { type Game, GhostMotion, ticksPerTile } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import { Cell, MAX_GHOSTS } from '../engine/maze.js';
import { cellNow } from '../engine/phases.js';
import { Distance, Field, Ghost, Mode, ghostAt } from '../engine/state.js';
import { Axis, Raster } from '../render/raster.js';
import { Ink, Motif, type PixelFormat } from '../render/stamps.js';
import type { Encoder, ObservationContext, ObservationKind } from './encoder.js';
import { channelsSetting } from './planes.js';
import { Warning } from './scales.js';

/** A stamp's offsets have 24 bits, which holds three channels at this size. */
const MAX_SIDE = 2048;
/** Each game keeps a count, then the tiles under the fruit and under each actor, who may be on two. */
const COVERED_WORDS = 2 + 2 * (1 + MAX_GHOSTS);

const sideSetting = z.int().min(1).max(MAX_SIDE).default(84);
const settingsSchema = record({
  width: sideSetting,
  height: sideSetting,
  color: z.boolean().default(false),
  channels: channelsSetting,
});
type Settings = z.output<typeof settingsSchema>;

/** @notCompiled */
class PixelEncoder implements Encoder {
  private readonly format: PixelFormat;
  private readonly imageBytes: number;
  private readonly rastersBySize = new Map<string, Raster>();
  /** For each game, the board that its image shows and the raster of that board. */
  private readonly boards: (Board | null)[];
  private readonly rasters: Raster[] = [];
  private readonly covered: Int32Array;
  private readonly viewer: number;

  constructor(
    private readonly out: Uint8Array,
    count: number,
    private readonly settings: Settings,
    { viewer }: ObservationContext,
  ) {
    const { width, height, color, channels } = settings;
    const depth = color ? 3 : 1;
    const xStride = channels === 'last' ? depth : 1;
    this.format = {
      color,
      xStride,
      yStride: width * xStride,
      channelStride: channels === 'last' ? 1 : width * height,
    };
    this.imageBytes = width * height * depth;
    this.boards = new Array<Board | null>(count).fill(null);
    this.covered = new Int32Array(count * COVERED_WORDS);
    this.viewer = viewer;
  }

  drawBoard(game: Game, slot: number): void {
    const { board } = game;
    if (this.boards[slot] === board) {
      for (let dot = 0; dot < board.dotTiles.length; dot++) this.repaint(game, slot, board.dotTiles[dot]);
      return;
    }
    this.boards[slot] = board;
    this.rasters[slot] = this.rasterFor(board);
    this.covered[slot * COVERED_WORDS] = 0;
    const { columns, rows } = this.rasters[slot];
    const { width, height } = board.maze;
    for (let y = 0; y < height; y = rows.lastSharer[y] + 1) {
      for (let x = 0; x < width; x = columns.lastSharer[x] + 1) this.repaint(game, slot, y * width + x);
    }
  }

  eraseDot(game: Game, slot: number, tile: Tile): void {
    this.repaint(game, slot, tile);
  }

  drawActors(game: Game, slot: number): void {
    const { covered } = this;
    const { state, board } = game;
    const list = slot * COVERED_WORDS;
    for (; covered[list] > 0; covered[list]--) this.repaint(game, slot, covered[list + covered[list]]);

    if (state[Field.FruitLeft] > 0)
      this.cover(board, slot, board.fruitTile, Motif.Disc, Ink.Fruit, Direction.None, 0);
    for (let index = 0; index < board.ghosts.length; index++) {
      const ghost = ghostAt(index);
      const heading = state[ghost + Ghost.Heading];
      const motif = (index === this.viewer ? Motif.OwnGhost : Motif.Ghost) + heading;
      const ink = inkOfGhost(state[ghost + Ghost.Mode], board.ghosts[index].role, state[Field.FrightLeft]);
      const share =
        game.ruleSet.ghostMotion === GhostMotion.Sliding ? state[ghost + Ghost.Progress] / Distance.Tile : 0;
      this.cover(board, slot, state[ghost + Ghost.Tile], motif, ink, heading, share);
    }
    const heading = state[Field.Heading];
    const share = state[Field.Progress] * (1 / ticksPerTile(game));
    this.cover(board, slot, state[Field.Tile], Motif.Pacman + heading, Ink.Pacman, heading, share);
  }

  /** Draws something a `share` of the way to the next tile, and notes what it hides. */
  private cover(
    board: Board,
    slot: number,
    tile: Tile,
    motif: Motif,
    ink: Ink,
    heading: Direction,
    share: number,
  ): void {
    const { covered } = this;
    const raster = this.rasters[slot];
    const list = slot * COVERED_WORDS;
    const x = board.x[tile];
    const y = board.y[tile];
    let at = slot * this.imageBytes;
    covered[list + ++covered[list]] = tile;
    if (share > 0) {
      covered[list + ++covered[list]] = board.next[tile * 4 + heading];
      at += raster.shift(x, y, DX[heading], DY[heading], share);
    }
    raster.stamp(this.out, at, x, y, motif, ink);
  }

  /** Draws a tile with no actor on it. */
  private repaint(game: Game, slot: number, tile: Tile): void {
    const { out } = this;
    const { board } = game;
    const raster = this.rasters[slot];
    const at = slot * this.imageBytes;
    const x = board.x[tile];
    const y = board.y[tile];
    const cell = raster.isCrowded ? sharedCell(game, raster, x, y) : cellNow(game, tile);
    const ground = cell === Cell.Wall ? Ink.Wall : cell === Cell.Door ? Ink.Door : Ink.Floor;
    raster.stamp(out, at, x, y, Motif.Square, ground);
    const { barriers } = board.maze;
    if (barriers !== undefined && !raster.isCrowded) {
      if (allows(barriers[tile], Direction.Right)) raster.stamp(out, at, x, y, Motif.RightEdge, Ink.Wall);
      if (allows(barriers[tile], Direction.Down)) raster.stamp(out, at, x, y, Motif.BottomEdge, Ink.Wall);
    }
    if (cell === Cell.Dot) raster.stamp(out, at, x, y, Motif.Speck, Ink.Dot);
    else if (cell === Cell.PowerPellet) raster.stamp(out, at, x, y, Motif.Disc, Ink.PowerPellet);
  }

  private rasterFor({ maze }: Board): Raster {
    const key = `${maze.width}x${maze.height}`;
    const { width, height } = this.settings;
    const raster =
      this.rastersBySize.get(key) ??
      new Raster(new Axis(maze.width, width), new Axis(maze.height, height), this.format);
    this.rastersBySize.set(key, raster);
    return raster;
  }
}

function inkOfGhost(mode: Mode, role: number, frightLeft: number): Ink {
  if (mode === Mode.Eaten) return Ink.Eyes;
  if (mode === Mode.Frightened) return frightLeft <= Warning.Ticks ? Ink.Recovering : Ink.Frightened;
  return Math.min(Ink.Ghost + role, Ink.LastGhost);
}

/** What tiles that share their pixels show: any food or door among them, or else whichever most of them are. */
function sharedCell(game: Game, { columns, rows }: Raster, x: number, y: number): Cell {
  let highest = Cell.Floor;
  let wallsAhead = 0;
  for (let row = rows.firstSharer[y]; row <= rows.lastSharer[y]; row++) {
    for (let column = columns.firstSharer[x]; column <= columns.lastSharer[x]; column++) {
      const cell = cellNow(game, row * game.board.maze.width + column);
      if (cell > highest) highest = cell;
      wallsAhead += cell === Cell.Wall ? 1 : -1;
    }
  }
  return highest === Cell.Floor && wallsAhead > 0 ? Cell.Wall : highest;
}

export const pixels: ObservationKind = (given, context) => {
  const settings = validate(settingsSchema, given, 'option', ['observation']);
  const { width, height, color, channels } = settings;
  const names = color ? ['red', 'green', 'blue'] : ['grey'];
  const shape = channels === 'last' ? [height, width, names.length] : [names.length, height, width];
  return {
    space: { type: 'box', shape, dtype: 'uint8', low: 0, high: 255, channels, names },
    cacheBytes: () => 4 * COVERED_WORDS,
    fitsAnyBoard: true,
    createEncoder: (out, count) => new PixelEncoder(out as Uint8Array, count, settings, context),
  };
};

// The maze stretched to fill an image of a fixed size. A step repaints only the tiles that it changed.
import { z } from 'zod';
import type { Allocate } from '../core/buffers.js';
import { record, validate } from '../core/validate.js';
import type { Board } from '../engine/board.js';
import { DX, DY, Direction, allows } from '../engine/direction.js';
import { type Game, GhostMotion, ticksPerTile } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import { Cell, MAX_GHOSTS } from '../engine/maze.js';
import { cellNow } from '../engine/phases.js';
import { Distance, Field, Ghost, Mode, type Real, ghostAt } from '../engine/state.js';
import { Axis, Raster } from '../render/raster.js';
import { Ink, Motif, type PixelFormat, shadesOf } from '../render/stamps.js';
import type { Encoder, ObservationKind, Viewer } from './encoder.js';
import type { Journal } from './journal.js';
import { channelsSetting } from './planes.js';
import { Warning } from './scales.js';

const MAX_SIDE = 2048;

/** Each game keeps a count, then the tiles under the fruit and under each actor, who may be on two. */
const COVERED_WORDS = 2 + 2 * (1 + MAX_GHOSTS);
const KEPT_RASTERS = 64;

const sideSetting = z.int().min(1).max(MAX_SIDE).default(84);
const settingsSchema = record({
  width: sideSetting,
  height: sideSetting,
  color: z.boolean().default(false),
  channels: channelsSetting,
});
type Settings = z.output<typeof settingsSchema>;

class PixelEncoder implements Encoder {
  private readonly format: PixelFormat;
  private readonly shades: Uint8Array;
  private readonly imageBytes: number;
  private readonly rastersBySize = new Map<string, Raster>();
  /** Each game's raster. */
  readonly perGame: Raster[];
  /** 1 for each game whose image shows the walls of its board. */
  private readonly hasWalls: Uint8Array;
  private readonly covered: Int32Array;

  constructor(
    private readonly out: Uint8Array,
    count: number,
    private readonly settings: Settings,
    private readonly viewer: Viewer,
    allocate: Allocate,
    private readonly journal: Journal | null,
  ) {
    const { width, height, color } = settings;
    const channels = color ? 3 : 1;
    const isLast = settings.channels === 'last';
    const xStride = isLast ? channels : 1;
    this.format = { channels, xStride, yStride: width * xStride, channelStride: isLast ? 1 : width * height };
    this.shades = shadesOf(color);
    this.imageBytes = width * height * channels;
    this.perGame = new Array<Raster>(count);
    this.hasWalls = allocate(Uint8Array, count);
    this.covered = allocate(Int32Array, count * COVERED_WORDS);
  }

  useBoard({ board: { maze } }: Game, slot: number): void {
    const key = `${maze.width}x${maze.height}`;
    const { width, height } = this.settings;
    // Given states may bring any number of sizes.
    if (this.rastersBySize.size > KEPT_RASTERS) this.rastersBySize.clear();
    const raster =
      this.rastersBySize.get(key) ??
      new Raster(new Axis(maze.width, width), new Axis(maze.height, height), this.format);
    this.rastersBySize.set(key, (this.perGame[slot] = raster));
    this.hasWalls[slot] = 0;
  }

  drawBoard(game: Game, slot: number): void {
    const { dotTiles, maze } = game.board;
    if (this.hasWalls[slot] === 1) {
      for (const tile of dotTiles) this.repaint(game, slot, tile);
      return;
    }
    this.hasWalls[slot] = 1;
    this.covered[slot * COVERED_WORDS] = 0;
    const { columns, rows } = this.perGame[slot];
    for (let y = 0; y < maze.height; y = rows.lastSharer[y] + 1) {
      for (let x = 0; x < maze.width; x = columns.lastSharer[x] + 1)
        this.repaint(game, slot, y * maze.width + x);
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
    const slides = game.ruleSet.ghostMotion === GhostMotion.Sliding;
    for (let index = 0; index < board.ghosts.length; index++) {
      const ghost = ghostAt(index);
      const heading = state[ghost + Ghost.Heading];
      const motif = (index === this.viewer ? Motif.OwnGhost : Motif.Ghost) + heading;
      const ink = inkOfGhost(state[ghost + Ghost.Mode], board.ghosts[index].role, state[Field.FrightLeft]);
      const share = slides ? state[ghost + Ghost.Progress] / Distance.Tile : 0;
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
    share: Real,
  ): void {
    const { covered } = this;
    const raster = this.perGame[slot];
    const list = slot * COVERED_WORDS;
    const x = board.x[tile];
    const y = board.y[tile];
    let corner = slot * this.imageBytes + raster.cornerOf(x, y);
    covered[list + ++covered[list]] = tile;
    if (share > 0) {
      covered[list + ++covered[list]] = board.next[tile * 4 + heading];
      corner += raster.shift(x, y, DX[heading], DY[heading], share);
    }
    const size = raster.sizeOf(x, y);
    this.stamp(corner, raster.bodyOf(motif, size), ink);
    this.stamp(corner, raster.faceOf(motif, size), motif >= Motif.OwnGhost ? Ink.Self : Ink.Floor);
  }

  /** Draws a tile with no actor on it. */
  private repaint(game: Game, slot: number, tile: Tile): void {
    const { board } = game;
    const raster = this.perGame[slot];
    const x = board.x[tile];
    const y = board.y[tile];
    const corner = slot * this.imageBytes + raster.cornerOf(x, y);
    const size = raster.sizeOf(x, y);
    const cell = raster.isCrowded ? sharedCell(game, raster, x, y) : cellNow(game, tile);
    const ground = cell === Cell.Wall ? Ink.Wall : cell === Cell.Door ? Ink.Door : Ink.Floor;
    this.stamp(corner, raster.bodyOf(Motif.Square, size), ground);
    const { barriers } = board.maze;
    if (barriers !== undefined && !raster.isCrowded) {
      if (allows(barriers[tile], Direction.Right))
        this.stamp(corner, raster.bodyOf(Motif.RightEdge, size), Ink.Wall);
      if (allows(barriers[tile], Direction.Down))
        this.stamp(corner, raster.bodyOf(Motif.BottomEdge, size), Ink.Wall);
    }
    if (cell === Cell.Dot) this.stamp(corner, raster.bodyOf(Motif.Speck, size), Ink.Dot);
    else if (cell === Cell.PowerPellet) this.stamp(corner, raster.bodyOf(Motif.Disc, size), Ink.PowerPellet);
  }

  private stamp(corner: number, offsets: Int32Array, ink: Ink): void {
    const { out, journal } = this;
    const { channels, channelStride } = this.format;
    for (let channel = 0; channel < channels; channel++) {
      const at = corner + channel * channelStride;
      const shade = this.shades[ink * channels + channel];
      for (const offset of offsets) out[at + offset] = shade;
      if (journal !== null) for (const offset of offsets) journal.note(at + offset);
    }
  }
}

function inkOfGhost(mode: Mode, role: number, frightLeft: number): Ink {
  if (mode === Mode.Eaten) return Ink.Eyes;
  if (mode === Mode.Frightened) return frightLeft <= Warning.Ticks ? Ink.Recovering : Ink.Frightened;
  return Math.min(Ink.Ghost + role, Ink.LastGhost);
}

/** What tiles that share their pixels show: any food or door among them, or else whichever most of them are. */
function sharedCell(game: Game, { columns, rows }: Raster, x: number, y: number): Cell {
  let highest: Cell = Cell.Floor;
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
  const { extent, viewer } = context;
  const tilePixels = Math.ceil(width / extent.width) * Math.ceil(height / extent.height);
  return {
    space: { type: 'box', shape, dtype: 'uint8', low: 0, high: 255, channels, names },
    cacheBytes: () => 4 * COVERED_WORDS,
    sharedBytes: 4 * 4 * 2 * Motif.Count * tilePixels,
    changesAStep: Math.min(
      3 * (extent.ghosts + 2) * tilePixels * names.length,
      Math.ceil((width * height) / 2),
    ),
    fitsAnyBoard: true,
    createEncoder: (out, count, allocate, journal) =>
      new PixelEncoder(out as Uint8Array, count, settings, viewer, allocate, journal ?? null),
  };
};

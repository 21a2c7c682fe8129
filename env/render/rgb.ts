import { z } from 'zod';
import { Cell, type Maze, isFood } from '../engine/maze.js';
import { PacmanGymError } from '../core/errors.js';
import { record, validate } from '../core/validate.js';
import { blankPicture, Brush, type Picture } from './brush.js';
import { PALETTE } from './palette.js';
import type { Scene } from './scene.js';
import { drawFruit, drawGhost, drawPacman, ROUND } from './sprites.js';
import { drawStatusLine, statusHeight } from './status-line.js';
import { backdropOf } from './walls.js';

export type { Picture };

export interface RgbSettings {
  /** Pixels to a tile. By default the board is about 500 pixels long, and a huge one at most 2,048. */
  readonly tileSize?: number;
  /** Whether a line with the score, level and lives goes under the board. Default: true. */
  readonly status?: boolean;
}

const MAX_TILE_SIZE = 256;
const MAX_BOARD_PIXELS = 2 ** 25;

const settingsSchema = record({
  tileSize: z.int().min(1).max(MAX_TILE_SIZE).optional(),
  status: z.boolean().default(true),
});

/** Radii in tiles. Corridors between wall tiles look wider than a tile, so what is in them is drawn larger. */
const RADII = {
  wide: { actor: 0.64, powerPellet: 0.4, dot: 0.13 },
  narrow: { actor: 0.37, powerPellet: 0.22, dot: 0.1 },
};

export function renderRgb(scene: Scene, settings: RgbSettings = {}): Picture {
  const { maze } = scene;
  const { tileSize = defaultTileSize(maze), status } = validate(settingsSchema, settings, 'render setting');
  checkPictureSize(maze, tileSize);
  const backdrop = backdropOf(maze, tileSize);
  const { width, height } = backdrop.picture;
  const picture = blankPicture(width, height + (status ? statusHeight(width) : 0));
  picture.data.set(backdrop.picture.data);

  // The board shares the picture's bytes, and its lower edge keeps actors off the status line.
  const board = { ...picture, height };
  const radii = backdrop.hasThinWalls ? RADII.narrow : RADII.wide;
  const brushAt = (x: number, y: number, radius: number): Brush =>
    new Brush(board, (x + 0.5) * tileSize, (y + 0.5) * tileSize, Math.max(0.5, radius * tileSize));

  for (let tile = 0; tile < scene.cells.length; tile++) {
    const cell: Cell = scene.cells[tile];
    if (!isFood(cell)) continue;
    const radius = cell === Cell.Dot ? radii.dot : radii.powerPellet;
    brushAt(tile % maze.width, Math.floor(tile / maze.width), radius).paint(ROUND, PALETTE.food);
  }
  if (scene.fruit) drawFruit(brushAt(scene.fruit.x, scene.fruit.y, radii.actor));
  const brushesOf = ({ x, y }: { x: number; y: number }): Brush[] =>
    bothEnds(x, maze.width).flatMap((x) => bothEnds(y, maze.height).map((y) => brushAt(x, y, radii.actor)));
  for (const brush of brushesOf(scene.pacman)) drawPacman(brush, scene.pacman.heading, gapeOf(scene));
  for (const ghost of scene.ghosts) {
    for (const brush of brushesOf(ghost)) drawGhost(brush, ghost, scene.tick);
  }
  if (status) drawStatusLine(picture, scene);
  return picture;
}

type Size = Pick<Maze, 'width' | 'height'>;

export function defaultTileSize({ width, height }: Size): number {
  const side = Math.max(width, height);
  return Math.floor(Math.min(48, Math.max(8, 512 / side), 2048 / side));
}

export function checkPictureSize({ width, height }: Size, tileSize: number): void {
  const largest = Math.floor(Math.sqrt(MAX_BOARD_PIXELS / (width * height)));
  if (tileSize > largest) {
    throw new PacmanGymError(
      `A picture of ${width * tileSize}x${height * tileSize} pixels is too large. ` +
        `Use a tileSize of at most ${largest} for this maze.`,
    );
  }
}

/** An actor part way through a tunnel shows at both its ends. */
function bothEnds(position: number, size: number): number[] {
  if (position < 0) return [position, position + size];
  return position > size - 1 ? [position, position - size] : [position];
}

/** The mouth swings to its other state in the course of a tick, which shows in scenes between two. */
function gapeOf({ pacman, tick }: Scene): number {
  return pacman.mouthOpen ? 1 - (tick % 1) : tick % 1;
}

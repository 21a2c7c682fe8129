import { z } from 'zod';
import { PacmanGymError } from '../errors.js';
import { record, validate } from '../validate.js';
import type { Scene } from './scene.js';

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** Red, green and blue for each pixel, row by row. */
  readonly data: Uint8Array;
}

export interface RgbSettings {
  readonly tileSize?: number;
}

const settingsSchema = record({ tileSize: z.int().min(1).max(128).optional() });
const CELL_COLORS = [
  [33, 33, 222],
  [0, 0, 0],
  [90, 70, 60],
  [255, 200, 170],
  [255, 170, 220],
];

export function renderRgb(scene: Scene, settings: RgbSettings = {}): Picture {
  const { maze } = scene;
  const fitting = Math.max(1, Math.min(16, Math.floor(2048 / Math.max(maze.width, maze.height))));
  const { tileSize = fitting } = validate(settingsSchema, settings, 'render setting');
  const [width, height] = [maze.width * tileSize, maze.height * tileSize];
  if (width * height > 2 ** 25) throw new PacmanGymError('The picture is too large. Lower tileSize.');
  const colors = Array.from(scene.cells, (cell) => CELL_COLORS[cell]);
  for (const { x, y } of scene.ghosts) colors[Math.round(y) * maze.width + Math.round(x)] = [255, 0, 0];
  colors[Math.round(scene.pacman.y) * maze.width + Math.round(scene.pacman.x)] = [255, 230, 0];
  const data = new Uint8Array(width * height * 3);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const tile = Math.floor(pixel / width / tileSize) * maze.width + Math.floor((pixel % width) / tileSize);
    data.set(colors[tile], pixel * 3);
  }
  return { width, height, data };
}

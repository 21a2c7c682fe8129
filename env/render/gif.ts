import * as imported from 'gifenc';
import { z } from 'zod';
import { PacmanGymError } from '../core/errors.js';
import { record, validate } from '../core/validate.js';
import { type Color, GHOST_COLORS, PALETTE } from './palette.js';
import { type Picture, renderRgb } from './rgb.js';
import type { Scene } from './scene.js';
import { sceneBetween } from './tween.js';

const gifenc = 'nearestColorIndex' in imported.default ? imported.default : imported;

export interface GifSettings {
  readonly tileSize?: number;
  /** Default: 10. */
  readonly stepsPerSecond?: number;
  /** Frames between steps make the motion smooth and the file larger. Default: 2. */
  readonly framesPerStep?: number;
}

/** Browsers slow down any frame that is shorter. */
export const MAX_FRAMES_PER_SECOND = 50;
/** The format has 16 bits for each. */
const MAX_SIDE = 65_535;
const LAST_FRAME_MS = 1500;
const KEEP_PREVIOUS_FRAME = 1;

const settingsSchema = record({
  tileSize: z.number().optional(),
  stepsPerSecond: z.number().min(0.01).max(MAX_FRAMES_PER_SECOND).default(10),
  framesPerStep: z.int().min(1).max(8).default(2),
});

/** Smooth edges blend each colour with the black behind it or with the white of an eye. */
const COLORS = [...new Set<Color>([...Object.values(PALETTE), ...GHOST_COLORS])].flatMap((color) => [
  ...shades(color, PALETTE.background, 10),
  ...shades(color, PALETTE.white, 5).slice(1),
]);
const UNCHANGED = COLORS.length;

function shades(from: Color, to: Color, count: number): number[][] {
  return Array.from({ length: count }, (_, step) =>
    from.map((value, channel) => Math.round(value + ((to[channel] - value) * step) / count)),
  );
}

/** A looping GIF of the scenes of one episode, one scene a step. */
export function renderGif(scenes: Iterable<Scene>, settings: GifSettings = {}): Uint8Array {
  const recorder = new GifRecorder(settings);
  const notScenes = (): PacmanGymError =>
    new PacmanGymError('renderGif takes scenes: a list of env.scene(), or replayScenes(replay).');
  if (typeof scenes?.[Symbol.iterator] !== 'function') throw notScenes();
  for (const scene of scenes) {
    if (!scene?.maze) throw notScenes();
    recorder.add(scene);
  }
  return recorder.finish();
}

/** Makes a GIF as the game goes, so that a long episode's scenes need not be kept. */
export class GifRecorder {
  private readonly encoder = gifenc.GIFEncoder();
  private readonly indexOfColor = new Map<number, number>();
  private readonly tileSize: number | undefined;
  private readonly framesPerStep: number;
  private readonly frameMs: number;
  private lastScene?: Scene;
  private lastPicture?: Picture;

  constructor(settings: GifSettings = {}) {
    const { tileSize, stepsPerSecond, framesPerStep } = validate(settingsSchema, settings, 'GIF setting');
    this.tileSize = tileSize;
    this.framesPerStep = Math.min(framesPerStep, Math.floor(MAX_FRAMES_PER_SECOND / stepsPerSecond));
    this.frameMs = 1000 / stepsPerSecond / this.framesPerStep;
  }

  add(scene: Scene): void {
    for (let frame = 0; this.lastScene && frame < this.framesPerStep; frame++) {
      this.writeFrame(sceneBetween(this.lastScene, scene, frame / this.framesPerStep), this.frameMs);
    }
    this.lastScene = scene;
  }

  finish(): Uint8Array {
    if (!this.lastScene) throw new PacmanGymError('A GIF needs at least one scene.');
    this.writeFrame(this.lastScene, LAST_FRAME_MS);
    this.encoder.finish();
    return this.encoder.bytes();
  }

  /** Pixels that did not change are left transparent, which is most of them. */
  private writeFrame(scene: Scene, delay: number): void {
    const picture = renderRgb(scene, { tileSize: this.tileSize });
    const { width, height, data } = picture;
    if (Math.max(width, height) > MAX_SIDE) {
      throw new PacmanGymError(
        `A GIF cannot be ${width}x${height}: each side is at most ${MAX_SIDE} pixels. Use a smaller tileSize.`,
      );
    }
    if (this.lastPicture && (this.lastPicture.width !== width || this.lastPicture.height !== height)) {
      throw new PacmanGymError('The mazes in one GIF must be of one size. Make a GIF for each.');
    }
    const last = this.lastPicture?.data;
    const indices = new Uint8Array(width * height).fill(UNCHANGED);
    for (let pixel = 0, at = 0; pixel < indices.length; pixel++, at += 3) {
      if (last && last[at] === data[at] && last[at + 1] === data[at + 1] && last[at + 2] === data[at + 2])
        continue;
      indices[pixel] = this.indexOf(data[at], data[at + 1], data[at + 2]);
    }
    this.encoder.writeFrame(indices, width, height, {
      palette: last ? undefined : COLORS,
      delay,
      transparent: last !== undefined,
      transparentIndex: UNCHANGED,
      dispose: KEEP_PREVIOUS_FRAME,
    });
    this.lastPicture = picture;
  }

  private indexOf(red: number, green: number, blue: number): number {
    const key = (red << 16) | (green << 8) | blue;
    let index = this.indexOfColor.get(key);
    if (index === undefined) {
      index = gifenc.nearestColorIndex(COLORS, [red, green, blue]);
      this.indexOfColor.set(key, index);
    }
    return index;
  }
}

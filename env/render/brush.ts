import type { Color } from './palette.js';

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** Red, green and blue for each pixel, row by row. */
  readonly data: Uint8Array;
}

/** A shape, as the distance from a point to its edge: negative inside. */
export type Shape = (x: number, y: number) => number;

export const blankPicture = (width: number, height: number): Picture => ({
  width,
  height,
  data: new Uint8Array(width * height * 3),
});

/** `Math.hypot` guards against overflow, which makes it several times slower. */
export const length = (x: number, y: number): number => Math.sqrt(x * x + y * y);

export const disc =
  (centreX: number, centreY: number, radius: number): Shape =>
  (x, y) =>
    length(x - centreX, y - centreY) - radius;

/** A line with round ends. */
export function stroke(fromX: number, fromY: number, toX: number, toY: number, halfWidth: number): Shape {
  const [alongX, alongY] = [toX - fromX, toY - fromY];
  return (x, y) => {
    const share = ((x - fromX) * alongX + (y - fromY) * alongY) / (alongX * alongX + alongY * alongY);
    const nearest = clampToUnit(share);
    return length(x - fromX - nearest * alongX, y - fromY - nearest * alongY) - halfWidth;
  };
}

/** Paints shapes with smooth edges in a square of a picture, whose own coordinates run from -1 to 1. */
export class Brush {
  constructor(
    private readonly picture: Picture,
    private readonly centreX: number,
    private readonly centreY: number,
    /** Half the square's side, in pixels. */
    private readonly radius: number,
  ) {}

  paint(shape: Shape, color: Color): void {
    const { centreX, centreY, radius } = this;
    const { width, height, data } = this.picture;
    const left = Math.max(0, Math.floor(centreX - radius));
    const right = Math.min(width, Math.ceil(centreX + radius));
    const bottom = Math.min(height, Math.ceil(centreY + radius));
    for (let y = Math.max(0, Math.floor(centreY - radius)); y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const distance = shape((x + 0.5 - centreX) / radius, (y + 0.5 - centreY) / radius);
        const cover = clampToUnit(0.5 - distance * radius);
        if (cover === 0) continue;
        for (let channel = 0, at = (y * width + x) * 3; channel < 3; channel++, at++) {
          data[at] += Math.round((color[channel] - data[at]) * cover);
        }
      }
    }
  }
}

/** Copies a small picture into a larger one that has room for it. */
export function paste(target: Picture, source: Picture, left: number, top: number): void {
  const rowLength = source.width * 3;
  for (let y = 0, from = 0; y < source.height; y++) {
    const start = ((top + y) * target.width + left) * 3;
    for (let at = start; at < start + rowLength; at++) target.data[at] = source.data[from++];
  }
}

const clampToUnit = (value: number): number => Math.min(1, Math.max(0, value));

// The art of the `pixels` observation. It has no smooth edges, so that a pixel's value always names one kind of thing.
import { DX, DY, Direction } from '../engine/direction.js';
import { length } from './brush.js';
import { type Color, GHOST_COLORS, PALETTE } from './palette.js';

export const enum Ink {
  Floor,
  Door,
  Eyes,
  Wall,
  Fruit,
  Frightened,
  /** A frightened ghost whose fright is running out. */
  Recovering,
  Dot,
  PowerPellet,
  /** Blinky, then Pinky, Inky, Clyde and every further ghost. */
  Ghost,
  LastGhost = Ghost + 4,
  /** The eye of the ghost whose observation it is. */
  Self,
  Pacman,
}

/** By `Ink`. */
const COLORS: readonly Color[] = [
  PALETTE.background,
  [160, 96, 140],
  [130, 130, 150],
  [24, 36, 160],
  [200, 30, 110],
  [70, 110, 255],
  [170, 200, 255],
  PALETTE.food,
  [255, 235, 215],
  ...GHOST_COLORS.slice(0, 5),
  PALETTE.white,
  PALETTE.pacman,
];
/** The sixteen inks share out the greys evenly. */
const GREY_STEP = 17;

/** What a stamp shows. Actors take one number for each `Direction`. */
export const enum Motif {
  Square,
  RightEdge,
  BottomEdge,
  Speck,
  Disc,
  Pacman,
  Ghost = Pacman + Direction.None + 1,
  OwnGhost = Ghost + Direction.None + 1,
  Count = OwnGhost + Direction.None + 1,
}

/** By `Ink`, the value of each of its channels. */
export const shadesOf = (color: boolean): Uint8Array =>
  Uint8Array.from(COLORS.flatMap((rgb, ink) => (color ? rgb : [ink * GREY_STEP])));

export interface PixelFormat {
  /** 3 for colour, and 1 for grey. */
  readonly channels: number;
  /** Bytes from a pixel to the one on its right, to the one below it, and to its own next channel. */
  readonly xStride: number;
  readonly yStride: number;
  readonly channelStride: number;
}

/** A pixel of a tile, with its centre in coordinates that run from -1 to 1. */
interface Pixel {
  readonly column: number;
  readonly row: number;
  readonly x: number;
  readonly y: number;
}

/** For each motif, the pixels of its body and then those of its face, as offsets from a tile's top left pixel. */
export function makeStamps(width: number, height: number, { xStride, yStride }: PixelFormat): Int32Array[] {
  const pixels = Array.from({ length: width * height }, (_, index): Pixel => {
    const [column, row] = [index % width, Math.floor(index / width)];
    return { column, row, x: (2 * column + 1) / width - 1, y: (2 * row + 1) / height - 1 };
  });
  return Array.from({ length: Motif.Count }, (_, motif) => {
    const [body, face] = [shapeOf(motif, pixels), faceOf(motif, pixels)];
    // A tile of a pixel or two has no room for a face.
    return [body, face.length < body.length ? face : []];
  }).flatMap((parts) =>
    parts.map((part) => Int32Array.from(part, ({ column, row }) => column * xStride + row * yStride)),
  );
}

function shapeOf(motif: Motif, pixels: Pixel[]): Pixel[] {
  const last = pixels[pixels.length - 1];
  if (motif === Motif.Square) return pixels;
  if (motif === Motif.RightEdge) return pixels.filter(({ column }) => column > 0 && column === last.column);
  if (motif === Motif.BottomEdge) return pixels.filter(({ row }) => row > 0 && row === last.row);
  if (motif === Motif.Speck) return around(pixels, 0, 0, 0.3);
  if (motif === Motif.Disc) return around(pixels, 0, 0, 0.85);
  if (motif < Motif.Ghost) return around(pixels, 0, 0, 1);
  return pixels.filter(({ x, y }) => length(x, Math.min(y, 0)) <= 1);
}

/** Pac-Man's mouth or a ghost's eye, which shows the heading. */
function faceOf(motif: Motif, pixels: Pixel[]): Pixel[] {
  if (motif < Motif.Pacman) return [];
  const heading = (motif - Motif.Pacman) % (Direction.None + 1);
  const [dx, dy] = [DX[heading], DY[heading]];
  if (motif >= Motif.Ghost) return around(pixels, dx / 2, dy / 2, 0.35);
  return pixels.filter(({ x, y }) => x * dx + y * dy > 0 && x * dx + y * dy >= Math.abs(x * dy - y * dx));
}

/** The pixels within a radius of a point, or else the nearest ones, so that nothing is too small to show. */
function around(pixels: Pixel[], centreX: number, centreY: number, radius: number): Pixel[] {
  const distanceOf = ({ x, y }: Pixel): number => length(x - centreX, y - centreY);
  const nearest = pixels.reduce((least, pixel) => Math.min(least, distanceOf(pixel)), Infinity);
  return pixels.filter((pixel) => distanceOf(pixel) <= Math.max(radius, nearest + 1e-9));
}

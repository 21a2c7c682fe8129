import type { Real } from '../engine/state.js';
import { Motif, type PixelFormat, makeStamps } from './stamps.js';

/** How the tiles along one side of a maze share out the pixels along that side of an image. */
export class Axis {
  /** For each tile, its first pixel and how many it has: at least one. */
  readonly start: Int32Array;
  readonly size: Int32Array;
  /** For each tile, the range of tiles on the same pixels. It is the tile alone unless the image is too small. */
  readonly firstSharer: Int32Array;
  readonly lastSharer: Int32Array;
  readonly smallestSize: number;

  constructor(tiles: number, pixels: number) {
    const edge = (tile: number): number => Math.floor((tile * pixels) / tiles);
    this.start = Int32Array.from({ length: tiles }, (_, tile) => edge(tile));
    this.size = this.start.map((start, tile) => Math.max(1, edge(tile + 1) - start));
    this.firstSharer = this.start.map((start) => this.start.indexOf(start));
    this.lastSharer = this.start.map((start) => this.start.lastIndexOf(start));
    this.smallestSize = Math.max(1, edge(1));
  }
}

/** Where tiles lie in images, and their stamps, for mazes of one size stretched to fill images of one size. */
export class Raster {
  /** Whether the image is so small that tiles share pixels. */
  readonly isCrowded: boolean;
  /** Tiles come in up to four sizes. Each has a body and a face for each motif. */
  private readonly stamps: Int32Array[];

  constructor(
    readonly columns: Axis,
    readonly rows: Axis,
    private readonly format: PixelFormat,
  ) {
    this.isCrowded = [columns, rows].some(({ firstSharer }) =>
      firstSharer.some((first, tile) => first !== tile),
    );
    this.stamps = [0, 1].flatMap((wider) =>
      [0, 1].flatMap((taller) =>
        makeStamps(columns.smallestSize + wider, rows.smallestSize + taller, format),
      ),
    );
  }

  /** The offset of the top left pixel of the tile at `x, y`. */
  cornerOf(x: number, y: number): number {
    return this.columns.start[x] * this.format.xStride + this.rows.start[y] * this.format.yStride;
  }

  /** Which of the four sizes that tile has. */
  sizeOf(x: number, y: number): number {
    const { columns, rows } = this;
    return (columns.size[x] - columns.smallestSize) * 2 + rows.size[y] - rows.smallestSize;
  }

  bodyOf(motif: Motif, size: number): Int32Array {
    return this.stamps[(size * Motif.Count + motif) * 2];
  }

  faceOf(motif: Motif, size: number): Int32Array {
    return this.stamps[(size * Motif.Count + motif) * 2 + 1];
  }

  /** The offset in bytes of a `share` of the way from a tile to its neighbour at `dx, dy`. */
  shift(x: number, y: number, dx: number, dy: number, share: Real): number {
    const { columns, rows, format } = this;
    const across = (share * (columns.start[x + dx] - columns.start[x])) | 0;
    const down = (share * (rows.start[y + dy] - rows.start[y])) | 0;
    return across * format.xStride + down * format.yStride;
  }
}

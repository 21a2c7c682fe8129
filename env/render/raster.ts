import { Ink, makeStamp, Motif, type PixelFormat, type Stamp } from './stamps.js';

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

/** Stamps tiles into images, for mazes of one size stretched to fill images of one size. */
export class Raster {
  /** Whether the image is so small that tiles share pixels. */
  readonly isCrowded: boolean;
  /** Tiles come in up to four sizes, and each stamp is made when it is first used. */
  private readonly stamps = new Array<Stamp | null>(4 * Motif.Count * (Ink.Pacman + 1)).fill(null);

  constructor(
    readonly columns: Axis,
    readonly rows: Axis,
    private readonly format: PixelFormat,
  ) {
    this.isCrowded = [columns, rows].some(({ firstSharer }) =>
      firstSharer.some((first, tile) => first !== tile),
    );
  }

  /** Stamps the tile at `x, y` of the image that begins at `out[at]`. */
  stamp(out: Uint8Array, at: number, x: number, y: number, motif: Motif, ink: Ink): void {
    const { columns, rows, format } = this;
    const width = columns.size[x];
    const height = rows.size[y];
    const key =
      ((ink * Motif.Count + motif) * 2 + width - columns.smallestSize) * 2 + height - rows.smallestSize;
    const stamp = (this.stamps[key] ??= makeStamp(motif, ink, width, height, format));
    const corner = at + columns.start[x] * format.xStride + rows.start[y] * format.yStride;
    for (let index = 0; index < stamp.length; index++) out[corner + (stamp[index] >>> 8)] = stamp[index];
  }

  /** The offset in bytes of a `share` of the way from a tile to its neighbour at `dx, dy`. */
  shift(x: number, y: number, dx: number, dy: number, share: number): number {
    const { columns, rows, format } = this;
    const across = Math.trunc(share * (columns.start[x + dx] - columns.start[x]));
    const down = Math.trunc(share * (rows.start[y + dy] - rows.start[y]));
    return across * format.xStride + down * format.yStride;
  }
}

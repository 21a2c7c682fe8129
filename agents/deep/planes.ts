// What lets a dense network learn from `local` and `grid`.
import type { Space } from '../../env/core/spaces.js';

/** Whether it holds only zeros and ones. */
export const isPlanes = (space: Space): boolean =>
  space.type === 'box' && space.dtype === 'uint8' && space.high === 1;

/** A name for each plane, or none if it is no stack of named planes. */
export function planeNamesOf(space: Space): readonly string[] {
  if (space.type !== 'box' || !isPlanes(space) || space.shape.length !== 3) return [];
  return space.names?.length === space.shape.at(space.channels === 'first' ? 0 : -1)
    ? (space.names ?? [])
    : [];
}

/** Planes that are the same at every step, and mostly ones. */
const SCENERY = ['wall', 'wallRight', 'wallBelow', 'visible'];
const GHOSTS = ['ghost', 'frightenedGhost', 'ghostTrail'];

/** A stacked frame's planes have its age after their names. */
const isAmong = (kinds: string[], name: string): boolean => kinds.includes(name.replace(/\[.*/, ''));

/**
 * For each plane, what its first-layer weights and their learning rate are multiplied by. That is the same as scaling
 * the plane itself, and keeps dozens of walls from drowning out one ghost. On Small, it takes a short run from 0% to 90% cleared.
 */
export function planeScales(space: Space): number[] {
  return planeNamesOf(space).map((name) => (isAmong(SCENERY, name) ? 0.3 : isAmong(GHOSTS, name) ? 3 : 1));
}

const RADIUS = 6;
export const CENTERED_SIDE = 2 * RADIUS + 1;

/**
 * Moves a whole maze's planes so that Pac-Man is in the middle of a square, where a lesson learned in one place holds
 * in all. Whatever lies further off, walls aside, is drawn on the square's edge.
 */
export class Centering {
  /** For each place in the planes, which have channels last. */
  private readonly columns: Int16Array;
  private readonly rows: Int16Array;
  private readonly planes: Int16Array;
  private readonly pacman: number;
  private readonly isScenery: boolean[];
  /** The last call that listed each place in the square, so that none is listed twice. */
  private readonly listedBy: Float64Array;
  private calls = 0;

  constructor([height, width, channels]: readonly number[], names: readonly string[]) {
    const table = (valueAt: (place: number) => number): Int16Array =>
      new Int16Array(height * width * channels).map((_, place) => valueAt(place));
    this.columns = table((place) => (place / channels) % width);
    this.rows = table((place) => place / channels / width);
    this.planes = table((place) => place % channels);
    this.pacman = names.indexOf('pacman');
    this.isScenery = names.map((name) => isAmong(SCENERY, name));
    this.listedBy = new Float64Array(CENTERED_SIDE ** 2 * names.length);
  }

  /** Turns the places of the ones, every `stride` entries from `first` to `end`, into the square's. Returns the new end. */
  apply(list: Int32Array, first: number, end: number, stride: number): number {
    const { columns, rows, planes, isScenery, listedBy } = this;
    let at = first;
    while (at < end - stride && planes[list[at]] !== this.pacman) at += stride;
    const [centerX, centerY] = [columns[list[at]], rows[list[at]]];

    const call = ++this.calls;
    let newEnd = first;
    for (at = first; at < end; at += stride) {
      const plane = planes[list[at]];
      const x = columns[list[at]] - centerX;
      const y = rows[list[at]] - centerY;
      if (isScenery[plane] && (x * x >= RADIUS * RADIUS || y * y >= RADIUS * RADIUS)) continue;
      const place = (clampToSquare(y) * CENTERED_SIDE + clampToSquare(x)) * isScenery.length + plane;
      if (listedBy[place] === call) continue;
      listedBy[place] = call;
      list[newEnd] = place;
      newEnd += stride;
    }
    return newEnd;
  }
}

const clampToSquare = (offset: number): number => Math.min(Math.max(offset + RADIUS, 0), 2 * RADIUS);

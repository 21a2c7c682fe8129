// What the `grid` and `local` observations share: a plane of zeros and ones for each kind of thing.
import { z } from 'zod';
import type { BoxSpace } from '../core/spaces.js';
import { Direction, type Exits, allows, opposite } from '../engine/direction.js';
import type { Game } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import { Cell } from '../engine/maze.js';
import { Field, Ghost, type GhostAt, Mode, ghostAt } from '../engine/state.js';
import { type ObservationContext, PACMAN, type Viewer } from './encoder.js';
import { Warning } from './scales.js';

export const enum Plane {
  Wall,
  Door,
  Dot,
  PowerPellet,
  Fruit,
  Pacman,
  /** A trail is the tile just behind an actor, which shows its heading. */
  PacmanTrail,
  Ghost,
  FrightenedGhost,
  Eyes,
  GhostTrail,
}

const PLANE_NAMES = [
  ...['wall', 'door', 'dot', 'powerPellet', 'fruit', 'pacman', 'pacmanTrail'],
  ...['ghost', 'frightenedGhost', 'eyes', 'ghostTrail'],
];

export const channelsSetting = z.enum(['last', 'first']).default('last');

/** Where each plane's cells lie in the output, and which of the optional planes there are. */
export class PlaneLayout {
  readonly space: BoxSpace;
  readonly size: number;
  readonly cells: number;
  readonly cellStride: number;
  readonly planeStride: number;
  /** The most marks that `listActors` makes. */
  readonly maxMarks: number;
  private readonly names: string[];
  private readonly wallRight: number;
  private readonly self: number;
  private readonly viewer: Viewer;

  constructor(
    width: number,
    height: number,
    channels: 'first' | 'last',
    context: ObservationContext,
    morePlanes: string[] = [],
  ) {
    const names = (this.names = [...PLANE_NAMES, ...morePlanes]);
    if (context.extent.hasBarriers) names.push('wallRight', 'wallBelow');
    if (context.viewer !== PACMAN) names.push('self');
    this.wallRight = this.planeNamed('wallRight');
    this.self = this.planeNamed('self');
    this.viewer = context.viewer;
    this.cells = width * height;
    this.size = width * height * names.length;
    this.cellStride = channels === 'last' ? names.length : 1;
    this.planeStride = channels === 'last' ? 1 : width * height;
    this.maxMarks = 4 + 3 * context.extent.ghosts;
    const shape = channels === 'last' ? [height, width, names.length] : [names.length, height, width];
    this.space = { type: 'box', shape, dtype: 'uint8', low: 0, high: 1, channels, names };
  }

  planeNamed(name: string): number {
    return this.names.indexOf(name);
  }

  /** Marks the walls between a cell and its neighbours. */
  drawBarriers(out: Uint8Array, at: number, barriers: Exits): void {
    const { planeStride, wallRight } = this;
    if (allows(barriers, Direction.Right)) out[at + wallRight * planeStride] = 1;
    if (allows(barriers, Direction.Down)) out[at + (wallRight + 1) * planeStride] = 1;
  }

  /** Lists everything that moves as marks (see `tileOf` and `planeOf`), and returns how many there are. */
  listActors(game: Game, marks: Int32Array): number {
    const { state, board } = game;
    const { viewer } = this;
    let count = 0;
    marks[count++] = mark(state[Field.Tile], Plane.Pacman);
    count = addTrail(game, state[Field.Tile], state[Field.Heading], Plane.PacmanTrail, marks, count);
    if (state[Field.FruitLeft] > 0) marks[count++] = mark(board.fruitTile, Plane.Fruit);
    for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
      const tile = state[ghost + Ghost.Tile];
      const mode = state[ghost + Ghost.Mode];
      if (mode === Mode.Eaten) {
        marks[count++] = mark(tile, Plane.Eyes);
        continue;
      }
      // A ghost whose fright is running out shows on both planes.
      if (mode === Mode.Frightened) marks[count++] = mark(tile, Plane.FrightenedGhost);
      if (mode !== Mode.Frightened || state[Field.FrightLeft] <= Warning.Ticks)
        marks[count++] = mark(tile, Plane.Ghost);
      count = addTrail(game, tile, state[ghost + Ghost.Heading], Plane.GhostTrail, marks, count);
    }
    if (viewer !== PACMAN && ghostAt(viewer) < game.ghostsEnd) {
      marks[count++] = mark(state[ghostAt(viewer) + Ghost.Tile], this.self);
    }
    return count;
  }
}

export const foodPlane = (cell: Cell): Plane => (cell === Cell.Dot ? Plane.Dot : Plane.PowerPellet);

const mark = (tile: Tile, plane: number): number => (tile << 4) | plane;
export const tileOf = (mark: number): Tile => mark >> 4;
export const planeOf = (mark: number): number => mark & 15;

function addTrail(
  game: Game,
  tile: Tile,
  heading: Direction,
  plane: Plane,
  marks: Int32Array,
  count: number,
): number {
  const { eyeExits, next } = game.board;
  if (!allows(eyeExits[tile], opposite(heading))) return count;
  marks[count] = mark(next[tile * 4 + opposite(heading)], plane);
  return count + 1;
}

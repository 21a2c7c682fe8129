// What a user's own observation may read of a game.
import { unknownName } from '../core/errors.js';
import { hideMergedScore } from '../core/merged-state.js';
import { DIRECTION_NAMES, type DirectionName, allows } from '../engine/direction.js';
import { type Game, ghostsOf } from '../engine/game.js';
import { type Tile, UNREACHABLE } from '../engine/grid.js';
import { type GhostMode, ghostDetails } from '../engine/pacman-state.js';
import { cellNow } from '../engine/phases.js';
import { Field, Ghost } from '../engine/state.js';
import type { Viewer } from './encoder.js';

export type CellName = 'wall' | 'floor' | 'dot' | 'powerPellet' | 'door';
/** By `Cell`. */
const CELL_NAMES: readonly CellName[] = ['wall', 'floor', 'dot', 'powerPellet', 'door'];

/** On a tile, counted from the top left. */
export interface ActorView {
  readonly x: number;
  readonly y: number;
  /** Null for a ghost that has none until it moves. */
  readonly heading: DirectionName | null;
}

export interface GhostActorView extends ActorView {
  readonly mode: GhostMode | 'waiting';
  /** Ticks until it is no longer edible. */
  readonly frightTicks: number;
}

/** One moment of a game, read-only. It is valid only during the call that it is given to. */
export interface GameView {
  readonly width: number;
  readonly height: number;
  readonly pacman: ActorView;
  /** In playing order. */
  readonly ghosts: readonly GhostActorView[];
  /** Whose observation this is: `pacman`, or one of `ghosts` where ghosts are agents. */
  readonly self: ActorView;
  readonly fruit: { readonly x: number; readonly y: number } | null;
  readonly score: number;
  readonly lives: number;
  readonly level: number;
  /** What must still be eaten to clear the board. */
  readonly dotsLeft: number;
  /** An eaten dot is floor, and all beyond the edge is wall. */
  cellAt(x: number, y: number): CellName;
  /** Whether Pac-Man could leave this tile that way. */
  isOpen(x: number, y: number, direction: DirectionName): boolean;
  /** The length of Pac-Man's shortest path to a tile, or Infinity if there is none. */
  stepsTo(x: number, y: number): number;
}

export function viewOf(game: Game, viewer: Viewer): GameView {
  const { state, board } = game;
  const { width, height } = board.maze;
  const tileAt = (x: number, y: number): Tile =>
    Number.isInteger(x) && Number.isInteger(y) && x >= 0 && x < width && y >= 0 && y < height
      ? y * width + x
      : -1;
  const placeOf = (tile: Tile) => ({ x: board.x[tile], y: board.y[tile] });
  const pacman = { ...placeOf(state[Field.Tile]), heading: DIRECTION_NAMES[state[Field.Heading]] };
  const ghosts = ghostsOf(game).map((ghost) => {
    const { heading, mode, frightTicks } = ghostDetails(game, ghost);
    return { ...placeOf(state[ghost + Ghost.Tile]), heading, mode, frightTicks };
  });
  const view: GameView = {
    width,
    height,
    pacman,
    ghosts,
    self: ghosts[viewer] ?? pacman,
    fruit: state[Field.FruitLeft] > 0 ? placeOf(board.fruitTile) : null,
    score: state[Field.Score],
    lives: state[Field.Lives],
    level: state[Field.Level],
    dotsLeft: state[Field.DotsLeft],
    cellAt: (x, y) => (tileAt(x, y) < 0 ? 'wall' : CELL_NAMES[cellNow(game, tileAt(x, y))]),
    isOpen(x, y, direction) {
      if (!DIRECTION_NAMES.includes(direction)) throw unknownName('direction', direction, DIRECTION_NAMES);
      return tileAt(x, y) >= 0 && allows(board.exits[tileAt(x, y)], DIRECTION_NAMES.indexOf(direction));
    },
    stepsTo(x, y) {
      const steps = board.distancesTo(state[Field.Tile])[tileAt(x, y)] ?? UNREACHABLE;
      return steps === UNREACHABLE ? Infinity : steps;
    },
  };
  return hideMergedScore(game, view, 'score');
}

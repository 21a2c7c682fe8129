import type { Allocate } from '../core/buffers.js';
import type { ObservationArray, Space } from '../core/spaces.js';
import type { Extent } from '../engine/extent.js';
import type { Game } from '../engine/game.js';
import type { Tile } from '../engine/grid.js';
import type { PrefetchList } from '../wasm/prefetch.js';
import type { Journal } from './journal.js';

/** Whose observation it is: a ghost's index, or `PACMAN`. */
export type Viewer = number;
export const PACMAN: Viewer = -1;

export interface ObservationContext {
  readonly extent: Extent;
  /** A game of the env, if every episode has the same maze and variant. */
  onlyGame(): Game | null;
  /** The most ticks in an episode. */
  readonly maxTicks: number;
  readonly hasStickyActions: boolean;
  /** How many boards the env keeps for its games to share. With 0, each episode has one of its own. */
  readonly sharedBoards: number;
  readonly viewer: Viewer;
}

/**
 * Keeps the observations of a batch up to date, writing only what has changed.
 * Game `slot` owns the slot-th slice of the output array, which starts as zeros.
 * The result must depend on the game's state alone, and not on how it got there.
 */
export interface Encoder {
  /** The game is on another board. This is never compiled, so it may make objects. `drawBoard` follows. */
  useBoard?(game: Game, slot: number): void;
  /** Fetches into the cache what drawing these games will read of their own boards. */
  prefetch?(list: PrefetchList, games: readonly Game[], first: number, end: number): void;
  /** Draws the walls and the dots that are left: after a reset, a restore or a refill. */
  drawBoard(game: Game, slot: number): void;
  /** The dot or power pellet on `tile` has just been eaten. */
  eraseDot(game: Game, slot: number, tile: Tile): void;
  /** Moves everything else to where it is now. Called once at the end of each step, reset and restore. */
  drawActors(game: Game, slot: number): void;
  /** Whether a game's `drawActors` must come before any call for another game. */
  readonly drawsInOrder?: boolean;
  /** For an encoder that is compiled: a list whose entry for a game `useBoard` changes. */
  readonly perGame?: readonly unknown[];
}

/** An observation with its settings, before any memory is spent on it. */
export interface ObservationPlan {
  readonly space: Space;
  /** The `n` of `discrete` in agent files of version 1. Such an agent reads today's number modulo this. */
  readonly version1Size?: number;
  /** What the encoder keeps for each game besides its output, on mazes of this extent. */
  cacheBytes(extent: Extent): number;
  /** Whether it can show a board beyond the extent that it was planned for. */
  readonly fitsAnyBoard: boolean;
  /** Throws if it cannot show a position that came from outside. */
  checkPosition?(game: Game): void;
  /** What it keeps once, however many games there are. */
  readonly sharedBytes?: number;
  /** For an encoder that keeps a journal: about the most bytes of one game that a step writes. */
  readonly changesAStep?: number;
  /** `out` has the space's type of array, and room for `count` games. Each array that compiled code writes comes from `allocate`. */
  createEncoder(out: ObservationArray, count: number, allocate: Allocate, journal?: Journal): Encoder;
}

/** Checks the user's settings (the option's keys besides `type`), and plans the observation. */
export type ObservationKind = (settings: object, context: ObservationContext) => ObservationPlan;

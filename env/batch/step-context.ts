// What a step of a batch reads and writes.
import type { Variant } from '../config/variant.js';
import type { VecStep } from '../core/buffers.js';
import type { Game } from '../engine/game.js';
import type { PrefetchList } from '../wasm/prefetch.js';

export const enum Status {
  Unstarted,
  Playing,
  Terminated,
  Truncated,
}

/** A ghost that is an agent. */
export interface GhostPlayer {
  readonly index: number;
  readonly actions: Uint8Array;
  readonly results: VecStep;
  /** Its catches, and the times that it was eaten, before the step of the game that is being played. */
  readonly countsBefore: Int32Array;
}

/** A batch's games, its settings, and the arrays that a step reads and writes. */
export interface StepContext {
  readonly games: Game[];
  readonly variants: readonly Variant[];
  readonly variantIds: Uint16Array;
  readonly status: Uint8Array;
  /** Pac-Man's. */
  readonly actions: Uint8Array;
  readonly results: VecStep;
  readonly ghostPlayers: readonly GhostPlayer[];
  /** The `steering` that all the games share. It is rewritten before each one's step. */
  readonly steering: Uint8Array;
  /** The bits of each game's events in the latest step. Most steps have none, and so write no info. */
  readonly events: Int32Array;
  /** For each game, `eatenTilesAGame` entries for the tiles where Pac-Man ate in that step. */
  readonly eatenTiles: Int32Array;
  readonly eatenTilesAGame: number;
  /** Room to list the games whose boards have changed. */
  readonly changed: Int32Array;
  /** Null unless prefetching pays: in compiled code, with a board for each game. */
  readonly prefetchList: PrefetchList | null;
  /** The games that `listEnded` found. */
  readonly ended: Int32Array;
  /** What the 'same-step' autoreset keeps of a game that has ended. */
  readonly finalObservations: readonly { from: Uint8Array; to: Uint8Array; size: number }[];
  readonly finalInfos: readonly { from: Int32Array; to: Int32Array }[];
}

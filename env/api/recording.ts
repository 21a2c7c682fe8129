// The replay format, and the log that a game keeps so that it can give one.
import type { Game } from '../engine/game.js';
import { Field, Ghost, type GhostAt } from '../engine/state.js';
import type { StartState } from '../engine/pacman-state.js';
import type { ParallelOptions } from './parallel-env.js';
import { FORMATS, toBase64 } from '../core/stored.js';

export const REPLAY_VERSION = 1;

/** An episode as plain JSON. It starts from `snapshot` if it has one, and else from a reset. */
export interface Replay {
  readonly format: 'pacman-gym-replay';
  readonly version: number;
  readonly envId: string;
  readonly options: ParallelOptions;
  readonly seed?: string;
  readonly mazeId?: number;
  readonly state?: StartState;
  /** In base 64. */
  readonly snapshot?: string;
  /** A digit for each step. */
  readonly actions: string;
  /** For a parallel game: for each step, a digit for each ghost that is an agent. */
  readonly ghostActions?: string;
  /** Two characters of the position's hash after each step, which show where a playback diverges. */
  readonly checks: string;
  /** The whole hash of the last position. */
  readonly hash: string;
}

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

const HASHED_FIELDS = [
  ...[Field.Tile, Field.Heading, Field.Progress, Field.Score, Field.Lives, Field.Level],
  ...[Field.DotsLeft, Field.FrightLeft, Field.Tick, Field.RandomLow, Field.RandomHigh],
];

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x01000193);
  return product ^ (product >>> 15);
}

/** Stored replays hold this hash, so it reads named fields: the state's layout may change and leave it as it is. */
export function hashPosition({ state, ghostsEnd }: Game): number {
  let hash = 0x811c9dc5 | 0;
  for (const field of HASHED_FIELDS) hash = mix(hash, state[field]);
  for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
    hash = mix(hash, state[ghost + Ghost.Tile]);
    hash = mix(hash, state[ghost + Ghost.Heading]);
    hash = mix(hash, state[ghost + Ghost.Mode]);
  }
  return hash >>> 0;
}

export const checkOf = (hash: number): string => DIGITS[hash & 63] + DIGITS[(hash >>> 6) & 63];
export const hashText = (hash: number): string => hash.toString(16).padStart(8, '0');

interface Beginning {
  readonly seed?: string;
  readonly mazeId?: number;
  readonly state?: StartState;
  readonly snapshot?: Uint8Array;
}

export class Recording {
  /** For each step, the action in the low three bits and twelve bits of the hash above them. */
  private readonly steps: number[] = [];
  private ghostActions = '';

  constructor(private readonly beginning: Beginning) {}

  add(action: number, ghostActions: string, hash: number): void {
    this.steps.push(((hash & 0xfff) << 3) | action);
    this.ghostActions += ghostActions;
  }

  toReplay(envId: string, options: ParallelOptions, hash: number): Replay {
    const { snapshot, ...reset } = this.beginning;
    const replay: Replay = {
      format: FORMATS.replay,
      version: REPLAY_VERSION,
      envId,
      // The memory limit belongs to a machine, not to a game.
      options: { ...options, memoryLimit: undefined },
      ...reset,
      snapshot: snapshot && toBase64(snapshot),
      actions: this.steps.map((step) => step & 7).join(''),
      ghostActions: options.players && this.ghostActions,
      checks: this.steps.map((step) => checkOf(step >> 3)).join(''),
      hash: hashText(hash),
    };
    return JSON.parse(JSON.stringify(replay)) as Replay;
  }
}

// The replay format, and the log that a game keeps so that it can give one.
import { toBase64 } from '@exodus/bytes/base64.js';
import type { ParallelOptions } from '../config/options.js';
import { PacmanGymError } from '../core/errors.js';
import { FORMATS } from '../core/stored.js';
import type { Game } from '../engine/game.js';
import type { StartState } from '../engine/pacman-state.js';
import { Field, Ghost, type GhostAt } from '../engine/state.js';

export const REPLAY_VERSION = 1;

/** An episode as plain JSON. It starts from `snapshot` if it has one, and else from a reset. */
export interface Replay {
  readonly format: 'pacman-gym-replay';
  readonly version: number;
  readonly envId: string;
  readonly options: ParallelOptions;
  readonly seed?: string;
  readonly mazeId?: number;
  readonly variantId?: number;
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

const BASE_64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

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

/** The 12 bits of a position's hash that a replay keeps for each step. */
export const checkOf = (hash: number): string => BASE_64[hash & 63] + BASE_64[(hash >>> 6) & 63];
export const hashText = (hash: number): string => hash.toString(16).padStart(8, '0');

/** How an episode started: from a reset, or from a snapshot. */
export interface Beginning {
  readonly seed?: string;
  readonly mazeId?: number;
  readonly variantId?: number;
  readonly state?: StartState;
  readonly snapshot?: Uint8Array;
}

/** A replay's text must fit in a string, with room to spare. */
const MAX_LOG_BYTES = 2 ** 26;
const ZERO = '0'.charCodeAt(0);

/** The log of one episode. One that outgrows its room is dropped, and the episode goes on. */
export class Recording {
  /** For each step, as text: the two characters of its check, Pac-Man's action, and an action for each ghost that is an agent. */
  private log: Uint8Array | null = new Uint8Array(0);
  private steps = 0;
  private readonly stepBytes: number;

  constructor(
    private readonly beginning: Beginning,
    private readonly beginningBytes: number,
    ghostAgents: number,
  ) {
    this.stepBytes = 3 + ghostAgents;
  }

  get bytes(): number {
    return this.beginningBytes + (this.log?.length ?? 0);
  }

  /** `actions` has Pac-Man's first. The log may take `room` bytes in all. */
  add(actions: readonly number[], hash: number, room: number): void {
    const at = this.steps++ * this.stepBytes;
    if (this.log && at + this.stepBytes > this.log.length) {
      const bytes = Math.floor(Math.min(2 * at + 1024, MAX_LOG_BYTES, room - this.beginningBytes));
      const grown = bytes >= at + this.stepBytes ? new Uint8Array(bytes) : null;
      grown?.set(this.log);
      this.log = grown;
    }
    const { log } = this;
    if (log === null) return;
    const check = checkOf(hash);
    log[at] = check.charCodeAt(0);
    log[at + 1] = check.charCodeAt(1);
    for (let agent = 0; agent < actions.length; agent++) log[at + 2 + agent] = ZERO + actions[agent];
  }

  toReplay(envId: string, options: ParallelOptions, hash: number): Replay {
    const { log, steps, stepBytes } = this;
    if (log === null) {
      throw new PacmanGymError(
        `This episode's ${steps} steps are too many to keep for a replay, whose log must fit in memoryLimit and in ` +
          `${MAX_LOG_BYTES / 2 ** 20} MB. Call restore(snapshot()) to start a new replay from here.`,
      );
    }
    const columns = (first: number, count: number): string =>
      new TextDecoder().decode(
        new Uint8Array(steps * count).map(
          (_, at) => log[Math.floor(at / count) * stepBytes + first + (at % count)],
        ),
      );
    const { snapshot, ...reset } = this.beginning;
    const replay: Replay = {
      format: FORMATS.replay,
      version: REPLAY_VERSION,
      envId,
      // The memory limit belongs to a machine, not to a game.
      options: { ...options, memoryLimit: undefined },
      ...reset,
      snapshot: snapshot && toBase64(snapshot),
      actions: columns(2, 1),
      ghostActions: options.players && columns(3, stepBytes - 3),
      checks: columns(0, 2),
      hash: hashText(hash),
    };
    return JSON.parse(JSON.stringify(replay)) as Replay;
  }
}

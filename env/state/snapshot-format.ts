// A snapshot is: "PGYM", the header's length, a JSON header, each game's state words and frame stacks,
// and a checksum of all before it. Numbers are little-endian.
import { z } from 'zod';
import CRC32 from 'crc-32';
import type { EpisodeChoice } from '../batch/episode-sampler.js';
import { Status } from '../batch/step-context.js';
import { PacmanGymError } from '../core/errors.js';
import { fieldsOf, refuseNewer } from '../core/stored.js';
import type { StartState } from '../engine/pacman-state.js';
import { Field } from '../engine/state.js';

const MAGIC = 0x4d594750;
/** Version 2 adds variants and next episodes. A snapshot with neither is written as version 1. */
const VERSION = 2;

const HEADER = z.object({
  version: z.int().min(1),
  envId: z.string(),
  game: z.number(),
  view: z.number(),
  stackBytes: z.int().min(0),
  /** In place of `game`, a hash for each variant. */
  variants: z.array(z.number()).optional(),
  settings: z.array(z.number()).optional(),
  variantIds: z.array(z.int().min(0)).optional(),
  /** A game's index, and the variant and maze that were asked for its next episode. */
  next: z.array(z.tuple([z.int(), z.int().nullable(), z.int().nullable()])).default([]),
  /** The states that gave some games their maze. */
  mazes: z.array(z.unknown()),
  /** Each game's status, its number of words, and its place in `mazes` or -1. */
  games: z
    .array(z.tuple([z.int().min(Status.Playing).max(Status.Truncated), z.int().min(Field.Ghosts), z.int()]))
    .min(1),
});

export interface SavedGame {
  readonly status: Status;
  readonly state: Uint8Array;
  /** Each viewer's stacked observation, end to end. */
  readonly stacks: Uint8Array;
  /** The state that gave the game its maze, if one did. */
  readonly given?: StartState;
  readonly variantId: number;
  readonly next?: EpisodeChoice;
}

export interface Snapshot {
  readonly envId: string;
  /** For each variant, a hash of its rules and mazes. A game's must match one of the env's. */
  readonly variants: readonly number[];
  /** For each variant, a hash of its steps and rewards, which tells apart those with the same rules. */
  readonly settings?: readonly number[];
  /** A hash of the stacked observations' shapes. The stacks are used only if it matches. */
  readonly view: number;
  readonly games: readonly SavedGame[];
}

export function concatenate(parts: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
  return bytes;
}

/** The states that gave these games their mazes, each once. */
const givenStatesOf = (games: readonly SavedGame[]): StartState[] => [
  ...new Set(games.flatMap(({ given }) => given ?? [])),
];

export function encodeSnapshot({ envId, variants, settings, view, games }: Snapshot): Uint8Array {
  const next = games.flatMap((game, index) =>
    game.next ? [[index, game.next.variantId, game.next.mazeId]] : [],
  );
  const isPlain = variants.length === 1 && next.length === 0;
  const mazes = givenStatesOf(games);
  const places = new Map<unknown, number>(mazes.map((state, place) => [state, place]));
  const header = new TextEncoder().encode(
    JSON.stringify({
      version: isPlain ? 1 : VERSION,
      envId,
      game: variants[0],
      view,
      stackBytes: games[0].stacks.length,
      mazes,
      games: games.map(({ status, state, given }) => [status, state.length / 4, places.get(given) ?? -1]),
      ...(!isPlain && { variants, settings, variantIds: games.map(({ variantId }) => variantId), next }),
    }),
  );
  const body = games.flatMap(({ state, stacks }) => [state, stacks]);
  const bytes = concatenate([new Uint8Array(8), header, ...body, new Uint8Array(4)]);
  const data = new DataView(bytes.buffer);
  data.setInt32(0, MAGIC, true);
  data.setInt32(4, header.length, true);
  data.setInt32(bytes.length - 4, CRC32.buf(bytes.subarray(0, -4)), true);
  return bytes;
}

export const damagedSnapshot = (): PacmanGymError =>
  new PacmanGymError(
    'The snapshot is damaged or cut short. Restore the bytes exactly as snapshot() gave them.',
  );

/** Checks that the bytes are whole, and that they hold `count` games. */
export function decodeSnapshot(bytes: Uint8Array, count: number): Snapshot {
  const isBytes = ArrayBuffer.isView(bytes) && bytes.BYTES_PER_ELEMENT === 1 && bytes.length >= 12;
  const data = isBytes ? new DataView(bytes.buffer, bytes.byteOffset, bytes.length) : null;
  if (data?.getInt32(0, true) !== MAGIC) {
    throw new PacmanGymError('This is not a snapshot. restore() takes the bytes that snapshot() returns.');
  }
  if (CRC32.buf(bytes.subarray(0, -4)) !== data.getInt32(bytes.length - 4, true)) throw damagedSnapshot();
  let at = 8 + data.getUint32(4, true);
  const json = fieldsOf(new TextDecoder().decode(bytes.subarray(8, at)), () => damagedSnapshot().message);
  refuseNewer('The snapshot', json.version, VERSION);
  const header = HEADER.safeParse(json).data;
  if (header === undefined) throw damagedSnapshot();
  if (header.games.length !== count) {
    throw new PacmanGymError(
      `The snapshot holds ${header.games.length} games, and ${count} are to be restored. ` +
        'Restore a batch into one of its size, and a single game with { index }.',
    );
  }
  const next = new Map(header.next.map(([index, variantId, mazeId]) => [index, { variantId, mazeId }]));
  const games = header.games.map(([status, words, place], index) => ({
    variantId: header.variantIds?.[index] ?? 0,
    next: next.get(index),
    status,
    state: bytes.subarray(at, (at += 4 * words)),
    stacks: bytes.subarray(at, (at += header.stackBytes)),
    given: header.mazes[place] as StartState | undefined,
  }));
  if (at + 4 !== bytes.length || givenStatesOf(games).length !== header.mazes.length) throw damagedSnapshot();
  return { ...header, variants: header.variants ?? [header.game], games };
}

/** One snapshot of the games of several batches, which hold `counts` games each. */
export function joinSnapshots(parts: readonly Uint8Array[], counts: readonly number[]): Uint8Array {
  const decoded = parts.map((part, index) => decodeSnapshot(part, counts[index]));
  // Each batch has its own copy of a given state.
  const copies = new Map<string, StartState>();
  const share = (given: StartState): StartState => {
    const text = JSON.stringify(given);
    return copies.get(text) ?? (copies.set(text, given), given);
  };
  const games = decoded.flatMap(({ games }) => {
    const shared = new Map(givenStatesOf(games).map((given) => [given, share(given)]));
    return games.map((game) => (game.given ? { ...game, given: shared.get(game.given) } : game));
  });
  return encodeSnapshot({ ...decoded[0], games });
}

/** Undoes `joinSnapshots`. */
export function splitSnapshot(bytes: Uint8Array, counts: readonly number[]): Uint8Array[] {
  const whole = decodeSnapshot(
    bytes,
    counts.reduce((sum, count) => sum + count),
  );
  let first = 0;
  return counts.map((count) =>
    encodeSnapshot({ ...whole, games: whole.games.slice(first, (first += count)) }),
  );
}

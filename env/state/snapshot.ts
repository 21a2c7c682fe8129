// A snapshot is: "PGYM", the header's length, a JSON header, each game's state words and frame stacks,
// and a checksum of all before it. Numbers are little-endian.
import CRC32 from 'crc-32';
import { z } from 'zod';
import type { Batch } from '../batch/batch.js';
import { Status } from '../batch/step-loop.js';
import type { Setup } from '../config/setup.js';
import { PacmanGymError, show } from '../core/errors.js';
import type { EpisodeKey } from '../core/seed.js';
import { type Space, bytesOf } from '../core/spaces.js';
import { refuseNewer } from '../core/stored.js';
import type { Board } from '../engine/board.js';
import type { Start } from '../engine/maze.js';
import type { StartState } from '../engine/pacman-state.js';
import { isPlayable } from '../engine/playable.js';
import { Field, wordsFor } from '../engine/state.js';
import { checkMazeId } from '../mazes/maze-pool.js';
import { GIVEN_MAZE, boardOfState, givenStates } from './given-start.js';

const MAGIC = 0x4d594750;
const VERSION = 1;

const HEADER = z.object({
  version: z.literal(VERSION),
  envId: z.string(),
  /** A hash of the rules and mazes, which must match. */
  game: z.number(),
  /** A hash of the stacked observations' shapes. The stacks are used only if it matches. */
  view: z.number(),
  stackBytes: z.int().min(0),
  /** The states that gave some games their maze. */
  mazes: z.array(z.unknown()),
  games: z.array(
    z.tuple([z.int().min(Status.Playing).max(Status.Truncated), z.int().min(Field.Ghosts), z.int()]),
  ),
});

// Stored snapshots hold the two hashes below. So they read named fields in a fixed order, and only those rules that
// differ from the defaults: a field or a rule that a later release adds must leave them as they are.

const gameHashes = new WeakMap<Setup, number>();

const describeStart = ({ at, heading, role }: Start): unknown[] => [at, heading, role];

const describeSpace = (space: Space): unknown[] =>
  space.type === 'box' ? [space.shape, space.dtype, space.channels, space.names] : [space.n];

/** Covers all that decides how a game goes on, and leaves out how it is observed and rewarded. */
function hashGame(setup: Setup): number {
  let hash = gameHashes.get(setup);
  if (hash === undefined) {
    const { ruleSet, rules, options, pool, extent } = setup;
    const numbers = Object.entries(rules).filter(
      ([name, value]) => value !== Reflect.get(ruleSet.defaults, name),
    );
    // One name means that mind for every ghost.
    const { ghostMinds } = options;
    const minds = typeof ghostMinds === 'string' ? new Array(extent.ghosts).fill(ghostMinds) : ghostMinds;
    hash = CRC32.str(JSON.stringify([ruleSet.name, numbers.sort(), minds, extent.ghosts]));
    for (const maze of pool.examples) {
      const { width, wraps, pacman, ghosts, secondPlayer, route, landmarks } = maze;
      const starts = [pacman, ...ghosts].map(describeStart);
      const places = [width, wraps, starts, secondPlayer, route, landmarks?.fruit, landmarks?.noUp];
      hash = CRC32.str(JSON.stringify(places), CRC32.buf(maze.cells, hash));
      if (maze.barriers) hash = CRC32.buf(maze.barriers, hash);
    }
    gameHashes.set(setup, hash);
  }
  return hash;
}

const hashView = ({ views }: Batch): number =>
  CRC32.str(JSON.stringify(views.map(({ plan }) => describeSpace(plan.space))));

/** A game's stacked observations are the only thing about it that its state does not give. */
function stacksOf({ setup, views }: Batch, slot: number): Uint8Array[] {
  if ((setup.options.frameStack ?? 1) === 1) return [];
  return views.map(({ plan, observations }) => {
    const size = bytesOf(plan.space);
    return new Uint8Array(observations.buffer, observations.byteOffset + slot * size, size);
  });
}

const totalLength = (parts: Uint8Array[]): number => parts.reduce((sum, part) => sum + part.length, 0);

export function takeSnapshot(batch: Batch, slots: readonly number[]): Uint8Array {
  const boards: Board[] = [];
  const parts: Uint8Array[] = [];
  const games = slots.map((slot) => {
    const { state, board } = batch.games[slot];
    parts.push(new Uint8Array(state.buffer, state.byteOffset, state.byteLength), ...stacksOf(batch, slot));
    if (state[Field.MazeId] === GIVEN_MAZE && !boards.includes(board)) boards.push(board);
    return [batch.status[slot], state.length, boards.indexOf(board)];
  });
  const stackBytes = totalLength(stacksOf(batch, 0));
  const header = new TextEncoder().encode(
    JSON.stringify({
      version: VERSION,
      envId: batch.setup.id,
      game: hashGame(batch.setup),
      view: stackBytes && hashView(batch),
      stackBytes,
      mazes: boards.map((board) => givenStates.get(board)),
      games,
    }),
  );
  const bytes = new Uint8Array(12 + header.length + totalLength(parts));
  const data = new DataView(bytes.buffer);
  data.setInt32(0, MAGIC, true);
  data.setInt32(4, header.length, true);
  let at = 8;
  for (const part of [header, ...parts]) {
    bytes.set(part, at);
    at += part.length;
  }
  data.setInt32(at, CRC32.buf(bytes.subarray(0, at)), true);
  return bytes;
}

const damaged = (): PacmanGymError =>
  new PacmanGymError(
    'The snapshot is damaged or cut short. Restore the bytes exactly as snapshot() gave them.',
  );

function readHeader(bytes: Uint8Array): z.infer<typeof HEADER> & { bodyAt: number } {
  const data = ArrayBuffer.isView(bytes)
    ? new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : null;
  if (
    data === null ||
    bytes.BYTES_PER_ELEMENT !== 1 ||
    bytes.length < 12 ||
    data.getInt32(0, true) !== MAGIC
  ) {
    throw new PacmanGymError('This is not a snapshot. restore() takes the bytes that snapshot() returns.');
  }
  if (CRC32.buf(bytes.subarray(0, -4)) !== data.getInt32(bytes.length - 4, true)) throw damaged();
  const bodyAt = 8 + data.getUint32(4, true);
  let json: { version?: unknown } | null;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes.subarray(8, bodyAt)));
  } catch {
    throw damaged();
  }
  refuseNewer('The snapshot', json?.version, VERSION);
  const header = HEADER.safeParse(json).data;
  if (header === undefined) throw damaged();
  const bodyBytes = header.games.reduce((sum, [, words]) => sum + 4 * words + header.stackBytes, 0);
  if (bodyAt + bodyBytes + 4 !== bytes.length) throw damaged();
  return { ...header, bodyAt };
}

/** Checks a whole snapshot, and only then puts its games into `slots`. A key gives a game new chance. */
export function restoreSnapshot(
  batch: Batch,
  bytes: Uint8Array,
  slots: readonly number[],
  keys: readonly (EpisodeKey | null)[],
): void {
  const { setup } = batch;
  const header = readHeader(bytes);
  if (header.game !== hashGame(setup)) {
    const source = header.envId === setup.id ? 'other rules, ghosts or mazes' : show(header.envId);
    throw new PacmanGymError(
      `The snapshot is of ${source}. Restore it in an env made with the same id and options.`,
    );
  }
  if (header.games.length !== slots.length || header.mazes.length > slots.length) {
    throw new PacmanGymError(
      `The snapshot holds ${header.games.length} games, and ${slots.length} are to be restored. ` +
        'Restore a batch into one of its size, and a single game with { index }.',
    );
  }

  const givenBoards = header.mazes.map((state) => boardOfState(batch, (state ?? {}) as StartState));
  const usesStacks = header.view === hashView(batch) && header.stackBytes === totalLength(stacksOf(batch, 0));
  let at = header.bodyAt;
  const saved = header.games.map(([status, words, given]) => {
    const state = new Int32Array(new Uint8Array(bytes.subarray(at, (at += 4 * words))).buffer);
    const stacks = bytes.subarray(at, (at += header.stackBytes));
    const mazeId = state[Field.MazeId];
    if (mazeId !== GIVEN_MAZE) checkMazeId(setup.pool, mazeId);
    const board = mazeId === GIVEN_MAZE ? givenBoards[given] : setup.board(mazeId);
    if (board === undefined || words < wordsFor(board.ghosts.length, board.dotTiles.length)) throw damaged();
    const isConsistent = status !== Status.Playing || state[Field.Outcome] === 0;
    if (!isConsistent || !isPlayable(setup.createGame(board, state))) throw damaged();
    return { status, state, stacks, board };
  });

  saved.forEach(({ status, state, stacks, board }, index) => {
    const slot = slots[index];
    const game = batch.moveTo(slot, board);
    // At step 0 a frame stack fills with the present frame, so nothing of the game that was here stays in it.
    game.state.fill(0).set(state.subarray(0, game.state.length));
    game.state[Field.Steps] = 0;
    batch.show(slot, status);
    game.state[Field.Steps] = state[Field.Steps];
    if (keys[index]) batch.seed(slot, keys[index]);
    let from = 0;
    for (const stack of usesStacks ? stacksOf(batch, slot) : [])
      stack.set(stacks.subarray(from, (from += stack.length)));
  });
}

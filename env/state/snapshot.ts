// Takes a batch's games out as a snapshot, and puts them back.
import CRC32 from 'crc-32';
import type { Batch } from '../batch/batch.js';
import { Status } from '../batch/step-loop.js';
import type { Setup } from '../config/setup.js';
import { PacmanGymError, show } from '../core/errors.js';
import type { EpisodeKey } from '../core/seed.js';
import { type Space, bytesOf } from '../core/spaces.js';
import type { Board } from '../engine/board.js';
import type { Start } from '../engine/maze.js';
import { isPlayable } from '../engine/playable.js';
import { Field, Outcome, wordsFor } from '../engine/state.js';
import { checkMazeId } from '../mazes/maze-pool.js';
import { GIVEN_MAZE, boardsOfStates } from './given-start.js';
import {
  type SavedGame,
  concatenate,
  damagedSnapshot,
  decodeSnapshot,
  encodeSnapshot,
} from './snapshot-format.js';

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

export function takeSnapshot(batch: Batch, slots: readonly number[]): Uint8Array {
  const { setup } = batch;
  const games = slots.map((slot): SavedGame => {
    const { state, board } = batch.games[slot];
    return {
      status: batch.status[slot],
      state: new Uint8Array(state.buffer, state.byteOffset, state.byteLength),
      stacks: concatenate(stacksOf(batch, slot)),
      given: setup.givenStates.get(board),
    };
  });
  const view = games[0].stacks.length && hashView(batch);
  return encodeSnapshot({ envId: setup.id, game: hashGame(setup), view, games });
}

/**
 * Checks a whole snapshot, and returns the function that then puts its games into `slots`.
 * A key gives a game new chance.
 */
export function prepareRestore(
  batch: Batch,
  bytes: Uint8Array,
  slots: readonly number[],
  keys: readonly (EpisodeKey | null)[],
): () => void {
  const { setup } = batch;
  const snapshot = decodeSnapshot(bytes, slots.length);
  if (snapshot.game !== hashGame(setup)) {
    const source = snapshot.envId === setup.id ? 'other rules, ghosts or mazes' : show(snapshot.envId);
    throw new PacmanGymError(
      `The snapshot is of ${source}. Restore it in an env made with the same id and options.`,
    );
  }
  const states = [...new Set(snapshot.games.flatMap(({ given }) => given ?? []))];
  const givenBoards = new Map<unknown, Board>(
    boardsOfStates(batch, states).map((board, index) => [states[index], board]),
  );
  const usesStacks =
    snapshot.view === hashView(batch) &&
    snapshot.games[0].stacks.length === concatenate(stacksOf(batch, 0)).length;

  const checked = snapshot.games.map(({ status, given, ...saved }) => {
    const state = new Int32Array(new Uint8Array(saved.state).buffer);
    const mazeId = state[Field.MazeId];
    if (mazeId !== GIVEN_MAZE) checkMazeId(setup.pool, mazeId);
    const board = mazeId === GIVEN_MAZE ? givenBoards.get(given) : setup.board(mazeId);
    if (!board || state.length < wordsFor(board.ghosts.length, board.dotTiles.length))
      throw damagedSnapshot();
    const game = setup.createGame(board, state);
    if ((status === Status.Playing && state[Field.Outcome] !== Outcome.Playing) || !isPlayable(game))
      throw damagedSnapshot();
    batch.views[0].plan.checkPosition?.(game);
    return game;
  });

  return () =>
    checked.forEach(({ state, board }, index) => {
      const slot = slots[index];
      const { status, stacks } = snapshot.games[index];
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

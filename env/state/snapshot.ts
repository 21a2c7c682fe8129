// Takes a batch's games out as a snapshot, and puts them back.
import CRC32 from 'crc-32';
import type { Batch } from '../batch/batch.js';
import { Status } from '../batch/step-context.js';
import type { Lineup } from '../config/lineup.js';
import type { Setup } from '../config/setup.js';
import type { Variant } from '../config/variant.js';
import { asBytes } from '../core/buffers.js';
import { PacmanGymError, show } from '../core/errors.js';
import type { EpisodeKey } from '../core/seed.js';
import type { Space } from '../core/spaces.js';
import type { Board } from '../engine/board.js';
import { seedChance } from '../engine/chance.js';
import type { Game } from '../engine/game.js';
import type { Start } from '../engine/maze.js';
import type { StartState } from '../engine/pacman-state.js';
import { isPlayable } from '../engine/playable.js';
import { Field, Outcome, wordsFor } from '../engine/state.js';
import { type MazePool, checkMazeId } from '../mazes/maze-pool.js';
import { FrameStack } from '../observations/frame-stack.js';
import { GIVEN_MAZE, boardsOfStates } from './given-start.js';
import {
  type SavedGame,
  type Snapshot,
  concatenate,
  damagedSnapshot,
  decodeSnapshot,
  encodeSnapshot,
} from './snapshot-format.js';

// Stored snapshots hold the two hashes below. So they read named fields in a fixed order, and only those rules that
// differ from the defaults: a field or a rule that a later release adds must leave them as they are.

const gameHashes = new WeakMap<Variant, number>();

const describeStart = ({ at, heading, role }: Start): unknown[] => [at, heading, role];

const describeSpace = (space: Space): unknown[] =>
  space.type === 'box' ? [space.shape, space.dtype, space.channels, space.names] : [space.n];

/** Covers all that decides how a game goes on, and leaves out how it is observed and rewarded. */
function hashGame(variant: Variant, pool: MazePool): number {
  let hash = gameHashes.get(variant);
  if (hash === undefined) {
    const { ruleSet, rules, options } = variant;
    const { extent } = variant.lineup;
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
    gameHashes.set(variant, hash);
  }
  return hash;
}

const hashView = ({ views }: Batch): number =>
  CRC32.str(JSON.stringify(views.map(({ plan }) => describeSpace(plan.space))));

const frameStacksOf = ({ views }: Batch): FrameStack[] =>
  views.map(({ encoder }) => encoder).filter((encoder) => encoder instanceof FrameStack);

const stacksOf = (batch: Batch, slot: number): Uint8Array =>
  concatenate(frameStacksOf(batch).map((stack) => stack.save(slot)));

const hashVariants = ({ variants, pool }: Setup): number[] =>
  variants.map((variant) => hashGame(variant, pool));

const settingsHashes = new WeakMap<Setup, number[]>();

function hashSettings(setup: Setup): number[] {
  const hashes =
    settingsHashes.get(setup) ??
    setup.variants.map((variant) => {
      const steps = [variant.frameSkip, variant.stickyActions, variant.terminalOnLifeLoss, variant.maxSteps];
      return CRC32.str(JSON.stringify([steps, variant.rewardsScore, variant.weights, variant.ghostWeights]));
    });
  settingsHashes.set(setup, hashes);
  return hashes;
}

export function takeSnapshot(batch: Batch, slots: readonly number[]): Uint8Array {
  const { setup } = batch;
  const games = slots.map((slot): SavedGame => ({
    status: batch.status[slot],
    state: asBytes(batch.games[slot].state),
    stacks: stacksOf(batch, slot),
    given: setup.givenStates.get(batch.games[slot].board)?.state,
    variantId: batch.variantIds[slot],
    next: batch.sampler.choiceOf(slot),
  }));
  const view = games[0].stacks.length && hashView(batch);
  return encodeSnapshot({
    envId: setup.id,
    variants: hashVariants(setup),
    settings: hashSettings(setup),
    view,
    games,
  });
}

/** The snapshot's games, with the ids that their variants have in this env. */
function withOwnVariantIds({ envId, variants, settings, games }: Snapshot, setup: Setup): SavedGame[] {
  const own = hashVariants(setup);
  const ownSettings = hashSettings(setup);
  const ownIdOf = (id: number): number => {
    // Any variant with the same rules will do. The best has the same settings, and then the same place.
    const isAlike = (at: number): boolean => at < own.length && own[at] === variants[id];
    const isSame = (at: number): boolean => isAlike(at) && ownSettings[at] === settings?.[id];
    if (isSame(id)) return id;
    const places = [id, ...own.keys()];
    const found = places.find(isSame) ?? places.find(isAlike);
    if (found !== undefined) return found;
    const source = envId === setup.id ? 'other rules, ghosts or mazes' : show(envId);
    throw new PacmanGymError(
      `The snapshot is of ${source}. Restore it in an env made with the same id and options.`,
    );
  };
  return games.map(({ variantId, next, ...game }) => ({
    ...game,
    variantId: ownIdOf(variantId),
    next: next?.variantId == null ? next : { ...next, variantId: ownIdOf(next.variantId) },
  }));
}

/** The board of each game that a state gave its maze. Games with one state and one lineup share theirs. */
function givenBoardsOf(games: readonly SavedGame[], batch: Batch): (Board | undefined)[] {
  const wanted: [StartState, Lineup][] = [];
  const places = games.map(({ given, variantId }) => {
    if (given === undefined) return -1;
    const { lineup } = batch.setup.variants[variantId];
    const place = wanted.findLastIndex((each) => each[0] === given && each[1] === lineup);
    return place >= 0 ? place : wanted.push([given, lineup]) - 1;
  });
  const boards = boardsOfStates(batch, wanted);
  return places.map((place) => boards[place]);
}

function checkGame({ setup, views }: Batch, saved: SavedGame, givenBoard?: Board): Game {
  const variant = setup.variants[saved.variantId];
  const state = new Int32Array(new Uint8Array(saved.state).buffer);
  const mazeId = state[Field.MazeId];
  if (mazeId !== GIVEN_MAZE) checkMazeId(setup.pool, mazeId);
  if (saved.next?.mazeId != null) checkMazeId(setup.pool, saved.next.mazeId);
  const board = mazeId === GIVEN_MAZE ? givenBoard : variant.lineup.board(mazeId);
  if (!board || state.length < wordsFor(board.ghosts.length, board.dotTiles.length)) throw damagedSnapshot();
  const game = variant.createGame(board, state);
  const isConsistent = saved.status !== Status.Playing || state[Field.Outcome] === Outcome.Playing;
  if (!isConsistent || !isPlayable(game)) throw damagedSnapshot();
  views[0].plan.checkPosition?.(game);
  return game;
}

/** Checks a whole snapshot, and returns the function that then puts its games into `slots`. A key reseeds a game. */
export function prepareRestore(
  batch: Batch,
  bytes: Uint8Array,
  slots: readonly number[],
  keys: readonly (EpisodeKey | null)[],
): () => void {
  const snapshot = decodeSnapshot(bytes, slots.length);
  const saved = withOwnVariantIds(snapshot, batch.setup);
  const givenBoards = givenBoardsOf(saved, batch);
  const checked = saved.map((game, index) => checkGame(batch, game, givenBoards[index]));
  const usesStacks =
    snapshot.view === hashView(batch) && saved[0].stacks.length === stacksOf(batch, 0).length;

  return () =>
    slots.forEach((slot, index) => {
      const { status, stacks, variantId, next } = saved[index];
      const { state, board } = checked[index];
      const game = batch.moveTo(slot, variantId, board);
      batch.sampler.forget(slot);
      if (next) batch.sampler.choose(slot, next);
      // At step 0 a frame stack fills with the present frame, so nothing of the game that was here stays in it.
      game.state.fill(0).set(state.subarray(0, game.state.length));
      game.state[Field.Steps] = 0;
      batch.writeResults(slot, status);
      game.state[Field.Steps] = state[Field.Steps];
      if (keys[index]) seedChance(game.state, ...keys[index]);
      let from = 0;
      for (const stack of usesStacks ? frameStacksOf(batch) : [])
        stack.load(slot, stacks.subarray(from, (from += stack.save(slot).length)));
    });
}

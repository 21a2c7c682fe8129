// Many games in one array, stepped into flat buffers. Every kind of env is built on this.
// It trusts its input: Env, VecEnv and ParallelEnv check at the door.
import type { AutoresetMode } from '../config/options.js';
import type { Setup } from '../config/setup.js';
import {
  type Allocate,
  type VecStep,
  allocateObservations,
  allocatePlain,
  allocateStep,
} from '../core/buffers.js';
import { INFO_KEYS, forgetEvents, writeStanding } from '../core/info.js';
import { memoryLimitOf } from '../core/memory-limit.js';
import { DEFAULT_REWARDS } from '../core/rewards.js';
import type { EpisodeKey } from '../core/seed.js';
import { type ObservationArray, sizeOf } from '../core/spaces.js';
import type { Board } from '../engine/board.js';
import { seedChance, seedNextEpisode } from '../engine/chance.js';
import { extentOfBoard, fitsExtent } from '../engine/extent.js';
import { type Game, setBoard } from '../engine/game.js';
import { startGame } from '../engine/phases.js';
import { Event, type Events, Field, wordsFor } from '../engine/state.js';
import { drawMazeId } from '../mazes/maze-pool.js';
import { type Encoder, type ObservationPlan, PACMAN, type Viewer } from '../observations/encoder.js';
import type { Heap } from '../wasm/heap.js';
import { CompiledLoop, JAVASCRIPT_LOOP, type StepLoop } from './compiled-loop.js';
import { MemoryBudget, estimateBytes, heapFor } from './memory.js';
import { type Round, Status } from './step-loop.js';

/** One viewer's observations of every game. */
export interface View {
  readonly plan: ObservationPlan;
  readonly observations: ObservationArray;
  readonly encoder: Encoder;
}

/** A thread's part of a batch in shared memory. */
export interface Share {
  /** @internal */
  readonly heap: Heap;
  readonly actions: Uint8Array;
  readonly status: Uint8Array;
  readonly results: VecStep;
}

export interface BatchSettings {
  readonly autoresetMode?: AutoresetMode;
  /** The ghosts that need observations of their own. */
  readonly ghostViewers?: readonly Viewer[];
  readonly share?: Share;
}

const ALL_EVENTS: Events = -1;

export class Batch {
  readonly games: Game[];
  /** Each game's action for the next step. */
  readonly actions: Uint8Array;
  readonly results: VecStep;
  readonly status: Uint8Array;
  /** Pac-Man's view comes first. */
  readonly views: readonly View[];
  readonly autoresetMode: AutoresetMode;
  readonly memory: MemoryBudget;
  private readonly states: Int32Array;
  private readonly words: number;
  private readonly round: Round;
  private compiled: CompiledLoop | null;
  /** The board that the compiled loop takes each game to be on. */
  private readonly compiledBoards: (Board | null)[];

  constructor(
    readonly setup: Setup,
    readonly count: number,
    { autoresetMode = 'disabled', ghostViewers = [], share }: BatchSettings = {},
  ) {
    const plans = [PACMAN, ...ghostViewers].map((viewer) => setup.planObservation(viewer));
    const keepsFinals = autoresetMode === 'same-step';
    const bytes = estimateBytes(setup, plans, count, keepsFinals);
    this.memory = new MemoryBudget(setup, plans, count, bytes, memoryLimitOf(setup.options));
    this.autoresetMode = autoresetMode;
    const heap = share?.heap ?? heapFor(setup, count, bytes);
    const allocate: Allocate = heap?.allocate ?? allocatePlain;

    this.results = share?.results ?? allocateStep(plans[0].space, count, keepsFinals, allocate);
    this.views = plans.map((plan, index) => {
      const observations =
        index === 0 ? this.results.observations : allocateObservations(plan.space, count, allocate);
      return { plan, observations, encoder: plan.createEncoder(observations, count, allocate) };
    });
    this.actions = share?.actions ?? allocate(Uint8Array, count);
    this.status = share?.status ?? allocate(Uint8Array, count);
    this.words = wordsFor(setup.extent.ghosts, setup.extent.dots);
    this.states = allocate(Int32Array, count * this.words);
    const board = setup.board(setup.pool.first);
    this.games = Array.from({ length: count }, (_, slot) => this.setup.createGame(board, this.sliceOf(slot)));

    const { rewards, frameSkip, stickyActions, terminalOnLifeLoss, maxSteps, hasOwnBoards } = setup;
    this.round = {
      games: this.games,
      actions: this.actions,
      status: this.status,
      results: this.results,
      events: allocate(Int32Array, count),
      meals: allocate(Int32Array, 1 + 2 * count * frameSkip),
      weights: rewards === 'score' ? DEFAULT_REWARDS : rewards,
      rewardsScore: rewards === 'score',
      frameSkip,
      isSticky: stickyActions > 0,
      stickyActions,
      terminalOnLifeLoss,
      maxSteps,
    };
    this.compiled = heap && CompiledLoop.start(heap, this.round, this.views[0].encoder, hasOwnBoards);
    this.compiledBoards = new Array<Board | null>(count).fill(null);
  }

  get isCompiled(): boolean {
    return this.compiled !== null;
  }

  /** Puts a game on a board. One from a given state may be too large for its slice, and gets an array of its own. */
  moveTo(slot: number, board: Board): Game {
    const game = this.games[slot];
    if (game.board === board) return game;
    this.memory.move(game.board, board);
    if (!fitsExtent(extentOfBoard(board), this.setup.extent)) this.compiled = null;
    const words = Math.max(this.words, wordsFor(board.ghosts.length, board.dotTiles.length));
    if (words === game.state.length) {
      setBoard(game, board);
      return game;
    }
    const state = words === this.words ? this.sliceOf(slot) : new Int32Array(words);
    state.set(game.state.subarray(0, Field.Ghosts));
    return (this.games[slot] = this.setup.createGame(board, state));
  }

  /** Seeds a game's next episode: with a key, or else from the one before it. */
  seed(slot: number, key: EpisodeKey | null): void {
    const { state } = this.games[slot];
    if (key) seedChance(state, key[0], key[1]);
    else seedNextEpisode(state);
  }

  /** The maze that a game's key draws. */
  mazeIdOf(slot: number): number {
    const { state } = this.games[slot];
    return drawMazeId(this.setup.pool, state[Field.KeyLow], state[Field.KeyHigh]);
  }

  /** Starts a seeded game on a board. `show` must follow. */
  start(slot: number, mazeId: number, board: Board = this.setup.board(mazeId)): Game {
    const game = this.moveTo(slot, board);
    game.state[Field.MazeId] = mazeId;
    startGame(game);
    return game;
  }

  /** Writes all of a game's results afresh, as after a reset. */
  show(slot: number, status: Status = Status.Playing): void {
    this.showBoard(slot, status);
    this.clearOutcome(slot);
    this.showActors(slot, slot + 1);
  }

  /** Plays `actions`. */
  step(): void {
    const { count, results } = this;
    const resetsAtOnce = this.autoresetMode === 'same-step';
    if (resetsAtOnce) {
      results.terminated.fill(0);
      results.truncated.fill(0);
    }
    for (let slot = this.nextEnded(0); slot < count; slot = this.nextEnded(slot + 1)) {
      this.autoreset(slot, Status.Restarted);
      this.clearOutcome(slot);
    }
    const { gamesAtOnce } = this.loop;
    for (let first = 0; first < count; first += gamesAtOnce)
      this.play(first, Math.min(first + gamesAtOnce, count));
    if (!resetsAtOnce) return;
    for (let slot = this.nextEnded(0); slot < count; slot = this.nextEnded(slot + 1)) {
      this.keepFinal(slot);
      this.autoreset(slot, Status.Playing);
      this.showActors(slot, slot + 1);
    }
  }

  private play(first: number, end: number): void {
    const { round } = this;
    round.meals[0] = 0;
    if (this.loop.playAll(round, first, end) & Event.Refill) {
      for (let slot = first; slot < end; slot++) if (round.events[slot] & Event.Refill) this.drawBoard(slot);
    }
    this.showActors(first, end, round.meals[0]);
  }

  private nextEnded(first: number): number {
    return this.loop.nextEnded(this.round, first);
  }

  private get loop(): StepLoop {
    return this.compiled ?? JAVASCRIPT_LOOP;
  }

  private autoreset(slot: number, status: Status): void {
    this.seed(slot, null);
    this.start(slot, this.mazeIdOf(slot));
    this.showBoard(slot, status);
  }

  private showBoard(slot: number, status: Status): void {
    const game = this.games[slot];
    this.status[slot] = status;
    this.round.events[slot] = Event.None;
    forgetEvents(this.results.infos, slot, ALL_EVENTS);
    writeStanding(this.results.infos, slot, game);
    this.drawBoard(slot);
    if (this.compiled === null || this.compiledBoards[slot] === game.board) return;
    this.compiledBoards[slot] = game.board;
    if (!this.compiled.refresh(slot)) this.compiled = null;
  }

  private drawBoard(slot: number): void {
    for (let view = 0; view < this.views.length; view++)
      this.views[view].encoder.drawBoard(this.games[slot], slot);
  }

  private showActors(first: number, end: number, mealEntries = 0): void {
    const { round, views, loop } = this;
    round.meals[0] = mealEntries;
    for (let view = 0; view < views.length; view++) loop.paint(round, views[view].encoder, first, end);
    loop.writeMasks(round, first, end);
  }

  private clearOutcome(slot: number): void {
    const { rewards, terminated, truncated } = this.results;
    rewards[slot] = terminated[slot] = truncated[slot] = 0;
  }

  private keepFinal(slot: number): void {
    const { observations, infos, finalObservations, finalInfos } = this.results;
    if (finalObservations === null || finalInfos === null) return;
    const size = sizeOf(this.views[0].plan.space);
    finalObservations.set(observations.subarray(slot * size, (slot + 1) * size), slot * size);
    for (const key of INFO_KEYS) finalInfos[key][slot] = infos[key][slot];
  }

  private sliceOf(slot: number): Int32Array {
    return this.states.subarray(slot * this.words, (slot + 1) * this.words);
  }
}

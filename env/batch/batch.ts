// Many games in one array, stepped into flat buffers. Every kind of env is built on this.
// It trusts its input: Env, VecEnv and ParallelEnv check at the door.
import { viewersOf } from '../config/players.js';
import type { Setup } from '../config/setup.js';
import { type AgentArrays, type Allocate, allocateAgents, allocatePlain } from '../core/buffers.js';
import { forgetEvents, infoKeysOf, writeStanding } from '../core/info.js';
import { memoryLimitOf } from '../core/memory-limit.js';
import { sizeOf } from '../core/spaces.js';
import type { Board } from '../engine/board.js';
import { nextKeyLow, seedChance } from '../engine/chance.js';
import { Direction } from '../engine/direction.js';
import { extentOfBoard, fitsExtent } from '../engine/extent.js';
import { type Game, setBoard } from '../engine/game.js';
import { MAX_GHOSTS } from '../engine/maze.js';
import { startGame } from '../engine/phases.js';
import { Event, type Events, Field, wordsFor } from '../engine/state.js';
import type { Encoder, ObservationPlan } from '../observations/encoder.js';
import type { Heap } from '../wasm/heap.js';
import { CompiledLoop } from './compiled-loop.js';
import { Dealer } from './dealer.js';
import { MemoryBudget, estimateBytes, heapFor, planArrays } from './memory.js';
import { GAMES_AT_ONCE } from './prefetch.js';
import { type Round, Status } from './step-loop.js';

/** One agent's side of every game. */
export interface View extends AgentArrays {
  readonly plan: ObservationPlan;
  readonly encoder: Encoder;
}

/** A thread's part of a batch in shared memory. */
export interface Share {
  /** @internal */
  readonly heap: Heap;
  readonly status: Uint8Array;
  readonly agents: readonly AgentArrays[];
}

const ALL_EVENTS: Events = -1;

export class Batch {
  readonly games: Game[];
  readonly status: Uint8Array;
  readonly variantIds: Uint16Array;
  /** Pac-Man's view comes first, then that of each ghost that is an agent. */
  readonly views: readonly View[];
  readonly dealer: Dealer;
  /** @internal */
  readonly loop: CompiledLoop;
  readonly memory: MemoryBudget;
  private readonly resetsAtOnce: boolean;
  private readonly states: Int32Array;
  private readonly words: number;
  private readonly round: Round;

  constructor(
    readonly setup: Setup,
    readonly count: number,
    share?: Share,
  ) {
    const viewers = viewersOf(setup);
    const plans = viewers.map((viewer) => setup.planObservation(viewer));
    const bytes = estimateBytes(setup, plans, count);
    this.memory = new MemoryBudget(setup, plans, count, bytes, memoryLimitOf(setup.options));
    const heap = share?.heap ?? heapFor(setup, count, bytes);
    const allocate: Allocate = heap?.allocate ?? allocatePlain;

    const agents = share?.agents ?? allocateAgents(planArrays(setup, plans, count), allocate);
    this.views = agents.map((agent, index) => ({
      ...agent,
      plan: plans[index],
      encoder: plans[index].createEncoder(agent.results.observations, count, allocate),
    }));
    this.resetsAtOnce = agents[0].results.finalInfos !== null;
    this.status = share?.status ?? allocate(Uint8Array, count);
    this.variantIds = allocate(Uint16Array, count);
    this.dealer = new Dealer(setup, count);
    this.words = wordsFor(setup.extent.ghosts, setup.extent.dots);
    this.states = allocate(Int32Array, count * this.words);
    this.games = [];
    this.round = {
      games: this.games,
      variants: setup.variants,
      variantIds: this.variantIds,
      status: this.status,
      ...agents[0],
      ghostPlayers: agents
        .slice(1)
        .map((agent, player) => ({ ...agent, index: viewers[player + 1], tally: allocate(Int32Array, 2) })),
      steering: allocate(Uint8Array, MAX_GHOSTS).fill(Direction.None),
      events: allocate(Int32Array, count),
      meals: allocate(Int32Array, 1 + 2 * count * setup.frameSkip),
    };
    const board = setup.lineups[0].board(setup.pool.first);
    for (let slot = 0; slot < count; slot++) this.games.push(this.createGame(board, this.sliceOf(slot)));
    this.loop = new CompiledLoop(heap);
    for (let slot = 0; slot < count; slot++) this.useBoard(slot);
  }

  get isCompiled(): boolean {
    return this.loop.compiles(this.round);
  }

  /** Puts a game in a variant and on a board. One from a given state may be too large for its slice, and gets an array of its own. */
  moveTo(slot: number, variantId: number, board: Board): Game {
    let game = this.games[slot];
    const isNewBoard = game.board !== board;
    if (isNewBoard) {
      this.memory.move(game.board, board);
      if (!fitsExtent(extentOfBoard(board), this.setup.extent)) this.loop.stop();
      const words = Math.max(this.words, wordsFor(board.ghosts.length, board.dotTiles.length));
      if (words !== game.state.length) {
        const state = words === this.words ? this.sliceOf(slot) : new Int32Array(words);
        state.set(game.state.subarray(0, Field.Ghosts));
        game = this.games[slot] = this.createGame(board, state);
      }
      setBoard(game, board);
    }
    const { rules, minds } = this.setup.variants[variantId];
    const isStale = isNewBoard || game.rules !== rules || game.minds !== minds;
    game.rules = rules;
    game.minds = minds;
    this.variantIds[slot] = variantId;
    if (isStale) this.loop.refresh(game);
    if (isNewBoard) this.useBoard(slot);
    return game;
  }

  /** Starts a seeded game. `show` must follow. */
  start(slot: number, variantId: number, mazeId: number, board?: Board): Game {
    const game = this.moveTo(slot, variantId, board ?? this.setup.variants[variantId].lineup.board(mazeId));
    this.dealer.forget(slot);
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

  /** Plays each view's `actions`. */
  step(): void {
    const { count, resetsAtOnce } = this;
    const { results } = this.round;
    if (resetsAtOnce) {
      results.terminated.fill(0);
      results.truncated.fill(0);
    }
    for (let slot = this.nextEnded(0); slot < count; slot = this.nextEnded(slot + 1)) {
      this.autoreset(slot, Status.Restarted);
      this.clearOutcome(slot);
    }
    const gamesAtOnce = this.setup.hasOwnBoards ? GAMES_AT_ONCE : count;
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
    if (this.setup.hasOwnBoards) this.loop.run.prefetchBoards(round, first, end);
    if (this.loop.run.playAll(round, first, end) & Event.Refill) {
      for (let slot = first; slot < end; slot++) if (round.events[slot] & Event.Refill) this.drawBoard(slot);
    }
    this.showActors(first, end, round.meals[0]);
  }

  private nextEnded(first: number): number {
    return this.loop.run.nextEnded(this.round, first);
  }

  private useBoard(slot: number): void {
    for (const { encoder } of this.views) {
      encoder.useBoard?.(this.games[slot], slot);
      if (encoder.perGame) this.loop.refresh(encoder.perGame, slot);
    }
  }

  private autoreset(slot: number, status: Status): void {
    const { dealer } = this;
    const { state } = this.games[slot];
    const keyLow = nextKeyLow(state);
    const keyHigh = state[Field.KeyHigh];
    seedChance(state, keyLow, keyHigh);
    this.start(slot, dealer.variantId(slot, keyLow, keyHigh), dealer.mazeId(slot, keyLow, keyHigh));
    this.showBoard(slot, status);
  }

  private showBoard(slot: number, status: Status): void {
    const game = this.games[slot];
    this.status[slot] = status;
    this.round.events[slot] = Event.None;
    const { infos } = this.round.results;
    forgetEvents(infos, slot, ALL_EVENTS);
    writeStanding(infos, slot, game);
    if (infos.variantId) infos.variantId[slot] = this.variantIds[slot];
    this.drawBoard(slot);
  }

  private drawBoard(slot: number): void {
    for (let view = 0; view < this.views.length; view++)
      this.views[view].encoder.drawBoard(this.games[slot], slot);
  }

  private showActors(first: number, end: number, mealEntries = 0): void {
    const { round, views, loop } = this;
    round.meals[0] = mealEntries;
    for (let view = 0; view < views.length; view++) loop.run.paint(round, views[view].encoder, first, end);
    loop.run.writeMasks(round, first, end);
  }

  private clearOutcome(slot: number): void {
    for (const { results } of this.views)
      results.rewards[slot] = results.terminated[slot] = results.truncated[slot] = 0;
  }

  private keepFinal(slot: number): void {
    for (const { plan, results } of this.views) {
      const size = sizeOf(plan.space);
      results.finalObservations?.set(
        results.observations.subarray(slot * size, (slot + 1) * size),
        slot * size,
      );
    }
    const { infos, finalInfos } = this.round.results;
    for (const key of infoKeysOf(this.setup.hasVariants))
      (finalInfos?.[key] as Int32Array)[slot] = infos[key]?.[slot] ?? 0;
  }

  private createGame(board: Board, state: Int32Array): Game {
    const game = this.setup.variants[0].createGame(board, state);
    if (this.round.ghostPlayers.length > 0) game.steering = this.round.steering;
    return game;
  }

  private sliceOf(slot: number): Int32Array {
    return this.states.subarray(slot * this.words, (slot + 1) * this.words);
  }
}

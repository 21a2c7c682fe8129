// Many games in one array, stepped into flat buffers. Every kind of env is built on this.
// It does not check its input: the envs in ../api have done so.
import { viewersOf } from '../config/players.js';
import type { Setup } from '../config/setup.js';
import { type AgentArrays, type Allocate, allocateAgents, allocatePlain, asBytes } from '../core/buffers.js';
import { memoryLimitOf } from '../core/memory-limit.js';
import { bytesOf } from '../core/spaces.js';
import type { Board } from '../engine/board.js';
import { nextKeyLow, seedChance } from '../engine/chance.js';
import { Direction } from '../engine/direction.js';
import { extentOfBoard, fitsExtent } from '../engine/extent.js';
import { type Game, setBoard } from '../engine/game.js';
import { MAX_GHOSTS } from '../engine/maze.js';
import { Field, wordsFor } from '../engine/state.js';
import type { Encoder, ObservationPlan } from '../observations/encoder.js';
import type { Heap } from '../wasm/heap.js';
import { PREFETCH_LENGTH } from '../wasm/prefetch.js';
import { heapFor } from './compiled-heap.js';
import { CompiledLoop } from './compiled-loop.js';
import { EpisodeSampler } from './episode-sampler.js';
import { MemoryBudget, estimateBytes, planArrays } from './memory.js';
import { ReusedBoards } from './reused-boards.js';
import { type StepContext, Status } from './step-context.js';
import { clearOutcome, resetInfo } from './step-loop.js';

/** One agent's arrays and encoder, for all the games. */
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

const NO_VIEW = { encoders: [] };

function finalsOf(views: readonly View[]): Pick<StepContext, 'finalObservations' | 'finalInfos'> {
  const { infos, finalInfos } = views[0].results;
  return {
    finalObservations: views.flatMap(({ plan, results: { observations, finalObservations } }) =>
      finalObservations
        ? { from: asBytes(observations), to: asBytes(finalObservations), size: bytesOf(plan.space) }
        : [],
    ),
    finalInfos: Object.entries(finalInfos ?? {}).map(([key, to]) => ({ from: Reflect.get(infos, key), to })),
  };
}

export class Batch {
  readonly games: Game[];
  readonly status: Uint8Array;
  readonly variantIds: Uint16Array;
  /** Pac-Man's view comes first, then that of each ghost that is an agent. */
  readonly views: readonly View[];
  readonly sampler: EpisodeSampler;
  /** @internal */
  readonly loop: CompiledLoop;
  readonly memory: MemoryBudget;
  private readonly resetsInSameStep: boolean;
  private readonly states: Int32Array;
  private readonly words: number;
  private readonly context: StepContext;
  private readonly everyView: { readonly encoders: readonly Encoder[] };
  private readonly reusedBoards: ReusedBoards | null;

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
    this.everyView = { encoders: this.views.map(({ encoder }) => encoder) };
    this.resetsInSameStep = agents[0].results.finalInfos !== null;
    this.status = share?.status ?? allocate(Uint8Array, count);
    this.variantIds = allocate(Uint16Array, count);
    this.sampler = new EpisodeSampler(setup, count);
    this.words = wordsFor(setup.extent.ghosts, setup.extent.dots);
    this.states = allocate(Int32Array, count * this.words);
    this.games = [];
    this.context = {
      games: this.games,
      variants: setup.variants,
      variantIds: this.variantIds,
      status: this.status,
      ...agents[0],
      ghostPlayers: agents.slice(1).map((agent, player) => ({
        ...agent,
        index: viewers[player + 1],
        countsBefore: allocate(Int32Array, 2),
      })),
      steering: allocate(Uint8Array, MAX_GHOSTS).fill(Direction.None),
      events: allocate(Int32Array, count),
      eatenTiles: allocate(Int32Array, count * setup.frameSkip),
      eatenTilesAGame: setup.frameSkip,
      changed: allocate(Int32Array, count),
      prefetchList: heap && setup.hasOwnBoards ? allocate(Int32Array, PREFETCH_LENGTH) : null,
      ended: allocate(Int32Array, count),
      ...finalsOf(this.views),
    };
    const board = setup.lineups[0].board(setup.pool.first);
    for (let slot = 0; slot < count; slot++) this.games.push(this.createGame(board, this.sliceOf(slot)));
    this.loop = new CompiledLoop(heap);
    this.reusedBoards =
      heap && setup.hasOwnBoards ? new ReusedBoards(setup, count, this.loop, allocate) : null;
    for (let slot = 0; slot < count; slot++) this.useBoard(slot);
  }

  get isCompiled(): boolean {
    return this.loop.compiles(this.context);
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
    const { infos } = this.context.results;
    if (infos.variantId) infos.variantId[slot] = variantId;
    if (isStale) this.loop.refresh(game);
    if (isNewBoard) this.useBoard(slot);
    return game;
  }

  /** Gives a seeded game the variant and maze of its next episode, and leaves it to be started. */
  assignEpisode(slot: number, variantId: number, mazeId: number, board?: Board): Game {
    const { lineup } = this.setup.variants[variantId];
    const game = this.moveTo(
      slot,
      variantId,
      board ?? this.reusedBoards?.next(slot, lineup, mazeId) ?? lineup.board(mazeId),
    );
    this.sampler.forget(slot);
    game.state[Field.MazeId] = mazeId;
    return game;
  }

  /** Writes a game's observations, masks and info from scratch, as after a reset. */
  writeResults(slot: number, status: Status = Status.Playing): void {
    this.status[slot] = status;
    resetInfo(this.context, slot);
    clearOutcome(this.context, slot);
    this.paint(slot, slot + 1);
    this.loop.run.writeMasks(this.context, slot, slot + 1);
  }

  /** Plays each view's `actions`. */
  step(): void {
    const { count, context, resetsInSameStep, loop, views } = this;
    if (resetsInSameStep) {
      context.results.terminated.fill(0);
      context.results.truncated.fill(0);
    }
    this.assignEnded(loop.run.listEnded(context));
    if (loop.compiles(this.everyView)) loop.run.step(context, this.everyView);
    else {
      // A user's encoder runs in JavaScript, while the games still step in WebAssembly.
      loop.run.step(context, NO_VIEW);
      this.paint(0, count);
    }

    const ended = resetsInSameStep ? loop.run.listEnded(context) : 0;
    if (ended === 0) return;
    loop.run.keepFinals(context, ended);
    this.assignEnded(ended);
    loop.run.restartEnded(context, ended);
    for (let view = 0; view < views.length; view++) loop.run.paintEnded(context, views[view].encoder, ended);
  }

  /** A game's board and rules are objects, so JavaScript assigns them. The loop then starts the episode. */
  private assignEnded(count: number): void {
    const { sampler, games, context } = this;
    for (let index = 0; index < count; index++) {
      const slot = context.ended[index];
      const { state } = games[slot];
      const keyLow = nextKeyLow(state);
      const keyHigh = state[Field.KeyHigh];
      seedChance(state, keyLow, keyHigh);
      this.assignEpisode(
        slot,
        sampler.variantId(slot, keyLow, keyHigh),
        sampler.mazeId(slot, keyLow, keyHigh),
      );
    }
  }

  private paint(first: number, end: number): void {
    const { context, views, loop } = this;
    for (let view = 0; view < views.length; view++) loop.run.paint(context, views[view].encoder, first, end);
  }

  private useBoard(slot: number): void {
    for (const { encoder } of this.views) {
      encoder.useBoard?.(this.games[slot], slot);
      if (encoder.perGame) this.loop.refresh(encoder.perGame, slot);
    }
  }

  private createGame(board: Board, state: Int32Array): Game {
    const game = this.setup.variants[0].createGame(board, state);
    if (this.context.ghostPlayers.length > 0) game.steering = this.context.steering;
    return game;
  }

  private sliceOf(slot: number): Int32Array {
    return this.states.subarray(slot * this.words, (slot + 1) * this.words);
  }
}

// The one loop that every kind of env runs: many games in one array, stepped into flat buffers.
// It trusts its input. Env, VecEnv and ParallelEnv check at the door.
import { type VecStep, allocateStep } from './buffers.js';
import type { Board } from './engine/board.js';
import { happens, seedChance, seedNextEpisode } from './engine/chance.js';
import { Game, setBoard, startGame, tick } from './engine/game.js';
import { openDirections } from './engine/phases.js';
import { Event, type Events, Field, Outcome, wordsFor } from './engine/state.js';
import { INFO_KEYS, countEvents, forgetEvents, writeStanding } from './info.js';
import { drawMazeId } from './maze-pool.js';
import { checkMemory, estimateBytes } from './memory.js';
import { type Encoder, type ObservationPlan, PACMAN, type Viewer } from './observations/encoder.js';
import type { AutoresetMode } from './options.js';
import { DEFAULT_REWARDS, type RewardWeights, rewardFor } from './rewards.js';
import type { EpisodeKey } from './seed.js';
import type { Setup } from './setup.js';
import { type ObservationArray, arrayFor, bytesOf, sizeOf } from './spaces.js';

export const enum Status {
  Unstarted,
  Playing,
  Terminated,
  Truncated,
}

/** One viewer's observations of every game. */
export interface View {
  readonly plan: ObservationPlan;
  readonly observations: ObservationArray;
  readonly encoder: Encoder;
}

export interface BatchSettings {
  readonly autoresetMode?: AutoresetMode;
  /** The ghosts that need observations of their own. */
  readonly ghostViewers?: readonly Viewer[];
  /** Where to write, if not in new arrays. */
  readonly results?: VecStep;
}

const ALL_EVENTS: Events = -1;

export class Batch {
  readonly games: Game[];
  readonly results: VecStep;
  readonly status: Uint8Array;
  /** Pac-Man's view comes first. */
  readonly views: readonly View[];
  readonly autoresetMode: AutoresetMode;
  readonly memoryBytes: number;
  private readonly states: Int32Array;
  private readonly words: number;
  /** The bits of the events that each game's info now counts. Most steps have none, and so write no info. */
  private readonly counted: Int32Array;
  private readonly weights: RewardWeights;
  private readonly rewardsScore: boolean;

  constructor(
    readonly setup: Setup,
    readonly count: number,
    { autoresetMode = 'disabled', ghostViewers = [], results }: BatchSettings = {},
  ) {
    const plans = [PACMAN, ...ghostViewers].map((viewer) => setup.planObservation(viewer));
    const keepsFinals = autoresetMode === 'same-step';
    this.memoryBytes = checkMemory(estimateBytes(setup, plans, count, keepsFinals), setup);
    this.autoresetMode = autoresetMode;
    this.results = results ?? allocateStep(plans[0].space, count, keepsFinals);
    this.views = plans.map((plan, index) => {
      const observations =
        index === 0
          ? this.results.observations
          : arrayFor(plan.space, new ArrayBuffer(count * bytesOf(plan.space)));
      return { plan, observations, encoder: plan.createEncoder(observations, count) };
    });
    this.status = new Uint8Array(count);
    this.counted = new Int32Array(count);
    this.rewardsScore = setup.rewards === 'score';
    this.weights = setup.rewards === 'score' ? DEFAULT_REWARDS : setup.rewards;

    this.words = wordsFor(setup.extent.ghosts, setup.extent.dots);
    this.states = new Int32Array(count * this.words);
    const board = setup.board(setup.pool.first);
    this.games = Array.from({ length: count }, (_, slot) => this.createGame(board, this.sliceOf(slot)));
  }

  /** Puts a game on a board. One from a given state may be too large for its slice, and gets an array of its own. */
  moveTo(slot: number, board: Board): Game {
    const game = this.games[slot];
    if (game.board === board) return game;
    const words = Math.max(this.words, wordsFor(board.ghosts.length, board.dotTiles.length));
    if (words === game.state.length) {
      setBoard(game, board);
      return game;
    }
    const state = words === this.words ? this.sliceOf(slot) : new Int32Array(words);
    state.set(game.state.subarray(0, Field.Ghosts));
    return (this.games[slot] = this.createGame(board, state));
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

  step(actions: Uint8Array): void {
    const { status, count } = this;
    for (let slot = 0; slot < count; slot++) {
      if (status[slot] === Status.Playing) this.play(slot, actions[slot]);
      else {
        this.autoreset(slot);
        this.clearOutcome(slot);
      }
    }
    this.showActors(0, count);
    if (this.autoresetMode !== 'same-step') return;
    for (let slot = 0; slot < count; slot++) {
      if (status[slot] === Status.Playing) continue;
      this.keepFinal(slot);
      this.autoreset(slot);
      this.showActors(slot, slot + 1);
    }
  }

  private play(slot: number, action: number): void {
    const { results, counted, setup } = this;
    const game = this.games[slot];
    const { state } = game;
    if (counted[slot] !== Event.None) forgetEvents(results.infos, slot, counted[slot]);
    const scoreBefore = state[Field.Score];
    let reward = this.weights.step;
    let allEvents: Events = Event.None;
    let isOver = false;
    for (let frame = setup.frameSkip; frame > 0 && !isOver; frame--) {
      if (setup.stickyActions === 0 || !happens(game, setup.stickyActions)) state[Field.LastAction] = action;
      const events = tick(game, state[Field.LastAction]);
      if (events === Event.None) continue;
      allEvents |= events;
      reward += this.record(game, slot, events);
      isOver =
        state[Field.Outcome] !== Outcome.Playing ||
        (setup.terminalOnLifeLoss && (events & Event.Death) !== 0);
    }
    counted[slot] = allEvents;
    const scored = state[Field.Score] - scoreBefore;
    if (allEvents !== Event.None || scored !== 0) writeStanding(results.infos, slot, game);
    results.rewards[slot] = this.rewardsScore ? scored : reward;

    const isCutShort = ++state[Field.Steps] >= setup.maxSteps && !isOver;
    results.terminated[slot] = isOver ? 1 : 0;
    results.truncated[slot] = isCutShort ? 1 : 0;
    if (isOver || isCutShort) this.status[slot] = isOver ? Status.Terminated : Status.Truncated;
  }

  /** Passes a tick's events on to the info and the observations, and returns their reward. */
  private record(game: Game, slot: number, events: Events): number {
    countEvents(this.results.infos, slot, game, events);
    for (let view = 0; view < this.views.length; view++) {
      const { encoder } = this.views[view];
      if (events & Event.Refill) encoder.drawBoard(game, slot);
      else if (events & Event.Meal) encoder.eraseDot(game, slot, game.lastMeal);
    }
    return rewardFor(events, this.weights);
  }

  private autoreset(slot: number): void {
    this.seed(slot, null);
    this.start(slot, this.mazeIdOf(slot));
    this.showBoard(slot, Status.Playing);
  }

  private showBoard(slot: number, status: Status): void {
    const game = this.games[slot];
    this.status[slot] = status;
    this.counted[slot] = Event.None;
    forgetEvents(this.results.infos, slot, ALL_EVENTS);
    writeStanding(this.results.infos, slot, game);
    this.results.actionMasks[slot * 5] = 1;
    for (let view = 0; view < this.views.length; view++) this.views[view].encoder.drawBoard(game, slot);
  }

  private showActors(first: number, end: number): void {
    const { games } = this;
    const { actionMasks } = this.results;
    for (let view = 0; view < this.views.length; view++) {
      const { encoder } = this.views[view];
      for (let slot = first; slot < end; slot++) encoder.drawActors(games[slot], slot);
    }
    for (let slot = first; slot < end; slot++) {
      const open = openDirections(games[slot]);
      actionMasks[slot * 5 + 1] = open & 1;
      actionMasks[slot * 5 + 2] = (open >> 1) & 1;
      actionMasks[slot * 5 + 3] = (open >> 2) & 1;
      actionMasks[slot * 5 + 4] = open >> 3;
    }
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

  private createGame(board: Board, state: Int32Array): Game {
    return new Game(this.setup.ruleSet, this.setup.rules, this.setup.minds, board, state);
  }
}

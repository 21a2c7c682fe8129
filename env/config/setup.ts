// Turns an id and its options into all that its games share. Every option is checked here, once.
import type { z } from 'zod';
import { PacmanGymError } from '../core/errors.js';
import { memoryLimitOf } from '../core/memory-limit.js';
import { type RewardWeights, resolveRewards } from '../core/rewards.js';
import { record, validate } from '../core/validate.js';
import { Board } from '../engine/board.js';
import type { Extent } from '../engine/extent.js';
import { Game, type GhostMind, type RuleSet, type Rules } from '../engine/game.js';
import type { Maze, Start } from '../engine/maze.js';
import type { StartState } from '../engine/pacman-state.js';
import { wordsFor } from '../engine/state.js';
import { type MazePool, listedMazes } from '../mazes/maze-pool.js';
import type { ObservationPlan, Viewer } from '../observations/encoder.js';
import { planObservation } from '../observations/index.js';
import { CATALOG } from './catalog.js';
import { resolveMinds } from './ghost-minds.js';
import { COMMON_OPTIONS, type EnvOptions, mergeOptions } from './options.js';
import { resolveRules } from './rule-options.js';

/** A pool of generated mazes keeps its boards if they have no more tiles than this between them. */
const CACHED_TILES = 1 << 20;

/** A copy, so that the caller's later edits change nothing here. */
function copyOptions(options: EnvOptions): EnvOptions {
  try {
    return JSON.parse(JSON.stringify(options)) as EnvOptions;
  } catch {
    throw new PacmanGymError('Options must be plain JSON data, with no bigint and no cycle in them.');
  }
}

export class Setup {
  /** The options as given, with those of a registered id. */
  readonly options: EnvOptions;
  readonly ruleSet: RuleSet;
  readonly rules: Rules;
  readonly minds: readonly GhostMind[];
  readonly pool: MazePool;
  readonly extent: Extent;
  readonly rewards: RewardWeights | 'score';
  readonly frameSkip: number;
  readonly stickyActions: number;
  readonly terminalOnLifeLoss: boolean;
  readonly maxSteps: number;
  /** Whether each game has a board of its own, built anew for each episode. */
  readonly hasOwnBoards: boolean;
  /** The state that each board from outside the pool came from, so that a snapshot can carry it. */
  readonly givenStates = new WeakMap<Board, StartState>();
  private readonly boards = new Map<number, Board>();

  /** `moreOptions` are the caller's own. They are checked here too, so that one message can suggest any name. */
  constructor(
    readonly id: string,
    given: unknown = {},
    moreOptions: z.ZodRawShape = {},
  ) {
    const entry = CATALOG.get(id);
    const shape: z.ZodRawShape = { ...COMMON_OPTIONS, ...entry.ownOptions, ...moreOptions };
    const checked = validate(record(shape).partial(), given, 'option');
    const poolOptions = entry.pool ? ['maze', ...Object.keys(entry.ownOptions ?? {})] : [];
    // Where the mazes come from is said by the caller or by a registered id, and never by both.
    const isReplaced = (name: string): boolean =>
      poolOptions.includes(name) &&
      poolOptions.some((own) => checked[own] !== undefined && (own === 'maze' || name === 'maze'));
    const presets = Object.entries(entry.presets ?? {}).filter(([name]) => !isReplaced(name));
    const defined = mergeOptions(Object.fromEntries(presets), checked);
    const options = { ...entry.defaults, ...defined } as EnvOptions & { maxSteps: number };
    const clash = 'maze' in defined && poolOptions.slice(1).find((name) => name in defined);
    if (clash)
      throw new PacmanGymError(`The options maze and ${clash} cannot be used together. Leave one out.`);

    this.ruleSet = entry.ruleSet;
    this.rules = resolveRules(entry.ruleSet, options.rules ?? {}, entry.rules?.(options));
    this.rewards = resolveRewards(options.rewards ?? {}, entry.defaults.rewards);
    this.frameSkip = options.frameSkip ?? 1;
    this.stickyActions = options.stickyActions ?? 0;
    this.terminalOnLifeLoss = options.terminalOnLifeLoss ?? false;
    this.maxSteps = options.maxSteps;
    this.pool =
      entry.pool && options.maze === undefined
        ? entry.pool(options)
        : listedMazes(options, memoryLimitOf(options));
    this.options = copyOptions(defined);

    const { examples, maxDots, size, isGenerated } = this.pool;
    const most = (measure: (maze: Maze) => number): number => Math.max(...examples.map(measure));
    this.extent = {
      width: most((maze) => maze.width),
      height: most((maze) => maze.height),
      ghosts: most((maze) => this.ghostsOf(maze).length),
      dots: maxDots,
      hasBarriers: examples.some((maze) => maze.barriers !== undefined),
    };
    const available = this.ruleSet.minds.length > 0 ? most((maze) => maze.ghosts.length) : 0;
    if ((options.numGhosts ?? 0) > available) {
      throw new PacmanGymError(
        `numGhosts is ${options.numGhosts}, but this game has ${available}. Lower it, or use a maze with more ghosts.`,
      );
    }
    const fullest = examples
      .map((maze) => this.ghostsOf(maze))
      .find(({ length }) => length === this.extent.ghosts);
    const roles = (fullest ?? []).map(({ role }, index) => role ?? index);
    this.minds = resolveMinds(options.ghostMinds, this.ruleSet, roles);
    this.hasOwnBoards = isGenerated && size * this.extent.width * this.extent.height > CACHED_TILES;
  }

  /** What was odd about the mazes. */
  get warnings(): string[] {
    return this.pool.examples.flatMap((maze) => maze.warnings);
  }

  /** The board of one of the pool's mazes. */
  board(mazeId: number): Board {
    let board = this.boards.get(mazeId);
    if (board === undefined) {
      board = this.boardOf(this.pool.maze(mazeId));
      if (!this.hasOwnBoards) this.boards.set(mazeId, board);
    }
    return board;
  }

  boardOf(maze: Maze): Board {
    return new Board(maze, this.ghostsOf(maze), this.ruleSet.tunnels === true);
  }

  /** A game that has not been started. */
  createGame(
    board: Board,
    state: Int32Array = new Int32Array(wordsFor(board.ghosts.length, board.dotTiles.length)),
  ): Game {
    return new Game(this.ruleSet, this.rules, this.minds, board, state);
  }

  planObservation(viewer: Viewer): ObservationPlan {
    const { extent, pool, hasOwnBoards } = this;
    return planObservation(this.options, {
      extent,
      viewer,
      hasOwnBoards,
      maxTicks: this.maxSteps * this.frameSkip,
      hasStickyActions: this.stickyActions > 0,
      onlyGame: () => (pool.size === 1 ? this.createGame(this.board(pool.first)) : null),
    });
  }

  private ghostsOf(maze: Maze): readonly Start[] {
    const { ruleSet, rules, options } = this;
    if (ruleSet.minds.length === 0) return [];
    return ruleSet.ghostStarts?.(maze, rules, options.numGhosts) ?? maze.ghosts.slice(0, options.numGhosts);
  }
}

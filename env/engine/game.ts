import type { Board } from './board.js';
import type { Direction, Exits } from './direction.js';
import type { Tile } from './grid.js';
import type { Maze, Start } from './maze.js';
import { type Events, Field, type GhostAt, type Real, countUp, ghostAt } from './state.js';

/** The numbers that every rule set has. A name that ends in Score, Speed or Ticks gets that kind's limits. */
export interface Rules {
  lives: number;
  /** Clearing the board this many times wins. With 0, play goes on for ever. */
  levels: number;
  startLevel: number;
  dotScore: number;
  powerPelletScore: number;
}

/** Picks one of two or more `choices` for a ghost. */
export type GhostMind = (game: Game, ghost: GhostAt, choices: Exits) => Direction;

/** What `Ghost.Progress` stands for. */
export const enum GhostMotion {
  /** Nothing: a ghost steps a tile a tick. */
  Stepping,
  /** A ghost stays on its tile until it has saved up a step. */
  SavingUp,
  /** A ghost is that far towards the next tile, and cannot turn until it is there. */
  Sliding,
}

/** A part of the state as one digit of the `discrete` observation: `state[at] / unit`, rounded down. */
export interface Digit {
  readonly at: number;
  readonly base: number;
  readonly unit?: number;
  /** Whether the value is taken modulo `base`. */
  readonly wraps?: boolean;
}

/** A place that a ghost must pass. */
export interface Waypoint {
  readonly tile: Tile;
  /** The first `Direction` of a shortest path to it from each tile, where the board is small enough to list them. */
  readonly ways: Uint8Array | null;
}

/** One way to play: plain numbers, a short tick made of shared phases, and all that others need to know of it. */
export interface RuleSet<R extends Rules = Rules> {
  readonly name: string;
  readonly defaults: R;
  /** The range of each of its own rules that is no score, speed or time. */
  readonly limits?: Readonly<Record<string, { min: number; max: number; isFraction?: boolean }>>;
  /** By role, repeating. Empty where the rules have no ghosts. */
  readonly minds: readonly GhostMind[];

  /** Puts everyone at the start and sets the clocks: when an episode begins, and after a death. */
  startRound(game: Game<R>): void;
  /** Plays one tick of a game that is not over. */
  tick(game: Game<R>, action: number): Events;
  /** The directions that a ghost may take at its next step. */
  ghostChoices(game: Game<R>, ghost: GhostAt): Exits;

  // A trait that is left out is false, 0 or absent.
  readonly tunnels?: boolean;
  /** Whether the board counts as cleared with power pellets still on it. */
  readonly pelletsOptional?: boolean;
  /** Whether the no-op stops Pac-Man, and does not repeat his heading. */
  readonly stopsOnNoOp?: boolean;
  readonly ghostMotion?: GhostMotion;
  /** Whether ghosts take an `Order`, and all turn back when one clock changes between scatter and chase. */
  readonly givesOrders?: boolean;
  /** Whether each ghost counts down its own fright, in `Ghost.Timer`. */
  readonly timesFrightApart?: boolean;
  /** How often a ghost's worth doubles on one power pellet. */
  readonly ghostScoreDoublings?: number;
  /** Whether the score so far bears on what happens next. */
  readonly readsScore?: boolean;
  /** The rules that add a ghost for a second player. */
  readonly twoPlayerRules?: Partial<R>;

  /** Which of a maze's ghosts play. Left out, they are the first `numGhosts`, or else all. It may read only `twoPlayerRules`. */
  ghostStarts?(maze: Maze, rules: R, numGhosts?: number): readonly Start[];
  /** The tiles that its ghosts walk to in turn, where they follow a fixed route. */
  waypointsOf?(board: Board): readonly Waypoint[];
  /** How long a power pellet would last now. */
  frightTicks?(game: Game<R>): number;
  /** What a fruit would score now. */
  fruitScore?(game: Game<R>): number;
  /** Makes the ghosts edible for this long. */
  frighten?(game: Game<R>, ticks: number): void;
  /** The ticks that Pac-Man takes to cross a tile, if more than one. */
  ticksPerTile?(game: Game<R>): number;
  /** The ghosts before this one are faster than Pac-Man when they hunt. */
  fastGhostsEnd?(game: Game<R>): GhostAt;
  /** For `discrete`: what decides the future besides tiles, ghosts' headings, dots and lives. Left out, `discrete` is refused. */
  digits?(game: Game<R>): Digit[];
  /** More such digits, which matter only if an episode may last `maxTicks`. */
  slowDigits?(game: Game<R>, maxTicks: number): Digit[];
}

/** Decides each choice in place of the generator. */
export interface ChanceScript {
  /** One of `count` equally likely cases. */
  pick(count: number): number;
  /** Asked only for a probability strictly between 0 and 1. */
  happens(probability: Real): boolean;
}

const NO_WAYPOINTS: readonly Waypoint[] = [];

/** A state, and the read-only things that give it meaning. */
export class Game<R extends Rules = Rules> {
  /** Where the ghosts' fields end, and the dots' bits begin. */
  ghostsEnd: GhostAt = Field.Ghosts;
  waypoints = NO_WAYPOINTS;
  /** A `Direction` for each ghost that a player steers this tick, or null if there are no such players. */
  steering: Uint8Array | null = null;
  /** Takes the place of the generator while chance is being enumerated. */
  script: ChanceScript | null = null;

  constructor(
    readonly ruleSet: RuleSet<R>,
    public rules: R,
    /** By role, repeating. */
    public minds: readonly GhostMind[],
    public board: Board,
    readonly state: Int32Array,
  ) {
    setBoard(this, board);
  }
}

/** Details of the latest tick's events, in whichever game that was. Nothing in the rules reads them. */
export const latest = { eatenAt: -1, caughtBy: -1, caughtAt: -1 };

export function setBoard(game: Game, board: Board): void {
  game.board = board;
  game.ghostsEnd = ghostAt(board.ghosts.length);
  game.waypoints = game.ruleSet.waypointsOf?.(board) ?? NO_WAYPOINTS;
}

/** Plays one tick of a game that is not over. */
export function tick(game: Game, action: number): Events {
  countUp(game.state, Field.Tick);
  return game.ruleSet.tick(game, action);
}

/** A separate game in the same position, with the same future. */
export function cloneGame(game: Game): Game {
  return new Game(game.ruleSet, game.rules, game.minds, game.board.lasting(), game.state.slice());
}

/** Puts `to`, which was cloned from a game of the same env, in the position of `from`. */
export function copyGame(from: Game, to: Game): void {
  if (to.board !== from.board) setBoard(to, from.board.lasting());
  to.rules = from.rules;
  to.minds = from.minds;
  to.state.set(from.state);
}

/** Each ghost's place in the state. For code outside the step loop. */
export const ghostsOf = ({ board }: Game): GhostAt[] => board.ghosts.map((_, index) => ghostAt(index));

export const ticksPerTile = (game: Game): number =>
  game.ruleSet.ticksPerTile ? game.ruleSet.ticksPerTile(game) : 1;

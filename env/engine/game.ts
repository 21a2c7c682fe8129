import type { Board } from './board.js';
import { type ChanceScript, seedChance } from './chance.js';
import { Direction, type Exits } from './direction.js';
import type { Tile } from './grid.js';
import { refill } from './phases.js';
import { type Events, Field, type GhostAt, ghostAt } from './state.js';

/** The numbers that every rule set has. */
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

/** One way to play: plain numbers, and a short tick made of shared phases. */
export interface RuleSet<R extends Rules = Rules> {
  readonly name: string;
  readonly defaults: R;
  readonly tunnels: boolean;
  /** Whether the board counts as cleared with power pellets still on it. */
  readonly pelletsOptional: boolean;
  /** Whether ghosts take orders, keep one scatter and chase clock, and have Elroy among them. */
  readonly isArcade?: boolean;
  /** By role, repeating. Empty where the rules have no ghosts. */
  readonly minds: readonly GhostMind[];
  /** Puts everyone at the start and winds the clocks: when an episode begins, and after a death. */
  startRound(game: Game<R>): void;
  /** Plays one tick of a game that is not over. */
  tick(game: Game<R>, action: number): Events;
  /** The directions that a ghost may take at its next step. */
  ghostChoices(game: Game<R>, ghost: GhostAt): Exits;
  /** Makes the ghosts edible for this long, where the rules have such a thing. */
  frighten?(game: Game<R>, ticks: number): void;
}

/** A state, and the read-only things that give it meaning. */
export class Game<R extends Rules = Rules> {
  /** Where the ghosts' fields end, and the dots' bits begin. */
  ghostsEnd: GhostAt;
  /** A `Direction` for each ghost that a player steers this tick, or null if there are no such players. */
  steering: Uint8Array | null = null;
  /** Takes the place of the generator while chance is being enumerated. */
  script: ChanceScript | null = null;

  // Details of the latest events. They are not state: nothing in the rules reads them.
  lastMeal: Tile = -1;
  caughtBy = -1;
  caughtAt: Tile = -1;

  constructor(
    readonly ruleSet: RuleSet<R>,
    readonly rules: R,
    /** By role, repeating. */
    readonly minds: readonly GhostMind[],
    public board: Board,
    readonly state: Int32Array,
  ) {
    this.ghostsEnd = ghostAt(board.ghosts.length);
  }
}

export function setBoard(game: Game, board: Board): void {
  game.board = board;
  game.ghostsEnd = ghostAt(board.ghosts.length);
}

/** Begins an episode on the game's board. The episode's key, its maze and the generator are left as they are. */
export function startGame(game: Game): void {
  const { state, rules } = game;
  // A call of `fill` takes longer than this whole loop.
  for (let word = 0; word < state.length; word++)
    if (word < Field.RandomLow || word >= Field.Steps) state[word] = 0;
  state[Field.Lives] = rules.lives;
  state[Field.Level] = rules.startLevel;
  state[Field.Queued] = Direction.None;
  refill(game);
  game.ruleSet.startRound(game);
}

/** Plays one tick of a game that is not over. */
export function tick(game: Game, action: number): Events {
  game.state[Field.Tick]++;
  return game.ruleSet.tick(game, action);
}

/** A separate game in the same position, with the same future. */
export function cloneGame(game: Game): Game {
  return new Game(game.ruleSet, game.rules, game.minds, game.board, game.state.slice());
}

/** Puts `to`, which was cloned from a game of the same env, in the position of `from`. */
export function copyGame(from: Game, to: Game): void {
  setBoard(to, from.board);
  to.state.set(from.state);
}

/** Gives a game new chance from a 32-bit integer. Nothing of its old future is left in it. */
export function reseed(game: Game, seed: number): void {
  seedChance(game.state, seed, 0);
}

import { isSingle } from '../../env/engine/direction.js';
import type { Game } from '../../env/engine/game.js';
import { type Tile, UNREACHABLE } from '../../env/engine/grid.js';
import { Cell } from '../../env/engine/maze.js';
import { hasDot } from '../../env/engine/phases.js';
import { Field, Ghost, type GhostAt, Mode } from '../../env/engine/state.js';
import { type Metric, metricOf, stepsTo, uneaten } from './paths.js';

// Values are in dots.
const CLEAR_VALUE = 20;
/** What a tick costs for each step between Pac-Man and his goal. */
const GOAL_DISTANCE_COST = 0.02;
/** What a tick costs for each step that a hunting ghost is nearer than `SAFE_DISTANCE`. */
const DANGER_COST = 1;
const DEAD_END_DANGER_COST = 30;
const SAFE_DISTANCE = 4;

/** The share of a catchable ghost's score that counts before it is caught. */
const PREY_WEIGHT = 0.8;
/** The ticks that a hunt takes for each step between Pac-Man and his prey. */
const HUNT_TICKS_PER_STEP = 1.5;
const MAX_PREY = 8;
/** The ticks of fright that each ghost of a chain takes. */
const TICKS_PER_CATCH = 8;

/** The share of a fruit's score that counts while it can be reached. */
const FRUIT_WEIGHT = 0.4;
/** With this many ticks to spare it counts twice, so each step towards it pays. */
const FRUIT_SPARE_TICKS = 70;

/** Patience with power pellets runs out after this many ticks for each dot of the maze. */
const PATIENCE_TICKS_PER_DOT = 6;
/** Each cleared level gives back this many, so that a quick level leaves more time for a later one. */
const LEVEL_TICKS_PER_DOT = 3;
/** With this share of the dots left, Pac-Man heads for the pellets: late in a level the ghosts are faster. */
const PELLETS_FIRST_SHARE = 0.5;

/** How a planner hunts. One that sees further can afford to be bolder. */
export interface Tactics {
  /** A power pellet is kept until it promises this share of the most that it could bring. */
  readonly pelletThreshold: number;
  /** In a fright of this length, a catch with fewer ticks than this to spare counts for less. */
  readonly spareTicks: (frightTicks: number) => number;
}

/** The value of a position, in two parts. */
export interface PositionValue {
  /** The score so far. */
  readonly score: number;
  /** What the power pellets, the fruit and the frightened ghosts may yet bring. */
  readonly potential: number;
}

/** The evaluation function for the positions that follow from one game, under any rule set. */
export class Heuristic {
  readonly #distance: Metric;
  readonly #dotScore: number;
  readonly #ghostValue: number;
  readonly #doublings: number;
  readonly #pelletValue: number;
  readonly #spareTicks: number;
  readonly #fruitValue: number;
  readonly #stepsToGoal: Int32Array;
  readonly #stepsAtRoot: number;
  readonly #prey = new Int32Array(MAX_PREY);

  constructor(root: Game, { pelletThreshold, spareTicks }: Tactics) {
    const { board, rules, ruleSet, state } = root;
    this.#distance = metricOf(board);
    this.#dotScore = Math.max(rules.dotScore, 1);
    this.#ghostValue = ('ghostScore' in rules ? Number(rules.ghostScore) : 0) / this.#dotScore;
    this.#doublings = ruleSet.ghostScoreDoublings ?? 0;

    const frightTicks = ruleSet.frightTicks?.(root) ?? 0;
    this.#spareTicks = spareTicks(frightTicks);
    this.#pelletValue =
      pelletThreshold * patienceIn(root) * this.#valueOfFright(frightTicks, board.ghosts.length);
    this.#fruitValue = (ruleSet.fruitScore?.(root) ?? 0) / this.#dotScore;

    this.#stepsToGoal = stepsTo(root, this.#goals(root));
    this.#stepsAtRoot = this.#stepsToGoal[state[Field.Tile]];
  }

  evaluate(game: Game): PositionValue {
    const { state } = game;
    return {
      // The second term makes dots matter even under rules where they score nothing.
      score: state[Field.Score] / this.#dotScore - state[Field.DotsLeft] / 4,
      potential: this.#valueOfPellets(game) + this.#valueOfFruit(game) + this.#valueOfHunt(game),
    };
  }

  /** The shaped reward of a tick that led to `game`, with no death and no clear. */
  reward(before: PositionValue, game: Game, after: PositionValue): number {
    return (
      after.score -
      before.score +
      after.potential -
      before.potential -
      this.#goalDistanceCost(game) -
      this.#dangerCost(game)
    );
  }

  /** A clear forfeits the potential. Its own bonus does not count, since that can be had later too. */
  clearReward(before: PositionValue): number {
    return CLEAR_VALUE - before.potential;
  }

  #goals(root: Game): Tile[] {
    const { dotTiles, pelletTiles, maze } = root.board;
    const pellets = uneaten(root, pelletTiles);
    const dots = uneaten(root, dotTiles).filter((tile) => maze.cells[tile] === Cell.Dot);
    const isLate = dots.length <= dotTiles.length * PELLETS_FIRST_SHARE;
    if (isLate && pellets.length > 0 && this.#pelletValue > 1) return pellets;
    return root.ruleSet.pelletsOptional ? dots : [...dots, ...pellets];
  }

  #goalDistanceCost({ state, board }: Game): number {
    if (this.#stepsAtRoot === UNREACHABLE) return 0;
    const tile = state[Field.Tile];
    const bound = state[Field.Progress] > 0 ? board.next[tile * 4 + state[Field.Heading]] : tile;
    return GOAL_DISTANCE_COST * (this.#stepsToGoal[bound] - this.#stepsAtRoot);
  }

  #dangerCost({ state, board, ghostsEnd }: Game): number {
    let closeness = 0;
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
      if (state[ghost + Ghost.Mode] >= Mode.Frightened) continue;
      closeness += Math.max(SAFE_DISTANCE - this.#distance(state[Field.Tile], state[ghost + Ghost.Tile]), 0);
    }
    return closeness * (isSingle(board.exits[state[Field.Tile]]) ? DEAD_END_DANGER_COST : DANGER_COST);
  }

  #valueOfPellets(game: Game): number {
    const { board, state, ruleSet } = game;
    let pellets = 0;
    for (const tile of board.pelletTiles) if (hasDot(game, board.dotAt[tile])) pellets++;
    // A pellet that ends the level brings no ghosts.
    if (!ruleSet.pelletsOptional && pellets === state[Field.DotsLeft]) pellets--;
    return pellets * this.#pelletValue;
  }

  #valueOfFruit({ state, board }: Game): number {
    if (state[Field.FruitLeft] === 0) return 0;
    const spare = state[Field.FruitLeft] - this.#distance(board.fruitTile, state[Field.Tile]);
    return spare <= 0 ? 0 : FRUIT_WEIGHT * this.#fruitValue * (1 + Math.min(spare / FRUIT_SPARE_TICKS, 1));
  }

  /** Eats the frightened ghosts, always the nearest next, for as long as the fright lasts. */
  #valueOfHunt({ state, ghostsEnd }: Game): number {
    if (state[Field.FrightLeft] === 0) return 0;
    const prey = this.#prey;
    let count = 0;
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd && count < MAX_PREY; ghost += Ghost.Size) {
      if (state[ghost + Ghost.Mode] === Mode.Frightened) prey[count++] = state[ghost + Ghost.Tile];
    }
    let value = 0;
    let ticksLeft = state[Field.FrightLeft];
    for (let at = state[Field.Tile], eaten = state[Field.GhostChain]; count > 0; eaten++) {
      let nearest = 0;
      for (let other = 1; other < count; other++) {
        if (this.#distance(at, prey[other]) < this.#distance(at, prey[nearest])) nearest = other;
      }
      ticksLeft -= HUNT_TICKS_PER_STEP * this.#distance(at, prey[nearest]);
      if (ticksLeft <= 0) break;
      value += PREY_WEIGHT * this.#valueOfGhost(eaten) * Math.min(ticksLeft / this.#spareTicks, 1);
      at = prey[nearest];
      prey[nearest] = prey[--count];
    }
    return value;
  }

  /** The most that a fright of this length is likely to bring. A short one seldom allows a long chain. */
  #valueOfFright(ticks: number, ghosts: number): number {
    if (ticks === 0) return 0;
    const longestChain = Math.ceil(ticks / TICKS_PER_CATCH);
    let value = 0;
    for (let eaten = 0; eaten < Math.min(ghosts, 4); eaten++)
      value += this.#valueOfGhost(Math.min(eaten, longestChain - 1));
    return value;
  }

  #valueOfGhost(eatenBefore: number): number {
    return this.#ghostValue * (1 << Math.min(eatenBefore, this.#doublings));
  }
}

/** From 1 down to 0, as the time for waiting by power pellets runs out. */
function patienceIn({ state, board }: Game): number {
  const waited = state[Field.Tick] / board.dotTiles.length - LEVEL_TICKS_PER_DOT * state[Field.Clears];
  return Math.max(1 - (Math.max(waited, 0) / PATIENCE_TICKS_PER_DOT) ** 2, 0);
}

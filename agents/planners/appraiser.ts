import { isSingle } from '../../env/engine/direction.js';
import type { Game } from '../../env/engine/game.js';
import { type Tile, UNREACHABLE } from '../../env/engine/grid.js';
import { Cell } from '../../env/engine/maze.js';
import { hasDot } from '../../env/engine/phases.js';
import { Field, Ghost, type GhostAt, Mode } from '../../env/engine/state.js';
import { type Ruler, rulerOf, stepsTo, uneaten } from './paths.js';

// Values are in dots.
const CLEAR_VALUE = 20;
/** What a tick costs for each step between Pac-Man and his goal. */
const DRIFT_COST = 0.02;
/** What a tick costs for each step that a hunting ghost is inside the berth. */
const PERIL_COST = 1;
const DEAD_END_PERIL_COST = 30;
const BERTH_STEPS = 4;

/** The share of a catchable ghost's score that counts before it is caught. */
const TRUST = 0.8;
/** The ticks that a hunt takes for each step between Pac-Man and his prey. */
const HUNT_TICKS_A_STEP = 1.5;
/** A catch with fewer ticks than this to spare counts for less. */
const SPARE_TICKS = 20;
const MOST_PREY = 8;

/** Patience with power pellets runs out when a level has lasted this many ticks for each dot of the maze. */
const PATIENCE_TICKS_A_DOT = 6;
/** With this share of the dots left, he heads for the pellets: late in a level the ghosts are faster. */
const PELLETS_FIRST_SHARE = 0.5;

/** The worth of a position, in two parts. */
export interface Standing {
  /** The score so far. */
  readonly banked: number;
  /** What the power pellets and the frightened ghosts may yet bring. */
  readonly promised: number;
}

/** Judges the positions that follow from one game, under any rule set. */
export class Appraiser {
  readonly #ruler: Ruler;
  readonly #dotScore: number;
  readonly #ghostValue: number;
  readonly #doublings: number;
  readonly #pelletValue: number;
  readonly #stepsToGoal: Int32Array;
  readonly #stepsAtRoot: number;
  readonly #prey = new Int32Array(MOST_PREY);

  /** A power pellet is kept until it promises `thrift` of the most that it could bring. */
  constructor(root: Game, thrift: number) {
    const { board, rules, ruleSet, state } = root;
    this.#ruler = rulerOf(board);
    this.#dotScore = Math.max(rules.dotScore, 1);
    this.#ghostValue = ('ghostScore' in rules ? Number(rules.ghostScore) : 0) / this.#dotScore;
    this.#doublings = ruleSet.name === 'classic' ? 3 : 0;

    let feast = 0;
    for (let eaten = 0; eaten < Math.min(board.ghosts.length, 4); eaten++) feast += this.#valueOfGhost(eaten);
    const waited =
      state[Field.Tick] / (state[Field.Clears] + 1) / (PATIENCE_TICKS_A_DOT * board.dotTiles.length);
    this.#pelletValue = thrift * feast * Math.max(1 - waited ** 2, 0);

    this.#stepsToGoal = stepsTo(root, this.#goals(root));
    this.#stepsAtRoot = this.#stepsToGoal[state[Field.Tile]];
  }

  standing(game: Game): Standing {
    const { state } = game;
    return {
      // The second term makes dots matter even under rules where they score nothing.
      banked: state[Field.Score] / this.#dotScore - state[Field.DotsLeft] / 4,
      promised: this.#valueOfPellets(game) + (state[Field.FrightLeft] > 0 ? this.#valueOfHunt(game) : 0),
    };
  }

  /** The worth of a tick that led to `game`, with no death and no clear. */
  gain(before: Standing, game: Game, after: Standing): number {
    return (
      after.banked - before.banked + after.promised - before.promised - this.#drift(game) - this.#peril(game)
    );
  }

  /** A clear forfeits what was promised. Its own bonus does not count, since that can be had later too. */
  gainOfClear(before: Standing): number {
    return CLEAR_VALUE - before.promised;
  }

  #goals(root: Game): Tile[] {
    const { dotTiles, pelletTiles, maze } = root.board;
    const pellets = uneaten(root, pelletTiles);
    const dots = uneaten(root, dotTiles).filter((tile) => maze.cells[tile] === Cell.Dot);
    const isLate = dots.length <= dotTiles.length * PELLETS_FIRST_SHARE;
    if (isLate && pellets.length > 0 && this.#pelletValue > 1) return pellets;
    return root.ruleSet.pelletsOptional ? dots : [...dots, ...pellets];
  }

  #drift({ state, board }: Game): number {
    if (this.#stepsAtRoot === UNREACHABLE) return 0;
    const tile = state[Field.Tile];
    const bound = state[Field.Progress] > 0 ? board.next[tile * 4 + state[Field.Heading]] : tile;
    return DRIFT_COST * (this.#stepsToGoal[bound] - this.#stepsAtRoot);
  }

  #peril({ state, board, ghostsEnd }: Game): number {
    let intrusion = 0;
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
      if (state[ghost + Ghost.Mode] >= Mode.Frightened) continue;
      intrusion += Math.max(BERTH_STEPS - this.#ruler(state[Field.Tile], state[ghost + Ghost.Tile]), 0);
    }
    return intrusion * (isSingle(board.exits[state[Field.Tile]]) ? DEAD_END_PERIL_COST : PERIL_COST);
  }

  #valueOfPellets(game: Game): number {
    const { board, state, ruleSet } = game;
    let pellets = 0;
    for (const tile of board.pelletTiles) if (hasDot(game, board.dotAt[tile])) pellets++;
    // A pellet that ends the level brings no ghosts.
    if (!ruleSet.pelletsOptional && pellets === state[Field.DotsLeft]) pellets--;
    return pellets * this.#pelletValue;
  }

  /** Eats the frightened ghosts, always the nearest next, for as long as the fright lasts. */
  #valueOfHunt({ state, ghostsEnd }: Game): number {
    const prey = this.#prey;
    let count = 0;
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd && count < MOST_PREY; ghost += Ghost.Size) {
      if (state[ghost + Ghost.Mode] === Mode.Frightened) prey[count++] = state[ghost + Ghost.Tile];
    }
    let value = 0;
    let ticksLeft = state[Field.FrightLeft];
    for (let at = state[Field.Tile], eaten = state[Field.GhostChain]; count > 0; eaten++) {
      let nearest = 0;
      for (let other = 1; other < count; other++) {
        if (this.#ruler(at, prey[other]) < this.#ruler(at, prey[nearest])) nearest = other;
      }
      ticksLeft -= HUNT_TICKS_A_STEP * this.#ruler(at, prey[nearest]);
      if (ticksLeft <= 0) break;
      value += TRUST * this.#valueOfGhost(eaten) * Math.min(ticksLeft / SPARE_TICKS, 1);
      at = prey[nearest];
      prey[nearest] = prey[--count];
    }
    return value;
  }

  #valueOfGhost(eatenBefore: number): number {
    return this.#ghostValue * (1 << Math.min(eatenBefore, this.#doublings));
  }
}

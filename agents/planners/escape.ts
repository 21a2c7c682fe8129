import { opposite } from '../../env/engine/direction.js';
import { copyGame, type Game, tick } from '../../env/engine/game.js';
import { Event, Field, Outcome } from '../../env/engine/state.js';
import { Determinizer } from './determinizer.js';
import { firstOf, type Moves, movesOf } from './moves.js';

/** Longer than the arcade maze's longest corridor. */
const HORIZON = 44;
const TRIALS = 16;
/** One route must get through this many scenarios at once. With one, Pac-Man would dodge as if he knew the future. */
const SCENARIOS_PER_TRIAL = 2;
/** A trial that has found no way out after this many moves has failed. */
const MOVES_PER_TRIAL = 500;
/** A trap at the horizon counts this much less than one at hand, since there is time to see it coming. */
const DISTANT_TRAP_DISCOUNT = 0.8;

/** Rare turns of the ghosts come about twice as often as they really do, so that few trials find them. */
const exaggerate = (probability: number): number => probability + 0.1 * (1 - probability);

/** Measures how likely a move is to end in a trap, by looking for a way out in many scenarios. */
export class EscapeSearch {
  readonly #determinizer: Determinizer;
  /** By depth, then by scenario. */
  readonly #games: Game[];
  /** The latest move made at each depth. The way out of one trial usually serves the next, so it is tried first. */
  readonly #route = new Uint8Array(HORIZON);
  #trial = 0;
  #movesLeft = 0;
  #deepest = 0;

  constructor(root: Game) {
    this.#determinizer = new Determinizer(root, exaggerate);
    this.#games = this.#determinizer.copies((HORIZON + 1) * SCENARIOS_PER_TRIAL);
  }

  /** 0 if Pac-Man always got away. It stops counting once it is past `enough`. */
  riskOf(move: number, enough = Infinity): number {
    let risk = 0;
    for (this.#trial = 0; this.#trial < TRIALS && risk <= enough; this.#trial++) {
      this.#movesLeft = MOVES_PER_TRIAL;
      this.#deepest = 0;
      if (!this.#escapes(0, 1 << move)) risk += 1 - (DISTANT_TRAP_DISCOUNT * this.#deepest) / HORIZON;
    }
    return risk;
  }

  /** Depth first. Pac-Man turns back or waits only straight after the first move, or at a dead end. */
  #escapes(depth: number, moves: Moves): boolean {
    this.#deepest = Math.max(this.#deepest, depth);
    if (depth === HORIZON) return true;
    const game = this.#games[(depth + 1) * SCENARIOS_PER_TRIAL];
    for (let rest = moves; rest !== 0 && this.#movesLeft-- > 0;) {
      const move = firstOf(rest & (1 << this.#route[depth]) || rest);
      rest &= ~(1 << move);
      if (!this.#survives(depth, move)) continue;
      this.#route[depth] = move;
      if (game.state[Field.Outcome] === Outcome.Won) return true;
      const all = movesOf(game);
      const backOrWait = all & ((2 << opposite(game.state[Field.Heading])) | 1);
      if (this.#escapes(depth + 1, all & ~backOrWait)) return true;
      if ((depth === 0 || backOrWait === all) && this.#escapes(depth + 1, backOrWait)) return true;
    }
    return false;
  }

  #survives(depth: number, move: number): boolean {
    for (let scenario = 0; scenario < SCENARIOS_PER_TRIAL; scenario++) {
      const from = depth * SCENARIOS_PER_TRIAL + scenario;
      const game = this.#games[from + SCENARIOS_PER_TRIAL];
      copyGame(this.#games[from], game);
      this.#determinizer.select(this.#trial * SCENARIOS_PER_TRIAL + scenario, depth);
      if (tick(game, move) & Event.Death) return false;
    }
    return true;
  }
}

// Where the ghosts can be expected if Pac-Man takes one way. For a few ticks the hunters steer by the arcade's
// targets, while he runs to the next junction and stays there. After that they may take any turn.
import type { Allocate } from '../../core/buffers.js';
import { Mark } from '../../engine/board-tables.js';
import { Direction, firstOf, isSingle, onward } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import { isWaiting, stepGhost } from '../../engine/ghosts.js';
import type { Tile } from '../../engine/grid.js';
import { MAX_GHOSTS } from '../../engine/maze.js';
import { Field, Ghost, type GhostAt, Mode, Order, indexOf } from '../../engine/state.js';
import { GhostArrivals, ghostArrivalBytes } from './ghost-arrivals.js';

/** Beyond this the ghosts' targets depend too much on where Pac-Man turns. */
const enum Forecast {
  Ticks = 10,
}

const SAVED_WORDS = Field.Ghosts + Ghost.Size * MAX_GHOSTS;

export const ghostForecastBytes = (tiles: number): number =>
  ghostArrivalBytes(tiles) + 2 * tiles + 4 * SAVED_WORDS;

const isHunting = (game: Game, ghost: GhostAt): boolean =>
  game.state[ghost + Ghost.Mode] < Mode.Frightened && !isWaiting(game, ghost);

export class GhostForecast {
  readonly arrivals: GhostArrivals;
  /** For each tile, a bit for each tick of the forecast on which Pac-Man would meet a hunter there. */
  private readonly meetings: Uint16Array;
  private readonly saved: Int32Array;

  constructor(tiles: number, allocate: Allocate) {
    this.arrivals = new GhostArrivals(tiles, allocate);
    this.meetings = allocate(Uint16Array, tiles);
    this.saved = allocate(Int32Array, SAVED_WORDS);
  }

  /** Whether Pac-Man can step on to a tile on this tick, by the latest forecast. */
  isSafe(tile: Tile, tick: number, frightLeft: number): boolean {
    const meets = tick <= Forecast.Ticks && ((this.meetings[tile] >> tick) & 1) === 1;
    return !meets && this.arrivals.dangerAt(tile, frightLeft) > tick;
  }

  /**
   * The minds read the game, so this moves the actors in the game's own state, and then puts them back.
   * @outOfLine
   */
  make(game: Game, way: Direction): void {
    const { state, ghostsEnd } = game;
    // Only ghosts that take orders are known to steer by targets, with no use of chance.
    if (game.ruleSet.givesOrders !== true) return this.arrivals.measure(game, 0);
    this.saved.set(state.subarray(0, ghostsEnd));
    this.meetings.fill(0);
    this.moveActors(game, way);
    this.arrivals.measure(game, Forecast.Ticks);
    state.set(this.saved.subarray(0, ghostsEnd));
  }

  private moveActors(game: Game, firstWay: Direction): void {
    const { state, board } = game;
    const reversalTick =
      state[Field.PhaseLeft] < 0 ? 0 : state[Field.PhaseLeft] + state[Field.FrightLeft] + 1;
    let way = firstWay;
    for (let tick = 1; tick <= Forecast.Ticks; tick++) {
      if (way !== Direction.None) {
        state[Field.Tile] = board.next[state[Field.Tile] * 4 + way];
        state[Field.Heading] = way;
        const ways = onward(board.exits[state[Field.Tile]], way);
        way = isSingle(ways) ? firstOf(ways) : Direction.None;
      }
      for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
        if (!isHunting(game, ghost)) continue;
        if (tick === reversalTick) state[ghost + Ghost.Order] = Order.TurnBack;
        // Pac-Man moves first, so he meets a ghost both where it stands and where it goes.
        this.meetings[state[ghost + Ghost.Tile]] |= 1 << tick;
        const isSlowed = (board.marks[state[ghost + Ghost.Tile]] & Mark.Slow) !== 0 && (tick & 1) === 0;
        if (!isSlowed) steer(game, ghost);
        this.meetings[state[ghost + Ghost.Tile]] |= 1 << tick;
      }
    }
  }
}

/** One step by the rule set's own mind, whichever mind or player really steers the ghost. */
function steer(game: Game, ghost: GhostAt): void {
  const { state, board, ruleSet } = game;
  const choices = ruleSet.ghostChoices(game, ghost);
  state[ghost + Ghost.Order] = Order.Roam;
  if (choices === 0) return;
  if (isSingle(choices)) return stepGhost(game, ghost, firstOf(choices));
  const mind = ruleSet.minds[board.ghosts[indexOf(ghost)].role % ruleSet.minds.length];
  stepGhost(game, ghost, mind(game, ghost, choices));
}

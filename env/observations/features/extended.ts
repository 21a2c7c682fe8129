// What `features` adds with `extended`, for long games: Pac-Man's room to run, each ghost, and what a hunt would bring.
import type { Allocate } from '../../core/buffers.js';
import { firstOf } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import { type Tile, isCloser } from '../../engine/grid.js';
import { hasDot } from '../../engine/phases.js';
import { Field, Ghost, type GhostAt, Mode, type Real, indexOf } from '../../engine/state.js';
import { Far, Full, fraction } from '../scales.js';
import { DistanceCache, distanceCacheBytes } from './distance-cache.js';
import { Extended, Foe, Route, Safety } from './extended-layout.js';
import { GhostForecast, ghostForecastBytes } from './ghost-forecast.js';
import { SafeZones } from './safe-zones.js';

/** From 1 on Pac-Man's own tile, in a straight line down to 0 at `range` steps. */
const closeness = (steps: number, range: number): Real => 1 - fraction(steps, range);

/** A ghost this far off counts for nothing. */
const GHOST_RANGE = 32;

export const extendedBytes = (tiles: number): number =>
  ghostForecastBytes(tiles) + distanceCacheBytes(tiles) + 5 * tiles;

export class ExtendedFeatures {
  private readonly forecast: GhostForecast;
  private readonly zones: SafeZones;
  private readonly distances: DistanceCache;

  constructor(
    private readonly out: Float32Array,
    tiles: number,
    allocate: Allocate,
  ) {
    this.forecast = new GhostForecast(tiles, allocate);
    this.zones = new SafeZones(out, this.forecast, tiles, allocate);
    this.distances = DistanceCache.sharedBy(allocate, tiles);
  }

  /**
   * Writes them for Pac-Man on `tile`, from `out[first]` on.
   * @outOfLine
   */
  draw(game: Game, tile: Tile, first: number): void {
    this.out.fill(0, first, first + Extended.Size);
    this.drawZones(game, tile, first);
    this.drawBestSafety(first);
    this.drawWhole(game, tile, first);
    for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size)
      if (game.state[ghost + Ghost.Mode] !== Mode.Eaten) this.drawGhost(game, ghost, tile, first);
  }

  /** The best way for food leads to the fruit while there is one, and else to the nearest dot in a zone. */
  private drawZones(game: Game, tile: Tile, first: number): void {
    const { exits, next, fruitTile } = game.board;
    const hasFruit = game.state[Field.FruitLeft] > 0;
    let least: number = Far.Steps - 1;
    let best = 0;
    for (let open = exits[tile]; open !== 0; open &= open - 1) {
      const ahead = next[tile * 4 + firstOf(open)];
      this.forecast.make(game, firstOf(open));
      const toDot = this.zones.draw(game, tile, ahead, first + firstOf(open) * Route.Size);
      const steps = hasFruit
        ? this.distances.rows[this.distances.rowOf(game.board, fruitTile) + ahead]
        : toDot;
      if (steps < least) best = 0;
      if (steps <= least) best |= 1 << firstOf(open);
      least = Math.min(least, steps);
    }
    for (; best !== 0; best &= best - 1) this.out[first + firstOf(best) * Route.Size + Route.BestForFood] = 1;
  }

  /** Whether any way is safe decides a position's value, and a small network is slow to learn a maximum. */
  private drawBestSafety(first: number): void {
    const { out } = this;
    for (let measure = 0; measure < Safety.Size; measure++) {
      const best = first + Extended.Best + measure;
      for (let way = 0; way < 4; way++)
        out[best] = Math.max(out[best], out[first + way * Route.Size + measure]);
    }
  }

  private drawGhost(game: Game, ghost: GhostAt, tile: Tile, first: number): void {
    const { out, distances } = this;
    const { state, board, ruleSet } = game;
    const isFrightened = state[ghost + Ghost.Mode] === Mode.Frightened;
    const row = distances.rowOf(board, state[ghost + Ghost.Tile]);
    const steps = distances.rows[row + tile];
    const near = closeness(steps, GHOST_RANGE);
    for (let open = board.exits[tile]; open !== 0; open &= open - 1) {
      const at = first + firstOf(open) * Route.Size + (isFrightened ? Route.PreyCrowd : Route.HunterCrowd);
      if (isCloser(distances.rows[row + board.next[tile * 4 + firstOf(open)]], steps))
        out[at] = Math.min(out[at] + near / 3, 1);
    }
    const pelletFright = ruleSet.frightTicks ? ruleSet.frightTicks(game) : 0;
    const fright = isFrightened ? state[Field.FrightLeft] : pelletFright;
    if (fright > 0) {
      const share = closeness(steps, Math.min(fright, Far.Steps)) / 4;
      out[first + Extended.InReach] = Math.min(out[first + Extended.InReach] + share, 1);
    }
    if (indexOf(ghost) >= Foe.Count) return;
    const at = first + Extended.Foes + indexOf(ghost) * Foe.Size;
    out[at + Foe.Near] = near;
    out[at + Foe.Coming] = closeness(this.forecast.arrivals.ticksFor(game, ghost, tile), GHOST_RANGE);
    out[at + Foe.Frightened] = Number(isFrightened);
  }

  private drawWhole(game: Game, tile: Tile, first: number): void {
    const { out } = this;
    const { state, board, ruleSet } = game;
    let pellets = 0;
    for (const pellet of board.pelletTiles) pellets += Number(hasDot(game, board.dotAt[pellet]));
    out[first + Extended.X] = board.x[tile] / board.maze.width;
    out[first + Extended.Y] = board.y[tile] / board.maze.height;
    out[first + Extended.Level] = fraction(state[Field.Level], Full.Level);
    out[first + Extended.Lives] = fraction(state[Field.Lives], Full.Lives);
    out[first + Extended.PelletsLeft] = fraction(pellets, 4);
    out[first + Extended.PelletFright] = ruleSet.frightTicks
      ? fraction(ruleSet.frightTicks(game), Full.FrightTicks)
      : 0;
    out[first + Extended.GhostChain] = state[Field.FrightLeft] > 0 ? fraction(state[Field.GhostChain], 4) : 0;
    out[first + Extended.FruitLeft] = fraction(state[Field.FruitLeft], Full.FruitTicks);
  }
}

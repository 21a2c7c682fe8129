// The tiles that Pac-Man reaches before the ghosts are forecast to, by each of his exits, and what lies on them.
import type { Allocate } from '../../core/buffers.js';
import { countOf, firstOf } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import type { Tile } from '../../engine/grid.js';
import { Cell } from '../../engine/maze.js';
import { cellNow } from '../../engine/phases.js';
import { Field } from '../../engine/state.js';
import { Far, fraction, nearness } from '../scales.js';
import { Route } from './extended-layout.js';
import type { GhostForecast } from './ghost-forecast.js';

/** A zone reaches no farther than this. */
const MAX_STEPS = 32;

/** The count at which each measure of a zone reads as 1. */
const enum FullZone {
  Tiles = 128,
  Junctions = 12,
  Dots = 32,
}

export class SafeZones {
  private readonly queue: Int32Array;
  /** All 0 between searches. */
  private readonly isVisited: Uint8Array;

  constructor(
    private readonly out: Float32Array,
    private readonly forecast: GhostForecast,
    tiles: number,
    allocate: Allocate,
  ) {
    this.queue = allocate(Int32Array, tiles);
    this.isVisited = allocate(Uint8Array, tiles);
  }

  /**
   * Describes the zone that begins at `first`, next to Pac-Man's tile `from`, in the route that starts at `out[at]`.
   * Returns the steps to its nearest dot.
   * @outOfLine
   */
  draw(game: Game, from: Tile, first: Tile, at: number): number {
    const { out, forecast, queue, isVisited } = this;
    const { state, board } = game;
    const frightLeft = state[Field.FrightLeft];
    const fruit = state[Field.FruitLeft] > 0 ? board.fruitTile : -1;
    if (!forecast.isSafe(first, 1, frightLeft)) return Far.Steps;
    let junctions = 0;
    let depth = 0;
    let reach = 0;
    let dots = 0;
    let toDot: number = Far.Steps;
    let toPellet: number = Far.Steps;
    let end = 1;
    isVisited[from] = isVisited[(queue[0] = first)] = 1;
    for (let steps = 1, head = 0; steps <= MAX_STEPS && head < end; steps++) {
      reach = steps;
      for (const stepsEnd = end; head < stepsEnd; head++) {
        const tile = queue[head];
        const cell = cellNow(game, tile);
        const isJunction = countOf(board.exits[tile]) > 2;
        junctions += Number(isJunction);
        depth = isJunction ? steps : depth;
        dots += Number(cell === Cell.Dot);
        toDot = Math.min(toDot, cell === Cell.Dot ? steps : Far.Steps);
        if (cell === Cell.PowerPellet) toPellet = Math.min(toPellet, steps);
        if (tile === fruit && steps < state[Field.FruitLeft])
          out[at + Route.ZoneFruit] = (1 + nearness(steps)) / 2;
        for (let open = board.exits[tile]; open !== 0; open &= open - 1) {
          const next = board.next[tile * 4 + firstOf(open)];
          if (isVisited[next] === 0 && forecast.isSafe(next, steps + 1, frightLeft))
            isVisited[(queue[end++] = next)] = 1;
        }
      }
    }
    isVisited[from] = 0;
    for (let index = 0; index < end; index++) isVisited[queue[index]] = 0;

    out[at + Route.ZoneTiles] = Math.sqrt(fraction(end, FullZone.Tiles));
    out[at + Route.ZoneJunctions] = Math.sqrt(fraction(junctions, FullZone.Junctions));
    out[at + Route.ZoneDepth] = fraction(depth, MAX_STEPS);
    out[at + Route.ZoneReach] = fraction(reach, MAX_STEPS);
    out[at + Route.ZoneDots] = fraction(dots, FullZone.Dots);
    out[at + Route.ZoneDot] = nearness(toDot);
    out[at + Route.ZonePellet] = toPellet < Far.Steps ? (1 + nearness(toPellet)) / 2 : 0;
    return toDot;
  }
}

// How near each of Pac-Man's directions brings him to a power pellet, the fruit and a frightened ghost.
import type { Allocate } from '../../core/buffers.js';
import type { Board } from '../../engine/board.js';
import { firstOf } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import type { Tile } from '../../engine/grid.js';
import { MAX_GHOSTS } from '../../engine/maze.js';
import { Field, Ghost, type GhostAt, Mode } from '../../engine/state.js';
import { Far, nearness } from '../scales.js';
import { type Atlas, Known } from './atlas.js';
import { type Leg, endOf, laneOf, stepsLeft, waysOn } from './corridors.js';
import type { LaneSearch } from './lane-search.js';
import { Way } from './layout.js';

export class Prizes {
  /** The tiles of the fruit, or of the frightened ghosts. */
  private readonly goals: Int32Array;

  constructor(
    private readonly out: Float32Array,
    private readonly search: LaneSearch,
    allocate: Allocate,
  ) {
    this.goals = allocate(Int32Array, MAX_GHOSTS);
  }

  /** The steps by way of `leg` to the nearest power pellet. With no table, `searchFromPellets` must come first. */
  stepsToPellet(board: Board, atlas: Atlas, leg: Leg, handicaps: Uint8Array): number {
    const { times, known } = atlas;
    const row = laneOf(leg) * known[Known.RowBytes];
    const pellets = board.pelletTiles.length;
    let steps: number = Far.Steps;
    if (pellets > 0 && known[Known.RowBytes] === 0) steps = this.searchBack(board, atlas, leg);
    else
      for (let pellet = 0; pellet < pellets; pellet++)
        steps = Math.min(steps, times[row + pellet] + handicaps[pellet]);
    return stepsLeft(leg) + steps;
  }

  /** @outOfLine */
  searchFromPellets(board: Board, atlas: Atlas, tile: Tile, handicaps: Uint8Array): void {
    this.search.start(tile);
    for (let pellet = 0; pellet < board.pelletTiles.length; pellet++)
      this.search.reachJunction(board, atlas, pellet, handicaps[pellet]);
  }

  /**
   * Writes the fruit and the prey for each exit of `tile`, in the observation that starts at `first`.
   * @outOfLine
   */
  drawFruitAndPrey({ state, board, ghostsEnd }: Game, atlas: Atlas, tile: Tile, first: number): void {
    const { goals } = this;
    goals[0] = board.fruitTile;
    if (state[Field.FruitLeft] > 0) this.drawGoals(board, atlas, 1, tile, first + Way.Fruit);
    let prey = 0;
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size)
      if (state[ghost + Ghost.Mode] === Mode.Frightened) goals[prey++] = state[ghost + Ghost.Tile];
    if (prey > 0 && state[Field.FrightLeft] > 0) this.drawGoals(board, atlas, prey, tile, first + Way.Prey);
  }

  private drawGoals(board: Board, atlas: Atlas, count: number, tile: Tile, at: number): void {
    const { out, goals } = this;
    const isSearched = atlas.known[Known.RowBytes] === 0;
    if (isSearched) this.searchFromGoals(board, atlas, count, tile);
    for (let open = board.exits[tile]; open !== 0; open &= open - 1) {
      const leg = atlas.legs[tile * 4 + firstOf(open)];
      let steps = isSearched ? stepsLeft(leg) + this.searchBack(board, atlas, leg) : Far.Steps;
      for (let goal = 0; goal < count; goal++)
        steps = Math.min(steps, atlas.stepsTo(board, goals[goal], leg));
      out[at + firstOf(open) * Way.Size] = nearness(steps);
    }
  }

  private searchFromGoals(board: Board, atlas: Atlas, count: number, focus: Tile): void {
    const { goals, search } = this;
    search.start(focus);
    for (let goal = 0; goal < count; goal++) {
      for (let open = board.exits[goals[goal]]; open !== 0; open &= open - 1) {
        const leg = atlas.legs[goals[goal] * 4 + firstOf(open)];
        search.reachJunction(board, atlas, laneOf(leg) >> 2, atlas.stepsInto(leg));
      }
    }
  }

  /** The steps from the end of a leg to the search's nearest source. A walk is as long backwards as forwards. */
  private searchBack(board: Board, atlas: Atlas, leg: Leg): number {
    const run = atlas.runs[laneOf(leg)];
    return this.search.earliest(board, atlas, endOf(run), waysOn(run));
  }
}

// How near each of Pac-Man's directions brings him to a power pellet, the fruit and a frightened ghost.
import type { Allocate } from '../../core/buffers.js';
import { firstOf } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import type { Tile } from '../../engine/grid.js';
import { MAX_GHOSTS } from '../../engine/maze.js';
import { hasDot } from '../../engine/phases.js';
import { Field, Ghost, type GhostAt, Mode } from '../../engine/state.js';
import { Far, nearness } from '../scales.js';
import type { Atlas } from './atlas.js';
import { type Leg, endOf, laneOf, stepsLeft, waysOn } from './corridors.js';
import type { LaneSearch } from './lane-search.js';
import { Way } from './layout.js';

export class Prizes {
  /** For each power pellet: 0 if it is still there, and else enough steps to put it out of reach. */
  readonly pelletHandicaps: Uint8Array;
  /** The tiles of the fruit, or of the frightened ghosts. */
  private readonly goals: Int32Array;

  constructor(
    private readonly out: Float32Array,
    private readonly search: LaneSearch,
    tiles: number,
    allocate: Allocate,
  ) {
    this.pelletHandicaps = allocate(Uint8Array, tiles);
    this.goals = allocate(Int32Array, MAX_GHOSTS);
  }

  /** Writes them for each exit of `tile`, in the observation that starts at `first`. */
  draw(game: Game, atlas: Atlas, tile: Tile, first: number): void {
    const { goals } = this;
    const { state, board } = game;
    this.drawPellets(game, atlas, tile, first + Way.PowerPellet);
    goals[0] = board.fruitTile;
    this.drawGoals(atlas, state[Field.FruitLeft] > 0 ? 1 : 0, tile, first + Way.Fruit);
    let prey = 0;
    const preyEnd = state[Field.FrightLeft] > 0 ? game.ghostsEnd : Field.Ghosts;
    for (let ghost: GhostAt = Field.Ghosts; ghost < preyEnd; ghost += Ghost.Size)
      if (state[ghost + Ghost.Mode] === Mode.Frightened) goals[prey++] = state[ghost + Ghost.Tile];
    this.drawGoals(atlas, prey, tile, first + Way.Prey);
  }

  private drawPellets(game: Game, atlas: Atlas, tile: Tile, at: number): void {
    const { out, pelletHandicaps, search } = this;
    const { exits, pelletTiles, dotAt } = game.board;
    const { times, rowBytes, hasTable } = atlas.travel;
    const pellets = pelletTiles.length;
    if (!hasTable) search.start(tile);
    for (let pellet = 0; pellet < pellets; pellet++) {
      pelletHandicaps[pellet] = hasDot(game, dotAt[pelletTiles[pellet]]) ? 0 : Far.Steps;
      if (!hasTable) search.reachJunction(atlas, pellet, pelletHandicaps[pellet]);
    }
    for (let open = exits[tile]; open !== 0; open &= open - 1) {
      const leg = atlas.corridors.legs[tile * 4 + firstOf(open)];
      const row = laneOf(leg) * rowBytes;
      let steps: number = hasTable ? Far.Steps : this.searchBack(atlas, leg);
      for (let pellet = 0; hasTable && pellet < pellets; pellet++)
        steps = Math.min(steps, times[row + pellet] + pelletHandicaps[pellet]);
      out[at + firstOf(open) * Way.Size] = nearness(stepsLeft(leg) + steps);
    }
  }

  private drawGoals(atlas: Atlas, count: number, tile: Tile, at: number): void {
    const { out, goals } = this;
    const isSearched = count > 0 && !atlas.travel.hasTable;
    if (isSearched) this.searchFromGoals(atlas, count, tile);
    for (let open = atlas.board.exits[tile]; open !== 0; open &= open - 1) {
      const leg = atlas.corridors.legs[tile * 4 + firstOf(open)];
      let steps = isSearched ? stepsLeft(leg) + this.searchBack(atlas, leg) : Far.Steps;
      for (let goal = 0; goal < count; goal++) steps = Math.min(steps, atlas.stepsTo(goals[goal], leg));
      out[at + firstOf(open) * Way.Size] = nearness(steps);
    }
  }

  /** @outOfLine */
  private searchFromGoals(atlas: Atlas, count: number, focus: Tile): void {
    const { goals, search } = this;
    search.start(focus);
    for (let goal = 0; goal < count; goal++) {
      for (let open = atlas.board.exits[goals[goal]]; open !== 0; open &= open - 1) {
        const leg = atlas.corridors.legs[goals[goal] * 4 + firstOf(open)];
        search.reachJunction(atlas, laneOf(leg) >> 2, atlas.stepsInto(leg));
      }
    }
  }

  /**
   * The steps from the end of a leg to the search's nearest source. A walk is as long backwards as forwards.
   * @outOfLine
   */
  private searchBack(atlas: Atlas, leg: Leg): number {
    const run = atlas.corridors.runs[laneOf(leg)];
    return this.search.earliest(atlas, endOf(run), waysOn(run));
  }
}

// Where the hunting ghosts could be and when, taking them to move a tile a tick and never to turn back.
import { Mark } from '../engine/board.js';
import { type Exits, lastOf } from '../engine/direction.js';
import type { Game } from '../engine/game.js';
import { isWaiting } from '../engine/ghosts.js';
import type { Tile } from '../engine/grid.js';
import { MAX_GHOSTS } from '../engine/maze.js';
import { hasDot } from '../engine/phases.js';
import { Field, Ghost, type GhostAt, Mode } from '../engine/state.js';
import type { Corridors, Lane } from './corridors.js';
import { Far, Warning } from './scales.js';

/** A run of this many steps that no ghost can cut off counts as a full escape. */
export const enum Escape {
  Steps = 24,
}

// A ghost at a fork is one threat for each way that it may go. All games share these arrays, one at a time.
const lanes = new Int32Array(MAX_GHOSTS * 4);
/** Steps to the end of the lane. */
const delays = new Int32Array(MAX_GHOSTS * 4);
const rows = new Int32Array(MAX_GHOSTS * 4);

const stackLanes = new Int32Array(4 * (Escape.Steps + 1));
const stackTimes = new Int32Array(4 * (Escape.Steps + 1));

export class Threats {
  // What `lookAlong` found.
  /** Steps until a ghost could reach Pac-Man's tile from that side. */
  approach = 0;
  /** Steps to the nearest ghost that is moving away in the same corridor. */
  ahead = 0;
  /** By how many steps he beats the ghosts to the next junction. 0 or less if he does not. */
  lead = 0;
  /** Steps to the farthest junction that he can surely reach, up to `Escape.Steps`. */
  escape = 0;
  /** Whether, with no full escape, he can surely reach a power pellet. */
  reachesPellet = false;

  private count = 0;
  private visits = new Int32Array(0);
  private search = 0;

  locate(game: Game, corridors: Corridors): void {
    const { state, board } = game;
    this.count = 0;
    if (this.visits.length < corridors.tiles.length) this.visits = new Int32Array(corridors.tiles.length);
    const mostHarmless = state[Field.FrightLeft] <= Warning.Ticks ? Mode.Frightened : Mode.Scatter;
    for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
      if (state[ghost + Ghost.Mode] > mostHarmless || isWaiting(game, ghost)) continue;
      let tile = state[ghost + Ghost.Tile];
      let delay = 0;
      for (; board.marks[tile] & Mark.House; delay++)
        tile = board.next[tile * 4 + lastOf(board.ghostExits[tile])];
      // A ghost that has stopped for good still blocks its corridor.
      const choices = delay > 0 ? 0 : game.ruleSet.ghostChoices(game, ghost);
      this.add(corridors, tile, choices || board.exits[tile], delay);
    }
  }

  /** Looks down one of Pac-Man's exits, which is part of `lane` and `steps` from its end. */
  lookAlong(game: Game, corridors: Corridors, lane: Lane, steps: number): void {
    const { times } = corridors;
    const back = corridors.reverse[lane];
    const behind = corridors.length[lane] - steps;
    let oncoming: number = Far.Steps;
    let ahead: number = Far.Steps;
    let arrival: number = Far.Steps;
    for (let threat = 0; threat < this.count; threat++) {
      const delay = delays[threat];
      arrival = Math.min(arrival, delay + times[rows[threat] + (back >> 2)]);
      if (lanes[threat] === back && delay > behind) oncoming = Math.min(oncoming, delay - behind);
      if (lanes[threat] === lane && delay < steps) ahead = Math.min(ahead, steps - delay);
    }
    this.approach = Math.min(oncoming, arrival + steps);
    this.ahead = ahead;
    this.lead = oncoming < Far.Steps ? 0 : arrival === Far.Steps ? Far.Steps : arrival - steps;
    this.escape = 0;
    this.reachesPellet = false;
    if (this.lead > 0) this.searchEscape(game, corridors, lane, steps);
  }

  private add(corridors: Corridors, tile: Tile, choices: Exits, delay: number): void {
    for (let open = choices; open !== 0; open &= open - 1) {
      const edge = tile * 4 + lastOf(open & -open);
      lanes[this.count] = corridors.laneAt[edge];
      delays[this.count] = corridors.stepsAt[edge] + delay;
      rows[this.count++] = corridors.timesFrom(corridors.laneAt[edge]);
    }
  }

  /** Depth first through the junctions that Pac-Man reaches before any ghost can, until one is far enough. */
  private searchEscape(game: Game, corridors: Corridors, first: Lane, steps: number): void {
    const { reverse, length, onward, times } = corridors;
    const { count, visits } = this;
    const pellets = game.board.pelletTiles.length;
    if (++this.search === 0x3fffffff) visits.fill((this.search = 1) - 1);
    let farthest = steps;
    let reachesPellet = false;
    let top = 0;
    stackLanes[top] = first;
    stackTimes[top++] = steps;
    while (top > 0 && farthest < Escape.Steps) {
      const lane = stackLanes[--top];
      const now = stackTimes[top];
      const junction = reverse[lane] >> 2;
      if (junction < pellets && hasDot(game, game.board.dotAt[corridors.tiles[junction]]))
        reachesPellet = true;
      for (let open = onward[lane]; open !== 0; open &= open - 1) {
        const following = junction * 4 + lastOf(open & -open);
        const back = reverse[following];
        const time = now + length[following];
        let isSafe = visits[back >> 2] !== this.search;
        for (let threat = 0; isSafe && threat < count; threat++) {
          isSafe =
            lanes[threat] !== back &&
            delays[threat] + times[rows[threat] + (back >> 2)] > Math.min(time, Far.Steps - 1);
        }
        if (!isSafe) continue;
        visits[back >> 2] = this.search;
        farthest = Math.max(farthest, time);
        stackLanes[top] = following;
        stackTimes[top++] = time;
      }
    }
    this.escape = Math.min(farthest, Escape.Steps);
    this.reachesPellet = reachesPellet && farthest < Escape.Steps;
  }
}

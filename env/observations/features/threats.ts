// Where the hunting ghosts could be and when, taking them to move a tile a tick and never to turn back.
import type { Allocate } from '../../core/buffers.js';
import { Mark } from '../../engine/board.js';
import { firstOf, lastOf } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import { isWaiting } from '../../engine/ghosts.js';
import type { Tile } from '../../engine/grid.js';
import { MAX_GHOSTS } from '../../engine/maze.js';
import { Field, Ghost, type GhostAt, Mode } from '../../engine/state.js';
import { fillSixteen, lowerSixteen } from '../../wasm/intrinsics.js';
import { Far, Warning } from '../scales.js';
import type { Atlas } from './atlas.js';
import {
  type Corridors,
  type Lane,
  type Leg,
  endOf,
  laneOf,
  stepsLeft,
  stepsOf,
  waysOn,
} from './corridors.js';
import type { LaneSearch } from './lane-search.js';
import type { TravelTimes } from './travel-times.js';

export const enum Escape {
  /** The search for a run that no ghost can cut off stops at this many steps. */
  Steps = 16,
  /** A run this long is usually enough. A policy that waits for 24 wins 59% of games flawlessly, and for 10, 75%. */
  Enough = 10,
}

/** A ghost that is faster than Pac-Man is taken to arrive this many steps sooner. More made agents timid. */
const FAST_GHOST_GAIN = 2;
/** The count of searches starts again here, before it can overflow. */
const MAX_SEARCHES = 2 ** 29;

export class Threats {
  // What `lookAlong` found.
  /** Steps until a ghost could reach Pac-Man's tile from that side. */
  approach = 0;
  /** Steps to the nearest ghost that is moving away in the same corridor. */
  ahead = 0;
  /** By how many steps he beats the ghosts to the next junction, or 0 if he does not. */
  lead = 0;
  /** Steps to the farthest junction that he can surely reach, up to `Escape.Steps`. */
  escape = 0;

  /** Whether `locate` found a hunting ghost that is faster than Pac-Man. */
  hasFastGhost = false;

  private count = 0;
  /** A ghost at a fork is one threat for each way that it may go. */
  private readonly lanes: Int32Array;
  /** Each threat's steps to the end of its lane. */
  private readonly delays: Int32Array;
  /** The first tick at which a ghost could be on each junction. */
  private readonly arrivals: Uint8Array;
  /** 1 for each lane down which a ghost is coming the other way. */
  private readonly blocked: Uint8Array;
  private readonly blockedLanes: Int32Array;
  /** The number of the latest search to reach each junction. */
  private readonly visits: Int32Array;
  private search = 0;
  /** The search's lanes still to go on from, each as its run and then the time at its end. */
  private readonly stack: Int32Array;

  constructor(
    private readonly laneSearch: LaneSearch,
    allocate: Allocate,
  ) {
    this.arrivals = laneSearch.arrivals;
    const junctions = this.arrivals.length;
    this.blocked = allocate(Uint8Array, junctions * 4);
    this.visits = allocate(Int32Array, junctions);
    this.lanes = allocate(Int32Array, MAX_GHOSTS * 4);
    this.delays = allocate(Int32Array, MAX_GHOSTS * 4);
    this.blockedLanes = allocate(Int32Array, MAX_GHOSTS * 4);
    this.stack = allocate(Int32Array, 8 * (Escape.Steps + 1));
  }

  locate(game: Game, atlas: Atlas, pacman: Tile): void {
    const { state, board } = game;
    this.clear(atlas.travel);
    if (!atlas.travel.hasTable) this.laneSearch.start(pacman);
    const fastEnd = game.ruleSet.fastGhostsEnd ? game.ruleSet.fastGhostsEnd(game) : Field.Ghosts;
    const mostHarmless = state[Field.FrightLeft] <= Warning.Ticks ? Mode.Frightened : Mode.Scatter;
    for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
      if (state[ghost + Ghost.Mode] > mostHarmless || isWaiting(game, ghost)) continue;
      let tile = state[ghost + Ghost.Tile];
      let delay = 0;
      for (; board.marks[tile] & Mark.House; delay++)
        tile = board.next[tile * 4 + lastOf(board.ghostExits[tile])];
      const isFast = ghost < fastEnd;
      if (isFast) this.hasFastGhost = true;
      // A ghost that has stopped for good still blocks its corridor.
      const choices = (delay > 0 ? 0 : game.ruleSet.ghostChoices(game, ghost)) || board.exits[tile];
      for (let open = choices; open !== 0; open &= open - 1) {
        const leg = atlas.corridors.legs[tile * 4 + firstOf(open)];
        this.add(atlas, laneOf(leg), stepsLeft(leg) + delay, isFast ? FAST_GHOST_GAIN : 0);
      }
    }
    if (!atlas.travel.hasTable) this.searchArrivals(atlas, pacman);
  }

  /** Looks down one of Pac-Man's exits. */
  lookAlong({ returns, runs }: Corridors, leg: Leg): void {
    const lane = laneOf(leg);
    const steps = stepsLeft(leg);
    const back = laneOf(returns[lane]);
    let oncoming: number = Far.Steps;
    let ahead: number = Far.Steps;
    if (this.blocked[lane] | this.blocked[back]) {
      const { lanes, delays } = this;
      const behind = stepsLeft(returns[lane]) - steps;
      for (let threat = 0; threat < this.count; threat++) {
        const delay = delays[threat];
        if (lanes[threat] === back && delay > behind) oncoming = Math.min(oncoming, delay - behind);
        if (lanes[threat] === lane && delay < steps) ahead = Math.min(ahead, steps - delay);
      }
    }
    const arrival = this.arrivals[back >> 2];
    const lead = arrival === Far.Steps ? Far.Steps : arrival - steps;
    const isSafe = lead > 0 && oncoming === Far.Steps;
    this.approach = Math.min(oncoming, arrival + steps);
    this.ahead = ahead;
    this.lead = isSafe ? lead : 0;
    this.escape = isSafe ? this.searchEscape(runs, lane, steps) : 0;
  }

  /** Whether the latest search for an escape came to this junction. */
  reached(junction: number): boolean {
    return this.visits[junction] === this.search;
  }

  private clear({ rowBytes, hasTable }: TravelTimes): void {
    for (let threat = 0; threat < this.count; threat++) this.blocked[this.blockedLanes[threat]] = 0;
    this.count = 0;
    this.hasFastGhost = false;
    if (this.search > MAX_SEARCHES) {
      for (let junction = 0; junction < this.visits.length; junction++) this.visits[junction] = 0;
      this.search = 0;
    }
    if (hasTable) for (let at = 0; at < rowBytes; at += 16) fillSixteen(this.arrivals, at, Far.Steps);
    else this.arrivals.fill(Far.Steps, 0, rowBytes);
  }

  private add(atlas: Atlas, lane: Lane, delay: number, gain: number): void {
    const { corridors, travel } = atlas;
    this.lanes[this.count] = lane;
    this.delays[this.count] = delay;
    this.blocked[(this.blockedLanes[this.count++] = laneOf(corridors.returns[lane]))] = 1;
    const wait = Math.min(Math.max(delay - gain, 0), Far.Steps);
    if (!travel.hasTable) return this.laneSearch.reach(atlas, lane, wait);
    const { arrivals } = this;
    const { times, rowBytes } = travel;
    const row = lane * rowBytes;
    for (let at = 0; at < rowBytes; at += 16) lowerSixteen(arrivals, at, times, row + at, wait);
  }

  /**
   * Finds the arrivals that `lookAlong` reads: at the junctions next to Pac-Man, and where a ghost could cut him off.
   * @outOfLine
   */
  private searchArrivals(atlas: Atlas, pacman: Tile): void {
    const { exits } = atlas.board;
    const { legs, runs, tiles, longestLane } = atlas.corridors;
    this.laneSearch.spread(atlas, 2 * (Escape.Steps - 1 + longestLane));
    for (let open = exits[pacman]; open !== 0; open &= open - 1) {
      const junction = endOf(runs[laneOf(legs[pacman * 4 + firstOf(open)])]);
      this.laneSearch.earliest(atlas, junction, exits[tiles[junction]]);
    }
  }

  /** Depth first through the junctions that Pac-Man reaches before any ghost can, until one is far enough. */
  private searchEscape(runs: Int32Array, first: Lane, steps: number): number {
    const { arrivals, blocked, visits, stack } = this;
    const search = ++this.search;
    let farthest = steps;
    stack[0] = runs[first];
    stack[1] = steps;
    for (let top = 2; top > 0 && farthest < Escape.Steps;) {
      top -= 2;
      const run = stack[top];
      const now = stack[top + 1];
      for (let open = waysOn(run); open !== 0; open &= open - 1) {
        const lane = endOf(run) * 4 + firstOf(open);
        const onward = runs[lane];
        const time = Math.min(now + stepsOf(onward), Far.Steps - 1);
        if (arrivals[endOf(onward)] <= time || blocked[lane] === 1 || visits[endOf(onward)] === search)
          continue;
        visits[endOf(onward)] = search;
        farthest = Math.max(farthest, time);
        stack[top] = onward;
        stack[top + 1] = time;
        top += 2;
      }
    }
    visits[endOf(runs[first])] = search;
    return Math.min(farthest, Escape.Steps);
  }
}

// Where the hunting ghosts could be and when, taking them to move a tile a tick and never to turn back.
import type { Allocate } from '../../core/buffers.js';
import { Mark } from '../../engine/board-tables.js';
import type { Board } from '../../engine/board.js';
import { firstOf, lastOf } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import { isWaiting } from '../../engine/ghosts.js';
import type { Tile } from '../../engine/grid.js';
import { MAX_GHOSTS } from '../../engine/maze.js';
import { Field, Ghost, type GhostAt, Mode } from '../../engine/state.js';
import { Far, Warning, fraction, nearness } from '../scales.js';
import { type Atlas, Known } from './atlas.js';
import { type Lane, type Leg, endOf, laneOf, stepsLeft, stepsOf, waysOn } from './corridors.js';
import type { LaneSearch } from './lane-search.js';
import { Way, Whole } from './layout.js';
import { Line, clearLine, lowerLine } from './travel-times.js';

const enum Escape {
  /** The search for a run that no ghost can cut off stops at this many steps. */
  Steps = 16,
  /** A run this long is usually enough. A policy that waits for 24 wins 59% of games flawlessly, and for 10, 75%. */
  Enough = 10,
}

/** A ghost at a fork is one threat for each way that it may go. */
const enum Threat {
  Lane,
  /** Steps to the end of the lane. */
  Delay,
  /** The same, but sooner for a fast ghost, and at most `Far.Steps`. */
  Arrival,
  Size,
}

/** A lead of this many steps reads as 1. */
const FULL_LEAD = 8;
/** A ghost that is faster than Pac-Man is taken to arrive this many steps sooner. More made agents timid. */
const FAST_GHOST_GAIN = 2;
/** The count of searches starts again here, before it can overflow. */
const MAX_SEARCHES = 2 ** 29;

export class Threats {
  private readonly threats: Int32Array;
  /** The first tick at which a ghost could be on each junction. */
  private readonly arrivals: Uint8Array;
  /** 1 for each lane down which a ghost is coming the other way. */
  private readonly blocked: Uint8Array;
  /** Its one entry counts the searches for an escape. */
  private readonly searches: Int32Array;
  /** The number of the latest search to reach each junction. */
  private readonly visits: Int32Array;
  /** The search's lanes still to go on from, each as its run and then the time at its end. */
  private readonly stack: Int32Array;

  constructor(
    private readonly out: Float32Array,
    private readonly laneSearch: LaneSearch,
    allocate: Allocate,
  ) {
    this.arrivals = laneSearch.arrivals;
    this.threats = allocate(Int32Array, MAX_GHOSTS * 4 * Threat.Size);
    this.blocked = allocate(Uint8Array, this.arrivals.length * 4);
    this.searches = allocate(Int32Array, 1);
    this.visits = allocate(Int32Array, this.arrivals.length);
    this.stack = allocate(Int32Array, 8 * (Escape.Steps + 1));
  }

  /**
   * Writes the dangers of each exit of `tile`, in the observation that starts at `first`.
   * @outOfLine
   */
  draw(game: Game, atlas: Atlas, tile: Tile, first: number, pelletHandicaps: Uint8Array): void {
    const { threats, blocked } = this;
    const { board } = game;
    const end = this.list(game, atlas, first);
    if (atlas.known[Known.RowBytes] > 0) this.lookUpArrivals(atlas, end);
    else this.searchArrivals(board, atlas, end, tile);
    for (let open = board.exits[tile]; open !== 0; open &= open - 1) {
      const at = first + firstOf(open) * Way.Size;
      const escape = this.lookAlong(atlas, end, atlas.legs[tile * 4 + firstOf(open)], at);
      const pelletsToTry = escape > 0 && escape < Escape.Steps ? board.pelletTiles.length : 0;
      for (let pellet = 0; pellet < pelletsToTry; pellet++)
        if (this.visits[pellet] === this.searches[0] && pelletHandicaps[pellet] === 0)
          this.out[at + Way.SafePellet] = 1;
    }
    for (let threat = 0; threat < end; threat += Threat.Size)
      blocked[laneOf(atlas.returns[threats[threat + Threat.Lane]])] = 0;
  }

  /** Fills `threats` and `blocked`, and returns where the threats end. */
  private list(game: Game, { legs, returns }: Atlas, first: number): number {
    const { threats, blocked } = this;
    const { state, board, ruleSet } = game;
    const fastEnd = ruleSet.fastGhostsEnd ? ruleSet.fastGhostsEnd(game) : Field.Ghosts;
    const mostHarmless = state[Field.FrightLeft] <= Warning.Ticks ? Mode.Frightened : Mode.Scatter;
    let end = 0;
    for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
      if (state[ghost + Ghost.Mode] > mostHarmless || isWaiting(game, ghost)) continue;
      let tile = state[ghost + Ghost.Tile];
      let delay = 0;
      for (; board.marks[tile] & Mark.House; delay++)
        tile = board.next[tile * 4 + lastOf(board.ghostExits[tile])];
      const gain = ghost < fastEnd ? FAST_GHOST_GAIN : 0;
      if (gain > 0) this.out[first + Whole.FastGhost] = 1;
      // A ghost that has stopped for good still blocks its corridor.
      const choices = (delay > 0 ? 0 : ruleSet.ghostChoices(game, ghost)) || board.exits[tile];
      for (let open = choices; open !== 0; open &= open - 1, end += Threat.Size) {
        const leg = legs[tile * 4 + firstOf(open)];
        const steps = (stepsLeft(leg) + delay) | 0;
        threats[end + Threat.Lane] = laneOf(leg);
        threats[end + Threat.Delay] = steps;
        threats[end + Threat.Arrival] = Math.min(Math.max(steps - gain, 0), Far.Steps);
        blocked[laneOf(returns[laneOf(leg)])] = 1;
      }
    }
    return end;
  }

  private lookUpArrivals({ times, known }: Atlas, end: number): void {
    const { arrivals, threats } = this;
    const rowBytes = known[Known.RowBytes];
    for (let at = 0; at < rowBytes; at += Line.Bytes) {
      clearLine(arrivals, at);
      for (let threat = 0; threat < end; threat += Threat.Size)
        lowerLine(
          arrivals,
          at,
          times,
          threats[threat + Threat.Lane] * rowBytes + at,
          threats[threat + Threat.Arrival],
        );
    }
  }

  /**
   * Finds the arrivals that `lookAlong` reads: at the junctions next to Pac-Man, and where a ghost could cut him off.
   * @outOfLine
   */
  private searchArrivals(board: Board, atlas: Atlas, end: number, pacman: Tile): void {
    const { laneSearch, threats } = this;
    const { legs, runs, tiles, known } = atlas;
    this.arrivals.fill(Far.Steps, 0, known[Known.Junctions]);
    if (end === 0) return;
    laneSearch.start(pacman);
    for (let threat = 0; threat < end; threat += Threat.Size)
      laneSearch.reach(board, atlas, threats[threat + Threat.Lane], threats[threat + Threat.Arrival]);
    laneSearch.spread(board, atlas, 2 * (Escape.Steps - 1 + known[Known.LongestLane]));
    for (let open = board.exits[pacman]; open !== 0; open &= open - 1) {
      const junction = endOf(runs[laneOf(legs[pacman * 4 + firstOf(open)])]);
      laneSearch.earliest(board, atlas, junction, board.exits[tiles[junction]]);
    }
  }

  /** Looks down one of Pac-Man's exits. Returns the steps to the farthest junction that he can surely reach. */
  private lookAlong({ returns, runs }: Atlas, end: number, leg: Leg, at: number): number {
    const { out, threats } = this;
    const lane = laneOf(leg);
    const steps = stepsLeft(leg);
    const back = laneOf(returns[lane]);
    // The nearest ghosts in the same corridor: coming towards him, and moving away.
    let oncoming: number = Far.Steps;
    let ahead: number = Far.Steps;
    if (this.blocked[lane] | this.blocked[back]) {
      const behind = stepsLeft(returns[lane]) - steps;
      for (let threat = 0; threat < end; threat += Threat.Size) {
        const delay = threats[threat + Threat.Delay];
        if (threats[threat + Threat.Lane] === back && delay > behind)
          oncoming = Math.min(oncoming, delay - behind);
        if (threats[threat + Threat.Lane] === lane && delay < steps) ahead = Math.min(ahead, steps - delay);
      }
      out[at + Way.GhostAhead] = nearness(ahead);
    }
    const arrival = this.arrivals[back >> 2];
    const approach = Math.min(oncoming, arrival + steps);
    out[at + Way.Ghost] = nearness(approach);
    out[at + Way.Danger] = Number(approach <= 2) | Number(ahead <= 1);
    const lead = arrival === Far.Steps ? Far.Steps : arrival - steps;
    if (lead <= 0 || oncoming < Far.Steps) return 0;
    const escape = this.searchEscape(runs, lane, steps);
    out[at + Way.Lead] = fraction(lead, FULL_LEAD);
    out[at + Way.Escape] = fraction(escape, Escape.Steps);
    out[at + Way.Free] = Number(escape >= Escape.Enough);
    return escape;
  }

  /** Depth first through the junctions that Pac-Man reaches before any ghost can, until one is far enough. */
  private searchEscape(runs: Int32Array, first: Lane, steps: number): number {
    const { arrivals, blocked, visits, searches, stack } = this;
    if (searches[0] === MAX_SEARCHES) visits.fill((searches[0] = 0));
    const search = ++searches[0] | 0;
    let farthest = steps;
    stack[0] = runs[first];
    stack[1] = steps;
    for (let top = 2; top > 0 && farthest < Escape.Steps;) {
      top -= 2;
      const run = stack[top];
      const now = stack[top + 1] & Far.Steps;
      for (let open = waysOn(run); open !== 0; open &= open - 1) {
        const lane = endOf(run) * 4 + firstOf(open);
        const onward = runs[lane];
        const time = Math.min(now + stepsOf(onward), Far.Steps - 1);
        // Each lane is written to the stack, and counted only if it is safe and new. That needs no jump.
        const visit = visits[endOf(onward)];
        const joins = Number(arrivals[endOf(onward)] > time) & ~blocked[lane] & Number(visit !== search);
        visits[endOf(onward)] = joins ? search : visit;
        farthest = Math.max(farthest, time & (0 - joins));
        stack[top] = onward;
        stack[top + 1] = time;
        top += 2 * joins;
      }
    }
    visits[endOf(runs[first])] = search;
    return Math.min(farthest, Escape.Steps);
  }
}

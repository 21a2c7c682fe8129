// Travel times on a board that is too large for a table of them: an A* search from any number of sources,
// which spreads towards Pac-Man only as far as the questions asked of it need.
import type { Allocate } from '../../core/buffers.js';
import { type Exits, firstOf } from '../../engine/direction.js';
import type { Tile } from '../../engine/grid.js';
import { MAX_GHOSTS } from '../../engine/maze.js';
import { Far } from '../scales.js';
import type { Atlas } from './atlas.js';
import { type Lane, endOf, laneOf, stepsOf, waysOn } from './corridors.js';

/** A lane waits in the bucket of its time plus its estimate, and each is at most `Far.Steps`. */
const BUCKETS = 2 * Far.Steps + 1;
/** The search queues each lane once. Sources can queue it again: a ghost has four lanes, each met by four. */
const SOURCE_ENTRIES = 16 * MAX_GHOSTS;

/** Its walkers turn back only at dead ends. */
export class LaneSearch {
  /** The first time at which a walker is on each junction. The search only lowers these. */
  readonly arrivals: Uint8Array;
  /** The same for the end of each lane. */
  private readonly times: Uint8Array;
  // The buckets are linked lists of entries, which count from 1.
  private readonly heads: Int32Array;
  private readonly entryLanes: Int32Array;
  private readonly nextEntries: Int32Array;
  private entries = 0;
  /** The buckets before this one are done. */
  private bucket = 0;
  private focus: Tile = 0;

  constructor(tiles: number, allocate: Allocate) {
    this.arrivals = allocate(Uint8Array, (tiles + 15) & ~15);
    this.times = allocate(Uint8Array, 4 * tiles).fill(Far.Steps);
    this.heads = allocate(Int32Array, BUCKETS);
    this.entryLanes = allocate(Int32Array, 4 * tiles + SOURCE_ENTRIES + 1);
    this.nextEntries = allocate(Int32Array, this.entryLanes.length);
  }

  /** Starts a search with no sources, for questions about the junctions near `focus`. */
  start(focus: Tile): void {
    for (let entry = 1; entry <= this.entries; entry++) this.times[this.entryLanes[entry]] = Far.Steps;
    for (let bucket = this.bucket; bucket < BUCKETS; bucket++) this.heads[bucket] = 0;
    this.entries = this.bucket = 0;
    this.focus = focus;
  }

  /** A walker comes to the end of `lane` at this time. */
  reach(atlas: Atlas, lane: Lane, time: number): void {
    if (time >= this.times[lane]) return;
    const junction = endOf(atlas.corridors.runs[lane]);
    const bucket = time + this.estimate(atlas, junction);
    const entry = ++this.entries;
    this.times[lane] = time;
    this.arrivals[junction] = Math.min(this.arrivals[junction], time);
    this.entryLanes[entry] = lane;
    this.nextEntries[entry] = this.heads[bucket];
    this.heads[bucket] = entry;
  }

  /** A walker who may leave by any way is on `junction` at this time. */
  reachJunction(atlas: Atlas, junction: number, time: number): void {
    const { returns, tiles } = atlas.corridors;
    for (let open = atlas.board.exits[tiles[junction]]; open !== 0; open &= open - 1)
      this.reach(atlas, laneOf(returns[junction * 4 + firstOf(open)]), time);
  }

  /** The first time at which a walker comes into `junction` from one of these sides, up to `Far.Steps`. */
  earliest(atlas: Atlas, junction: number, sides: Exits): number {
    const estimate = this.estimate(atlas, junction);
    for (;;) {
      let time: number = Far.Steps;
      for (let open = sides; open !== 0; open &= open - 1)
        time = Math.min(time, this.times[laneOf(atlas.corridors.returns[junction * 4 + firstOf(open)])]);
      if (this.bucket >= time + estimate) return time;
      this.spread(atlas, this.bucket);
    }
  }

  /**
   * Settles every junction whose arrival time plus distance from the focus is at most `horizon`.
   * @outOfLine
   */
  spread(atlas: Atlas, horizon: number): void {
    const { heads, times } = this;
    const { runs } = atlas.corridors;
    for (; this.bucket <= horizon && this.bucket < BUCKETS; this.bucket++) {
      for (let entry = heads[this.bucket]; entry !== 0; entry = heads[this.bucket]) {
        heads[this.bucket] = this.nextEntries[entry];
        const lane = this.entryLanes[entry];
        for (let open = waysOn(runs[lane]); open !== 0; open &= open - 1) {
          const following = endOf(runs[lane]) * 4 + firstOf(open);
          this.reach(atlas, following, times[lane] + stepsOf(runs[following]));
        }
      }
    }
  }

  /** The Manhattan distance to the focus, through any tunnels. No walk is shorter. */
  private estimate({ board, corridors }: Atlas, junction: number): number {
    const tile = corridors.tiles[junction];
    const across = gap(board.x[tile], board.x[this.focus], board.maze.width, board.wrapsAcross);
    const down = gap(board.y[tile], board.y[this.focus], board.maze.height, board.wrapsDown);
    return Math.min(across + down, Far.Steps);
  }
}

function gap(one: number, other: number, side: number, wraps: boolean): number {
  const direct = Math.max(one - other, other - one);
  return wraps ? Math.min(direct, side - direct) : direct;
}

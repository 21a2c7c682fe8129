// Travel times on a board that is too large for a table of them: an A* search from any number of sources,
// which spreads towards Pac-Man only as far as the questions asked of it need.
import type { Allocate } from '../../core/buffers.js';
import type { Board } from '../../engine/board.js';
import { type Exits, firstOf } from '../../engine/direction.js';
import type { Tile } from '../../engine/grid.js';
import { MAX_GHOSTS } from '../../engine/maze.js';
import { Far } from '../scales.js';
import { type Corridors, type Lane, endOf, laneOf, stepsOf, waysOn } from './corridors.js';
import { rowBytesFor } from './travel-times.js';

/** A lane waits in the bucket of its time plus its estimate, and each is at most `Far.Steps`. */
const BUCKETS = 2 * Far.Steps + 1;
/** The search queues each lane once. Sources can queue it again: a ghost has four lanes, each met by four. */
const SOURCE_ENTRIES = 16 * MAX_GHOSTS;

const enum Progress {
  Entries,
  /** The buckets before this one are done. */
  Bucket,
  Focus,
  Size,
}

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
  private readonly progress: Int32Array;

  constructor(tiles: number, allocate: Allocate) {
    this.arrivals = allocate(Uint8Array, rowBytesFor(tiles));
    this.times = allocate(Uint8Array, 4 * tiles).fill(Far.Steps);
    this.heads = allocate(Int32Array, BUCKETS);
    this.entryLanes = allocate(Int32Array, 4 * tiles + SOURCE_ENTRIES + 1);
    this.nextEntries = allocate(Int32Array, this.entryLanes.length);
    this.progress = allocate(Int32Array, Progress.Size);
  }

  /**
   * Starts a search with no sources, for questions about the junctions near `focus`.
   * @outOfLine
   */
  start(focus: Tile): void {
    const { progress } = this;
    for (let entry = progress[Progress.Entries]; entry > 0; entry--)
      this.times[this.entryLanes[entry]] = Far.Steps;
    this.heads.fill(0);
    progress[Progress.Entries] = progress[Progress.Bucket] = 0;
    progress[Progress.Focus] = focus;
  }

  /** A walker comes to the end of `lane` at this time. */
  reach(board: Board, corridors: Corridors, lane: Lane, time: number): void {
    if (time < this.times[lane]) this.queue(board, corridors, lane, time);
  }

  /**
   * A walker who may leave by any way is on `junction` at this time.
   * @outOfLine
   */
  reachJunction(board: Board, corridors: Corridors, junction: number, time: number): void {
    for (let open = board.exits[corridors.tiles[junction]]; open !== 0; open &= open - 1)
      this.reach(board, corridors, laneOf(corridors.returns[junction * 4 + firstOf(open)]), time);
  }

  /**
   * The first time at which a walker comes into `junction` from one of these sides, up to `Far.Steps`.
   * @outOfLine
   */
  earliest(board: Board, corridors: Corridors, junction: number, sides: Exits): number {
    const estimate = this.estimate(board, corridors.tiles[junction]);
    for (;;) {
      let time: number = Far.Steps;
      for (let open = sides; open !== 0; open &= open - 1)
        time = Math.min(time, this.times[laneOf(corridors.returns[junction * 4 + firstOf(open)])]);
      let bucket = this.progress[Progress.Bucket];
      while (bucket < time + estimate && this.heads[bucket] === 0) bucket++;
      this.progress[Progress.Bucket] = bucket;
      if (bucket >= time + estimate) return time;
      this.spread(board, corridors, bucket);
    }
  }

  /**
   * Settles every junction whose arrival time plus distance from the focus is at most `horizon`.
   * @outOfLine
   */
  spread(board: Board, corridors: Corridors, horizon: number): void {
    const { heads, times, progress } = this;
    const { runs } = corridors;
    let bucket = progress[Progress.Bucket];
    for (; bucket <= horizon && bucket < BUCKETS; bucket++) {
      for (let entry = heads[bucket]; entry !== 0; entry = heads[bucket]) {
        heads[bucket] = this.nextEntries[entry];
        const lane = this.entryLanes[entry];
        for (let open = waysOn(runs[lane]); open !== 0; open &= open - 1) {
          const following = endOf(runs[lane]) * 4 + firstOf(open);
          this.reach(board, corridors, following, times[lane] + stepsOf(runs[following]));
        }
      }
    }
    progress[Progress.Bucket] = bucket;
  }

  /** @outOfLine */
  private queue(board: Board, { runs, tiles }: Corridors, lane: Lane, time: number): void {
    const junction = endOf(runs[lane]);
    const bucket = time + this.estimate(board, tiles[junction]);
    const entry = ++this.progress[Progress.Entries];
    this.times[lane] = time;
    this.arrivals[junction] = Math.min(this.arrivals[junction], time);
    this.entryLanes[entry] = lane;
    this.nextEntries[entry] = this.heads[bucket];
    this.heads[bucket] = entry;
  }

  /** The Manhattan distance to the focus, through any tunnels. No walk is shorter. */
  private estimate({ x, y, maze, wrapsAcross, wrapsDown }: Board, tile: Tile): number {
    const focus = this.progress[Progress.Focus];
    const across = gap(x[tile] - x[focus], maze.width, wrapsAcross);
    const down = gap(y[tile] - y[focus], maze.height, wrapsDown);
    return Math.min(across + down, Far.Steps);
  }
}

const gap = (offset: number, side: number, wraps: boolean): number =>
  wraps ? Math.min(Math.abs(offset), side - Math.abs(offset)) : Math.abs(offset);

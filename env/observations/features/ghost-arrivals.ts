// The first tick at which a ghost could be on each tile, if it moves a tile a tick and never turns back.
import type { Allocate } from '../../core/buffers.js';
import { Mark } from '../../engine/board-tables.js';
import { Direction, firstOf, onward, without } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import { isWaiting } from '../../engine/ghosts.js';
import type { Tile } from '../../engine/grid.js';
import { Field, Ghost, type GhostAt, Mode } from '../../engine/state.js';
import { lowerSixteen } from '../../wasm/intrinsics.js';
import { Far } from '../scales.js';

/** A way out of a tile: `tile * 4 + direction`. */
type Edge = number;

/** The sign bit marks an edge in the queue whose slow first tick has passed. */
const enum Queued {
  Delayed = 1 << 31,
}

/** Enough for a row for every edge of the arcade's maze. */
const MAX_TABLE_BYTES = 1 << 22;

const rowBytesFor = (tiles: number): number => (tiles + 15) & -16;

/** A power of two. */
const rowCount = (tiles: number): number =>
  2 ** Math.min(Math.ceil(Math.log2(4 * tiles)), Math.floor(Math.log2(MAX_TABLE_BYTES / rowBytesFor(tiles))));

export const ghostArrivalBytes = (tiles: number): number => (rowCount(tiles) + 38) * (rowBytesFor(tiles) + 8);

export class GhostArrivals {
  /** For each tile, the first tick of the ghosts that hunt, and of those that will once the fright ends. */
  private readonly hunters: Uint8Array;
  private readonly frightened: Uint8Array;
  /** A cache with a row for each of the latest edges: the ticks from it to every tile. */
  private readonly rows: Uint8Array;
  private readonly rowBoards: Int32Array;
  private readonly rowEdges: Int32Array;
  private readonly queue: Int32Array;
  private readonly isQueued: Uint8Array;

  constructor(tiles: number, allocate: Allocate) {
    this.hunters = allocate(Uint8Array, rowBytesFor(tiles));
    this.frightened = allocate(Uint8Array, rowBytesFor(tiles));
    this.rows = allocate(Uint8Array, rowCount(tiles) * rowBytesFor(tiles));
    this.rowBoards = allocate(Int32Array, rowCount(tiles));
    this.rowEdges = allocate(Int32Array, rowCount(tiles));
    this.queue = allocate(Int32Array, 8 * tiles);
    this.isQueued = allocate(Uint8Array, 4 * tiles);
  }

  /** The first tick at which Pac-Man could be caught on a tile, in the game last given to `measure`. */
  dangerAt(tile: Tile, frightLeft: number): number {
    return Math.min(this.hunters[tile], Math.max(this.frightened[tile], frightLeft));
  }

  /**
   * The hunters set out from where they stand after `huntersDelay` ticks.
   * @outOfLine
   */
  measure(game: Game, huntersDelay: number): void {
    const { state, ruleSet } = game;
    this.hunters.fill(Far.Steps);
    this.frightened.fill(Far.Steps);
    // A frightened ghost goes at about three fifths of its speed.
    const lostInFright = Math.min((state[Field.FrightLeft] * 2) / 5, Far.Steps) | 0;
    for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
      const tile = state[ghost + Ghost.Tile];
      const mode = state[ghost + Ghost.Mode];
      if (mode === Mode.Eaten || isWaiting(game, ghost)) continue;
      const arrivals = mode === Mode.Frightened ? this.frightened : this.hunters;
      const delay = mode === Mode.Frightened ? lostInFright : huntersDelay;
      arrivals[tile] = mode === Mode.Frightened ? 0 : delay;
      for (let open = ruleSet.ghostChoices(game, ghost); open !== 0; open &= open - 1) {
        const row = this.rowOf(game, tile * 4 + firstOf(open));
        for (let at = 0; at < arrivals.length; at += 16)
          lowerSixteen(arrivals, at, this.rows, row + at, delay);
      }
    }
  }

  /** The ticks that one ghost needs to come to a tile. */
  ticksFor(game: Game, ghost: GhostAt, goal: Tile): number {
    let ticks: number = Far.Steps;
    for (let open = game.ruleSet.ghostChoices(game, ghost); open !== 0; open &= open - 1) {
      const row = this.rowOf(game, game.state[ghost + Ghost.Tile] * 4 + firstOf(open));
      ticks = Math.min(ticks, this.rows[row + goal]);
    }
    return ticks;
  }

  /** Where an edge's ticks start in `rows`. They last until the next call. */
  private rowOf(game: Game, edge: Edge): number {
    const { serial } = game.board;
    const row = (Math.imul(serial, 0x9e3779b9) + edge) & (this.rowEdges.length - 1);
    if (this.rowBoards[row] !== serial || this.rowEdges[row] !== edge) {
      this.rowBoards[row] = serial;
      this.rowEdges[row] = edge;
      this.search(game, edge, row * this.hunters.length);
    }
    return row * this.hunters.length;
  }

  /**
   * Breadth first, a tick at a time. Ghosts that take orders are the arcade's: a tunnel halves their speed, and
   * some tiles bar them from going up.
   * @outOfLine
   */
  private search({ board, ruleSet }: Game, first: Edge, row: number): void {
    const { rows, queue, isQueued } = this;
    const heeded = ruleSet.givesOrders === true ? Mark.Slow | Mark.NoUp : 0;
    rows.fill(Far.Steps, row, row + this.hunters.length);
    isQueued.fill(0);
    isQueued[(queue[0] = first)] = 1;
    for (let tick = 1, head = 0, end = 1; tick < Far.Steps; tick++) {
      for (const tickEnd = end; head < tickEnd; head++) {
        const edge = queue[head] & ~Queued.Delayed;
        if (board.marks[edge >> 2] & heeded & Mark.Slow && queue[head] === edge) {
          queue[end++] = edge | Queued.Delayed;
          continue;
        }
        const tile = board.next[edge];
        const ways = onward(board.ghostExits[tile], edge & 3);
        rows[row + tile] = Math.min(rows[row + tile], tick);
        let open = board.marks[tile] & heeded & Mark.NoUp ? without(ways, Direction.Up) || ways : ways;
        for (; open !== 0; open &= open - 1) {
          const following = tile * 4 + firstOf(open);
          if (isQueued[following] === 0) isQueued[(queue[end++] = following)] = 1;
        }
      }
    }
  }
}

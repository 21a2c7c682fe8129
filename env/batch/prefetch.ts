// A thousand boards are too many for the cache. So before some games are played or drawn, this lists the addresses
// that they will need, and reads them in one tight loop. The processor then waits for them together, not in turn.
// That makes generated mazes about 1.25 times as fast. It changes no result, and is run only compiled.
import { CACHE_LINE } from '../core/buffers.js';
import { firstOf, opposite, without } from '../engine/direction.js';
import { Field, Ghost, type GhostAt } from '../engine/state.js';
import { laneOf } from '../observations/features/corridors.js';
import type { FeaturesEncoder } from '../observations/features/features.js';
import type { Round } from './step-loop.js';
import { addressIn, byteAt } from '../wasm/intrinsics.js';

/** The games whose tables fit the cache together. */
export const GAMES_AT_ONCE = 32;

/** A board's objects, and then its atlas's, lie together in about this much. */
const OBJECT_BYTES = 6 * CACHE_LINE;
/** A power of two. Any more take the places of the first. */
const MOST_ADDRESSES = 2048;
const wanted = new Int32Array(MOST_ADDRESSES);
/** Storing what was read keeps the reads from being optimised away. */
const checksum = new Int32Array(1);

/** Adds an address to the `count` that are wanted, and returns the new count. */
function want(count: number, address: number): number {
  wanted[count & (MOST_ADDRESSES - 1)] = address;
  return count + 1;
}

/** @outOfLine */
function fetch(count: number): void {
  const addresses = wanted;
  let sum = 0;
  for (let index = Math.min(count, MOST_ADDRESSES) - 1; index >= 0; index--) sum += byteAt(addresses[index]);
  checksum[0] = sum;
}

/** What a tick reads. */
export function prefetchBoards({ games }: Round, first: number, end: number): void {
  let count = 0;
  for (let slot = first; slot < end; slot++) {
    for (let at = 0; at < OBJECT_BYTES; at += CACHE_LINE)
      count = want(count, addressIn(games[slot].board, at));
  }
  fetch(count);

  count = 0;
  for (let slot = first; slot < end; slot++) {
    const { state, ghostsEnd, board } = games[slot];
    const tile = state[Field.Tile];
    // A list's length lies just before it.
    count = want(count, addressIn(board.dotTiles, -1));
    count = want(count, addressIn(board.exits, tile));
    for (let way = 0; way < 4; way++)
      count = want(count, addressIn(board.dotAt, 4 * board.next[tile * 4 + way]));
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
      count = want(count, addressIn(board.ghostExits, state[ghost + Ghost.Tile]));
      count = want(count, addressIn(board.marks, state[ghost + Ghost.Tile]));
    }
  }
  fetch(count);
}

/** What `features` reads, once the actors have moved. */
export function prefetchAtlases(
  { games }: Round,
  { shelf, dots }: FeaturesEncoder,
  first: number,
  end: number,
): void {
  let count = 0;
  for (let slot = first; slot < end; slot++) {
    const { state, ghostsEnd, board } = games[slot];
    const { corridors, travel } = shelf.atlases[slot];
    if (!travel.hasTable) return;
    const { legs, runs } = corridors;
    count = want(count, addressIn(legs, 16 * state[Field.Tile]));
    count = want(count, addressIn(dots[slot], 2 * state[Field.Tile]));
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
      count = want(count, addressIn(legs, 16 * state[ghost + Ghost.Tile]));
      count = want(count, addressIn(board.exits, state[ghost + Ghost.Tile]));
    }
    for (let at = 0; at < 4 * travel.lanes; at += CACHE_LINE) count = want(count, addressIn(runs, at));
  }
  fetch(count);

  count = 0;
  for (let slot = first; slot < end; slot++) {
    const { state, ghostsEnd, board } = games[slot];
    const { corridors, travel } = shelf.atlases[slot];
    const { times, rowBytes } = travel;
    for (let open = board.exits[state[Field.Tile]]; open !== 0; open &= open - 1) {
      const lane = laneOf(corridors.legs[state[Field.Tile] * 4 + firstOf(open)]);
      count = want(want(count, addressIn(times, lane * rowBytes)), addressIn(corridors.returns, 4 * lane));
    }
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
      const tile = state[ghost + Ghost.Tile];
      const ways = without(board.ghostExits[tile], opposite(state[ghost + Ghost.Heading]));
      for (let open = ways; open !== 0; open &= open - 1) {
        const lane = laneOf(corridors.legs[tile * 4 + firstOf(open)]);
        const row = lane * rowBytes;
        count = want(want(count, addressIn(times, row)), addressIn(times, row + rowBytes - 1));
        count = want(count, addressIn(corridors.returns, 4 * lane));
      }
    }
  }
  fetch(count);
}

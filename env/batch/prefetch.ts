// A thousand boards are too many for the cache, so the parts that a tick reads are prefetched.
import type { Game } from '../engine/game.js';
import { Field, Ghost, type GhostAt } from '../engine/state.js';
import { type PrefetchList, fetchWanted, wantByte, wantWord } from '../wasm/prefetch.js';

export function prefetchBoards(list: PrefetchList, games: readonly Game[], first: number, end: number): void {
  // These fields lie on different cache lines of a board. Storing them keeps the reads from being optimised away.
  let bits = 0;
  for (let slot = first; slot < end; slot++) {
    const { board } = games[slot];
    bits ^= board.exits.length ^ board.dotTiles.length ^ board.serial ^ board.fruitTile ^ board.maze.width;
  }
  list[0] = bits;

  let count = 0;
  for (let slot = first; slot < end; slot++) {
    const { state, ghostsEnd, board } = games[slot];
    const tile = state[Field.Tile];
    count = wantByte(list, count, board.exits, tile);
    count = wantWord(list, count, board.dotAt, board.next[4 * tile + state[Field.Heading]]);
    count = wantWord(list, count, board.dotAt, tile);
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
      count = wantByte(list, count, board.ghostExits, state[ghost + Ghost.Tile]);
      count = wantByte(list, count, board.marks, state[ghost + Ghost.Tile]);
    }
  }
  fetchWanted(list, count);
}

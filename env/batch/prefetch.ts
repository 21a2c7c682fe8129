// A thousand boards are too many for the cache. So before some games are played, this reads what they will need
// in one tight loop. The processor then waits for those reads together, and not in turn.
import { Field, Ghost, type GhostAt } from '../engine/state.js';
import type { Round } from './round.js';

/** The games whose tables fit the cache together. */
export const GAMES_AT_ONCE = 32;

/** The result means nothing. Returning it keeps the reads from being optimised away. */
export function prefetchBoards({ games }: Round, first: number, end: number): number {
  let bits = 0;
  for (let slot = first; slot < end; slot++) {
    const { state, ghostsEnd, board } = games[slot];
    const tile = state[Field.Tile];
    bits ^= board.exits[tile] ^ board.dotAt[tile] ^ board.maze.cells[tile];
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size)
      bits ^= board.ghostExits[state[ghost + Ghost.Tile]] ^ board.marks[state[ghost + Ghost.Tile]];
  }
  return bits;
}

// A thousand boards are too many for the cache. So before some games are played, this reads what they will need
// in tight loops. The processor then waits for those reads together, and not in turn.
import type { Game } from '../engine/game.js';
import { Field, Ghost, type GhostAt } from '../engine/state.js';

/** The result means nothing. Storing it keeps the reads from being optimised away. */
export function prefetchBoards(games: readonly Game[], first: number, end: number): number {
  let bits = 0;
  for (let slot = first; slot < end; slot++) {
    const { state, board } = games[slot];
    bits ^= state[Field.Tile] ^ state[Field.Ghosts - 1] ^ state[state.length - 1];
    bits ^= board.exits.length ^ board.dotTiles.length ^ board.serial ^ board.fruitTile;
  }
  for (let slot = first; slot < end; slot++) {
    const { state, ghostsEnd, board } = games[slot];
    const tile = state[Field.Tile];
    bits ^= board.exits[tile] ^ board.dotAt[tile] ^ board.maze.width;
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size)
      bits ^= board.ghostExits[state[ghost + Ghost.Tile]] ^ board.marks[state[ghost + Ghost.Tile]];
    if (board.ghosts.length > 0) bits ^= board.ghosts[0].role;
  }
  return bits;
}

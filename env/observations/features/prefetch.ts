// Reads ahead what `features` will need of some games' atlases. Each loop finds the places that the next reads.
import { firstOf, onward } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import { Field, Ghost, type GhostAt } from '../../engine/state.js';
import { type Atlas, Known } from './atlas.js';
import { laneOf } from './corridors.js';

/** Its result means nothing. */
export function prefetchAtlases(
  games: readonly Game[],
  atlases: readonly Atlas[],
  dots: readonly Uint16Array[],
  first: number,
  end: number,
): number {
  let bits = 0;
  for (let slot = first; slot < end; slot++) {
    const { state, ghostsEnd, board } = games[slot];
    const { legs, known } = atlases[slot];
    const tile = state[Field.Tile];
    bits ^= known[Known.Serial] ^ legs[4 * tile];
    bits ^= dots[slot][board.next[4 * tile]] ^ dots[slot][tile] ^ dots[slot][board.next[4 * tile + 3]];
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size)
      bits ^= legs[4 * state[ghost + Ghost.Tile]];
  }
  for (let slot = first; slot < end; slot++) {
    const { state, ghostsEnd, board } = games[slot];
    const atlas = atlases[slot];
    const { known, runs } = atlas;
    if (known[Known.Serial] !== board.serial || known[Known.RowBytes] === 0) continue;
    for (let lane = 0; lane < 4 * known[Known.Junctions]; lane += 16) bits ^= runs[lane];
    bits ^= readLanes(atlas, state[Field.Tile], board.exits[state[Field.Tile]]);
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
      const tile = state[ghost + Ghost.Tile];
      bits ^= readLanes(atlas, tile, onward(board.exits[tile], state[ghost + Ghost.Heading]));
    }
  }
  return bits;
}

function readLanes({ legs, returns, times, known }: Atlas, tile: number, ways: number): number {
  const rowBytes = known[Known.RowBytes];
  let bits = 0;
  for (let open = ways; open !== 0; open &= open - 1) {
    const lane = laneOf(legs[4 * tile + firstOf(open)]);
    bits ^= returns[lane] ^ times[lane * rowBytes] ^ times[lane * rowBytes + rowBytes - 1];
  }
  return bits;
}

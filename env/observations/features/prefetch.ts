// Fetches ahead what `features` will read of some games' atlases. The first round finds the places of the second.
import { Mark } from '../../engine/board-tables.js';
import { type Exits, firstOf, onward } from '../../engine/direction.js';
import type { Game } from '../../engine/game.js';
import { isWaiting } from '../../engine/ghosts.js';
import type { Tile } from '../../engine/grid.js';
import { Field, Ghost, type GhostAt } from '../../engine/state.js';
import { type PrefetchList, fetchWanted, wantByte, wantHalf, wantWord } from '../../wasm/prefetch.js';
import { type Atlas, Known } from './atlas.js';
import { laneOf } from './corridors.js';
import { Line } from './travel-times.js';

const WORDS_A_LINE = 16;
/** Junctions are numbered in reading order, so the lanes that Pac-Man could escape by lie this near to his own. */
const NEARBY_LANES = 48;

export function prefetchAtlases(
  list: PrefetchList,
  games: readonly Game[],
  atlases: readonly Atlas[],
  dots: readonly Uint16Array[],
  first: number,
  end: number,
): void {
  let count = 0;
  for (let slot = first; slot < end; slot++) {
    const { state, ghostsEnd, board } = games[slot];
    const { legs, known } = atlases[slot];
    const tile = state[Field.Tile];
    count = wantWord(list, wantWord(list, count, known, 0), legs, 4 * tile);
    count = wantHalf(list, count, dots[slot], board.next[4 * tile]);
    count = wantHalf(list, count, dots[slot], board.next[4 * tile + 3]);
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size)
      count = wantWord(list, count, legs, 4 * state[ghost + Ghost.Tile]);
  }
  fetchWanted(list, count);

  count = 0;
  for (let slot = first; slot < end; slot++) {
    const { state, ghostsEnd, board } = games[slot];
    const atlas = atlases[slot];
    const { known, legs, runs } = atlas;
    if (known[Known.Serial] !== board.serial || known[Known.RowBytes] === 0) continue;
    const pacman = state[Field.Tile];
    const exits = board.exits[pacman];
    if (exits === 0) continue;
    const own = laneOf(legs[4 * pacman + firstOf(exits)]);
    const lanesEnd = Math.min(own + NEARBY_LANES + 1, 4 * known[Known.Junctions]);
    for (let lane = Math.max(own - NEARBY_LANES, 0); lane < lanesEnd; lane += WORDS_A_LINE)
      count = wantWord(list, count, runs, lane);
    count = wantLanes(list, count, atlas, pacman, exits);
    for (let ghost: GhostAt = Field.Ghosts; ghost < ghostsEnd; ghost += Ghost.Size) {
      if (isWaiting(games[slot], ghost)) continue;
      const tile = state[ghost + Ghost.Tile];
      if (board.marks[tile] & Mark.House) continue;
      count = wantLanes(
        list,
        count,
        atlas,
        tile,
        onward(board.ghostExits[tile], state[ghost + Ghost.Heading]),
      );
    }
  }
  fetchWanted(list, count);
}

function wantLanes(
  list: PrefetchList,
  listed: number,
  { legs, returns, times, known }: Atlas,
  tile: Tile,
  ways: Exits,
): number {
  const rowBytes = known[Known.RowBytes];
  let count = listed;
  for (let open = ways; open !== 0; open &= open - 1) {
    const lane = laneOf(legs[4 * tile + firstOf(open)]);
    count = wantWord(list, count, returns, lane);
    for (let at = 0; at < rowBytes; at += Line.Bytes)
      count = wantByte(list, count, times, lane * rowBytes + at);
  }
  return count;
}

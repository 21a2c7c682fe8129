// Who waits in the ghost house, and when each is let out.
import { Mark } from '../board-tables.js';
import type { Game } from '../game.js';
import { Field, Ghost, type GhostAt, Order, indexOf } from '../state.js';
import { ARCADE_DOTS, levelOf } from './classic-levels.js';

/** After a death one count runs for all, and each ghost leaves at its total, by role. */
const DOTS_AFTER_DEATH = [0, 7, 17, 32];

/** Ghosts that start in the house wait there, in order. */
export function fillHouse(game: Game): void {
  const { state, board } = game;
  for (let ghost: GhostAt = Field.Ghosts; ghost < game.ghostsEnd; ghost += Ghost.Size) {
    if (board.marks[state[ghost + Ghost.Tile]] & Mark.House) state[ghost + Ghost.Order] = Order.Wait;
  }
  state[Field.HouseDots] = 0;
  openHouse(game);
}

/** A dot counts for the first ghost in line, and restarts the timer that would free it anyway. */
export function countHouseDot(game: Game): void {
  game.state[Field.HouseDots]++;
  openHouse(game);
}

/** A tick with no dot. Enough of them free the first ghost in line. */
export function waitInHouse(game: Game): void {
  if (--game.state[Field.HouseWait] > 0) return;
  const ghost = firstInLine(game);
  if (ghost < game.ghostsEnd) release(game, ghost);
  openHouse(game);
}

/** Frees each ghost at the head of the line that has counted its dots. */
function openHouse(game: Game): void {
  const { state, board } = game;
  const level = levelOf(state[Field.Level]);
  const limits = state[Field.DiedOnLevel] ? DOTS_AFTER_DEATH : level.houseDots;
  state[Field.HouseWait] = level.houseTicks;
  for (let ghost = firstInLine(game); ghost < game.ghostsEnd; ghost = firstInLine(game)) {
    const limit = limits[Math.min(board.ghosts[indexOf(ghost)].role, limits.length - 1)];
    if (state[Field.HouseDots] * ARCADE_DOTS < limit * board.dotTiles.length) return;
    release(game, ghost);
  }
}

function release({ state }: Game, ghost: GhostAt): void {
  state[ghost + Ghost.Order] = Order.Roam;
  if (!state[Field.DiedOnLevel]) state[Field.HouseDots] = 0;
}

function firstInLine({ state, ghostsEnd }: Game): GhostAt {
  let ghost: GhostAt = Field.Ghosts;
  while (ghost < ghostsEnd && state[ghost + Ghost.Order] !== Order.Wait) ghost += Ghost.Size;
  return ghost;
}

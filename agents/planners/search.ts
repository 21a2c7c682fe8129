import type { Game } from '../../env/engine/game.js';
import type { Agent } from '../agent.js';
import { forkedGame } from '../fork.js';
import { Heuristic, type Tactics } from './heuristic.js';
import { bestFirstMove } from './beam.js';
import { EscapeSearch } from './escape.js';
import { listOf, type Moves, movesOf } from './moves.js';

/** Pac-Man waits by a power pellet until the ghosts have gathered, and makes use of even a short fright. */
const TACTICS: Tactics = { pelletThreshold: 0.6, spareTicks: (frightTicks) => Math.min(frightTicks / 2, 20) };

/** Takes the most rewarding move among the safest ones. */
export function searchAgent(): Agent {
  return { name: 'search', act: (turn) => chooseMove(forkedGame(turn)) };
}

function chooseMove(game: Game): number {
  const moves = movesOf(game);
  const heuristic = new Heuristic(game, TACTICS);
  const wanted = bestFirstMove(game, moves, heuristic);
  if (game.board.ghosts.length === 0) return wanted;
  const safest = safestMoves(game, moves, wanted);
  return safest & (1 << wanted) ? wanted : bestFirstMove(game, safest, heuristic);
}

/** The others are tried only if the wanted move has some risk. */
function safestMoves(game: Game, moves: Moves, wanted: number): Moves {
  const escapes = new EscapeSearch(game);
  let safest = 1 << wanted;
  let least = escapes.riskOf(wanted);
  if (least === 0) return safest;
  for (const move of listOf(moves & ~safest)) {
    const risk = escapes.riskOf(move, least);
    if (risk < least) [least, safest] = [risk, 0];
    if (risk === least) safest |= 1 << move;
  }
  return safest;
}

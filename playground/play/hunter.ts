import type { PacManState, Scene } from 'pacman-gym';
import { MOVES, stepsFrom, tileAfter } from '../board/paths.js';

/** The computer's side of a two-player game: the shortest way to Pac-Man, or away from him when edible. */
export function hunterAction(
  { maze }: Scene,
  state: PacManState,
  ghost: number,
  mask: ArrayLike<number>,
): number {
  const { position, mode } = state.details.ghosts[ghost];
  const tile = Math.round(position[1]) * maze.width + Math.round(position[0]);
  const steps = stepsFrom(maze, [state.pacman[0], state.pacman[1]]);
  const sign = mode === 'frightened' ? -1 : 1;
  let best = { action: 0, cost: Infinity };
  for (const move of MOVES) {
    const next = tileAfter(maze, tile, move);
    if (next === undefined || !mask[move.action] || steps[next] === Infinity) continue;
    if (sign * steps[next] < best.cost) best = { action: move.action, cost: sign * steps[next] };
  }
  return best.action;
}

import type { PacManState, Scene } from 'pacman-gym';
import { MOVES } from '../board/tiles.js';
import { MazeGraph, UNREACHABLE } from '../internals.js';

/** The computer's side of a two-player game: the shortest way to Pac-Man, or away from him when edible. */
export function hunterAction(
  { maze }: Scene,
  state: PacManState,
  ghost: number,
  mask: ArrayLike<number>,
): number {
  const { position, mode } = state.details.ghosts[ghost];
  const graph = new MazeGraph(maze, [], true);
  const tile = graph.tileAt([Math.round(position[0]), Math.round(position[1])]);
  const steps = graph.distancesTo(graph.tileAt([state.pacman[0], state.pacman[1]]));
  const stepsAfter = (action: number): number => steps[graph.next[tile * 4 + action - 1]];
  const open = MOVES.map(({ action }) => action).filter(
    (action) => mask[action] && stepsAfter(action) !== UNREACHABLE,
  );
  return open.sort((a, b) => (mode === 'frightened' ? -1 : 1) * (stepsAfter(a) - stepsAfter(b)))[0] ?? 0;
}

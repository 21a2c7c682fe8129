import type { Maze, Start } from '../engine/maze.js';
import type { Figure, Scene } from './scene.js';

/** A maze as it was drawn, with everyone at the start and no game going on. */
export function stillOf(maze: Maze): Scene {
  const figureAt = ({ at: [x, y], heading = 'left' }: Start): Figure => ({ x, y, heading });
  const starts: Start[] = maze.secondPlayer ? [...maze.ghosts, { at: maze.secondPlayer }] : [...maze.ghosts];
  return {
    maze,
    cells: maze.cells,
    pacman: { ...figureAt(maze.pacman), mouthOpen: true },
    ghosts: starts.map((start, index) => ({
      ...figureAt(start),
      look: 'hunting',
      role: start.role ?? index,
      target: null,
    })),
    fruit: null,
    score: 0,
    lives: 0,
    level: 1,
    tick: 0,
    outcome: 'playing',
  };
}

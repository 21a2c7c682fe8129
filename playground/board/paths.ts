import type { Maze, Point } from 'pacman-gym';

/** What `Maze.cells` holds. */
export const CELL = { wall: 0, floor: 1, dot: 2, powerPellet: 3, door: 4 } as const;

export const MOVES = [
  { action: 1, name: 'up', dx: 0, dy: -1 },
  { action: 2, name: 'right', dx: 1, dy: 0 },
  { action: 3, name: 'left', dx: -1, dy: 0 },
  { action: 4, name: 'down', dx: 0, dy: 1 },
] as const;

export type Move = (typeof MOVES)[number];

export const moveOfArrow = (key: string): Move | undefined =>
  MOVES.find(({ name }) => key === `arrow${name}`);

type Ground = Pick<Maze, 'width' | 'height' | 'cells' | 'barriers' | 'wraps'>;

/** The tile that a move leads Pac-Man to, or undefined if it is blocked. */
export function tileAfter(maze: Ground, tile: number, { action, dx, dy }: Move): number | undefined {
  const { width, height, cells, barriers, wraps } = maze;
  const [x, y] = [(tile % width) + dx, Math.floor(tile / width) + dy];
  if (!wraps && (x < 0 || y < 0 || x >= width || y >= height)) return undefined;
  if (barriers && (barriers[tile] >> (action - 1)) & 1) return undefined;
  const next = ((y + height) % height) * width + ((x + width) % width);
  return cells[next] === CELL.wall || cells[next] === CELL.door ? undefined : next;
}

/** For each tile, how many steps Pac-Man needs to walk there: Infinity if he cannot. */
export function stepsFrom(maze: Ground, [x, y]: Point): number[] {
  const steps = new Array<number>(maze.cells.length).fill(Infinity);
  const queue = [y * maze.width + x];
  steps[queue[0]] = 0;
  for (const tile of queue) {
    for (const move of MOVES) {
      const next = tileAfter(maze, tile, move);
      if (next === undefined || steps[next] !== Infinity) continue;
      steps[next] = steps[tile] + 1;
      queue.push(next);
    }
  }
  return steps;
}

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

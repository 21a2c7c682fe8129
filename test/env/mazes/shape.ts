import { Cell, type Maze } from '../../../env/engine/maze.js';

/** The tiles that Pac-Man can reach in a maze of wall tiles, each with its open neighbours. */
export function corridorsOf({ width, height, cells, pacman }: Maze): Map<number, number[]> {
  const corridors = new Map<number, number[]>([[pacman.at[1] * width + pacman.at[0], []]]);
  for (const [tile, neighbours] of corridors) {
    const row = tile - (tile % width);
    const around = [row + ((tile + 1) % width), row + ((tile + width - 1) % width)];
    around.push((tile + width) % cells.length, (tile + (height - 1) * width) % cells.length);
    for (const next of around) {
      if (cells[next] === Cell.Wall || cells[next] === Cell.Door) continue;
      neighbours.push(next);
      if (!corridors.has(next)) corridors.set(next, []);
    }
  }
  return corridors;
}

export const deadEndsIn = (corridors: Map<number, number[]>) =>
  [...corridors.values()].filter((neighbours) => neighbours.length < 2).length;

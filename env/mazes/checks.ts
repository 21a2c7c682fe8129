import { allows, type Direction, DX, DY } from '../engine/direction.js';
import { Cell, MAX_GHOSTS, MAX_MAZE_SIDE, type Maze, type Point, isFood } from '../engine/maze.js';
import { PacmanGymError } from '../core/errors.js';

/** Says where a tile is in the source: "line 3, column 7" in a drawing, "[6, 2]" in JSON. */
export type Locate = (at: Point) => string;

export const locateInJson: Locate = ([x, y]) => `[${x}, ${y}]`;

const PLACES_LISTED = 5;

/** The first few of many places, so that a message stays short however large the maze. */
export function listPlaces(places: readonly Point[], locate: Locate): string {
  const listed = places.slice(0, PLACES_LISTED).map(locate).join('; ');
  return places.length > PLACES_LISTED ? `${listed}; and ${places.length - PLACES_LISTED} more` : listed;
}

export function checkSize(width: number, height: number): void {
  if (width > MAX_MAZE_SIDE || height > MAX_MAZE_SIDE) {
    throw new PacmanGymError(
      `The maze is ${width}x${height}, past the size limit. Make it at most ${MAX_MAZE_SIDE}x${MAX_MAZE_SIDE}.`,
    );
  }
}

export function countCells(cells: Uint8Array, kind: Cell): number {
  let count = 0;
  for (let tile = 0; tile < cells.length; tile++) if (cells[tile] === kind) count++;
  return count;
}

/** `fix` says how the format writes a dot. */
export function checkFood(maze: Maze, fix: string): void {
  if (!maze.cells.some(isFood)) throw new PacmanGymError(`The maze has nothing to eat. ${fix}`);
}

/** What every format ends with: the ghost limit, and a warning for food that Pac-Man cannot get to. */
export function finishMaze(maze: Maze, locate: Locate): Maze {
  if (maze.ghosts.length > MAX_GHOSTS) {
    throw new PacmanGymError(
      `The maze has ${maze.ghosts.length} ghosts, past the limit of ${MAX_GHOSTS}. ` +
        `Remove some: one is at ${locate(maze.ghosts[MAX_GHOSTS].at)}.`,
    );
  }
  const reached = reachableTiles(maze);
  const unreachable: Point[] = [];
  maze.cells.forEach((cell, tile) => {
    if (isFood(cell) && !reached[tile]) unreachable.push([tile % maze.width, Math.floor(tile / maze.width)]);
  });
  if (unreachable.length === 0) return maze;
  const dots = unreachable.length === 1 ? 'A dot' : `${unreachable.length} dots`;
  const warning = `${dots} cannot be reached from Pac-Man's start, at ${listPlaces(unreachable, locate)}.`;
  return { ...maze, warnings: [...maze.warnings, warning] };
}

/** 1 for each tile that Pac-Man can walk to, through tunnels too. */
export function reachableTiles({ width, height, cells, barriers, wraps, pacman }: Maze): Uint8Array {
  const reached = new Uint8Array(cells.length);
  const pending = [pacman.at[1] * width + pacman.at[0]];
  reached[pending[0]] = 1;
  for (let tile = pending.pop(); tile !== undefined; tile = pending.pop()) {
    for (let direction: Direction = 0; direction < 4; direction++) {
      const x = (tile % width) + DX[direction];
      const y = Math.floor(tile / width) + DY[direction];
      if (!wraps && (x < 0 || x >= width || y < 0 || y >= height)) continue;
      if (barriers && allows(barriers[tile], direction)) continue;
      const next = ((y + height) % height) * width + ((x + width) % width);
      if (reached[next] || cells[next] === Cell.Wall || cells[next] === Cell.Door) continue;
      reached[next] = 1;
      pending.push(next);
    }
  }
  return reached;
}

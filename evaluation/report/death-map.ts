import { Cell, type Maze } from '../../env/engine/maze.js';
import type { Death, Episode, Results } from '../index.js';
import { ghostName } from '../summary.js';
import { checkMazeId } from '../../env/mazes/maze-pool.js';
import { Setup } from '../../env/config/setup.js';
import { board } from './board.js';
import { type Html, markup } from './html.js';

interface Shown {
  maze: Maze;
  deaths: Death[];
  /** For the caption, where there were several mazes. */
  where: string;
}

/** Where an agent died. */
export function deathMap(results: Results): Html {
  const { maze, deaths, where } = chooseMaze(results);
  const spots = groupBy(deaths, ({ x, y }) => `${x},${y}`).sort((a, b) => b.length - a.length);
  const caption = deaths.length === 0 ? 'none' : `${deaths.length}${where}, up to ${spots[0].length} a tile`;
  const marks = spots.map((spot) => mark(spot, spots[0].length));
  return markup`<figure>
    <figcaption><b>Deaths</b> ${caption}</figcaption>
    ${board(maze, `Where ${results.name} died`, marks)}
  </figure>`;
}

/** Of listed mazes, the deadliest. Generated ones have one size, so they are laid over each other without walls. */
function chooseMaze({ envId, options, episodes }: Results): Shown {
  const { pool } = new Setup(envId, options);
  const deathsIn = (games: Episode[]): Death[] => games.flatMap((episode) => episode.deaths);
  const byMaze = groupBy(episodes, (episode) => episode.mazeId);
  const deadliest = byMaze.reduce((a, b) => (deathsIn(b).length > deathsIn(a).length ? b : a));
  const [{ mazeId }] = deadliest;
  checkMazeId(pool, mazeId);
  const maze = pool.maze(mazeId);
  if (byMaze.length > 1 && pool.isGenerated) {
    const blank = { ...maze, cells: maze.cells.map(() => Cell.Floor) };
    return { maze: blank, deaths: deathsIn(episodes), where: ` in ${byMaze.length} mazes` };
  }
  const where = byMaze.length > 1 ? ` in maze ${mazeId}, the deadliest of ${byMaze.length}` : '';
  return { maze, deaths: deathsIn(deadliest), where };
}

/** A disc whose area grows with the deaths on its tile. */
function mark(spot: readonly Death[], most: number): Html {
  const [{ x, y }] = spot;
  const byGhost = groupBy(spot, ({ ghost }) => ghost).map(
    (own) => `${ghostName(own[0].ghost)} ${own.length}`,
  );
  const radius = Math.max(0.12, 0.7 * Math.sqrt(spot.length / most));
  return markup`<circle class="death" cx="${x}" cy="${y}" r="${radius}"><title>(${x}, ${y}): ${byGhost.join(', ')}</title></circle>`;
}

/** `Map.groupBy` needs Node 21. */
function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return [...groups.values()];
}

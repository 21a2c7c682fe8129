import type { Maze } from '../../env/engine/maze.js';
import { type Death, evaluationSeed, type Results } from '../../env/evaluation/index.js';
import { ghostName } from '../../env/evaluation/summary.js';
import { make } from '../../env/index.js';
import { board } from './board.js';
import { type Html, markup } from './html.js';

/** Where an agent died. Of several mazes, it shows the deadliest. */
export function deathMap(results: Results): Html {
  const byMaze = groupBy([...results.episodes.entries()], ([, episode]) => episode.mazeId).map((games) => ({
    firstEpisode: games[0][0],
    mazeId: games[0][1].mazeId,
    deaths: games.flatMap(([, episode]) => episode.deaths),
  }));
  const { firstEpisode, mazeId, deaths } = byMaze.reduce((a, b) =>
    b.deaths.length > a.deaths.length ? b : a,
  );
  const spots = groupBy(deaths, ({ x, y }) => `${x},${y}`).sort((a, b) => b.length - a.length);
  const where = byMaze.length > 1 ? ` in maze ${mazeId}, the deadliest of ${byMaze.length}` : '';
  const caption =
    deaths.length === 0 ? 'none' : `${deaths.length}${where}, at most ${spots[0].length} on a tile`;
  const marks = spots.map((spot) => mark(spot, spots[0].length));
  return markup`<figure>
    <figcaption><b>Deaths</b> ${caption}</figcaption>
    ${board(mazeOf(results, firstEpisode), `Where ${results.name} died`, marks)}
  </figure>`;
}

/** A disc whose area grows with the deaths on its tile. */
function mark(spot: readonly Death[], most: number): Html {
  const [{ x, y }] = spot;
  const culprits = groupBy(spot, ({ ghost }) => ghost).map(
    (own) => `${ghostName(own[0].ghost)} ${own.length}`,
  );
  const radius = Math.max(0.12, 0.7 * Math.sqrt(spot.length / most));
  return markup`<circle class="death" cx="${x}" cy="${y}" r="${radius}"><title>(${x}, ${y}): ${culprits.join(', ')}</title></circle>`;
}

function mazeOf({ envId, options, seed }: Results, episode: number): Maze {
  const env = make(envId, options);
  env.reset({ seed: evaluationSeed(seed, episode) });
  return env.scene().maze;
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

// Several training runs of one recipe, each from its own seed, as one entrant.
import { PacmanGymError, show } from '../env/core/errors.js';
import { checkSameGames, checkSameGhosts } from './compare.js';
import { createResults, type Results } from './results.js';

/** Joins the results of agents that differ only in their training seed. The intervals then cover those seeds too. */
export function combineRuns(all: readonly Results[], name: string): Results {
  if (
    !Array.isArray(all) ||
    all.length === 0 ||
    !all.every((results) => results?.episodes) ||
    typeof name !== 'string'
  ) {
    throw new PacmanGymError(
      "combineRuns takes a list with each training seed's results, and then a name for them all.",
    );
  }
  const [first] = all as readonly Results[];
  for (const results of all) {
    if (results.runs)
      throw new PacmanGymError(
        `${show(results.name)} holds several runs already. Give each run's own results.`,
      );
    checkSameGames(first, results);
    checkSameGhosts(first, results);
  }
  if (all.length === 1) return { ...first, name };
  return createResults({
    ...first,
    name,
    runs: all,
    episodes: all.flatMap(({ episodes }) => episodes),
    best: all.reduce((best, next) => (next.score.max > best.score.max ? next : best)).best,
    worst: all.reduce((worst, next) => (next.score.min < worst.score.min ? next : worst)).worst,
  });
}

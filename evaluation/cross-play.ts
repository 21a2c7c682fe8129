// Several Pac-Men against several teams. Games against different ghosts are different games, so none are paired here.
import { PacmanGymError } from '../env/core/errors.js';
import { checkSameGames, type Estimate, isSameTeam, teamName } from './compare.js';
import { episodesByRun, type Results } from './results.js';
import { bootstrap } from './statistics.js';
import type { Episode } from './summary.js';
import { uniqueNames } from './unique-names.js';

/** How one Pac-Man did against one team. */
export interface Matchup {
  pacman: string;
  ghosts: string;
  /** The lives that he lost in a game. */
  catches: Estimate;
  /** The same, less those that he lost to the first team. Null for that team, and if he did not meet it. */
  extraCatches: Estimate | null;
  clearRate: Estimate;
  flawlessRate: Estimate;
  meanScore: Estimate;
}

export interface CrossPlay {
  pacmen: string[];
  teams: string[];
  /** One for each of the results, in their order. */
  matchups: Matchup[];
}

const meanCatches = (episodes: readonly Episode[]): number =>
  episodes.reduce((sum, { deaths }) => sum + deaths.length, 0) / episodes.length;

/** Whether the results name more teams than one. */
export const isCrossPlay = (all: readonly Results[]): boolean =>
  all.some(({ ghosts }) => !isSameTeam(ghosts, all[0].ghosts));

/** Lays out results that differ only in who played. Results of one name are taken to be one Pac-Man's. */
export function crossPlay(all: readonly Results[]): CrossPlay {
  if (!Array.isArray(all) || all.length === 0 || !all.every((results) => results?.episodes))
    throw new PacmanGymError("crossPlay takes a list with each Pac-Man's results against each team.");
  return layOut(all);
}

function layOut(all: readonly Results[]): CrossPlay {
  for (const results of all) checkSameGames(all[0], results);
  const columnOf = all.map(({ ghosts }) => all.findIndex((other) => isSameTeam(other.ghosts, ghosts)));
  const columns = [...new Set(columnOf)];
  const teams = uniqueNames(columns.map((first) => teamName(all[first].ghosts)));
  const names = uniqueNames(
    all.map(({ name }) => name),
    undefined,
    (one, other) => columnOf[one] === columnOf[other],
  );

  const matchups = all.map((results, index): Matchup => {
    const first = all.find(
      (_, other) => other !== index && names[other] === names[index] && columnOf[other] === 0,
    );
    return {
      pacman: names[index],
      ghosts: teams[columns.indexOf(columnOf[index])],
      catches: { value: results.meanDeaths, ci95: bootstrap([episodesByRun(results)], [meanCatches])[0] },
      extraCatches: first ? catchDifference(results, first) : null,
      clearRate: { value: results.clearRate, ci95: results.clearRateCi95 },
      flawlessRate: { value: results.flawlessRate, ci95: results.flawlessRateCi95 },
      meanScore: { value: results.score.mean, ci95: results.score.ci95 },
    };
  });
  return { pacmen: [...new Set(names)], teams, matchups };
}

function catchDifference(ours: Results, theirs: Results): Estimate {
  const difference = (one: Episode[], other: Episode[]): number => meanCatches(one) - meanCatches(other);
  const [ci95] = bootstrap([ours, theirs].map(episodesByRun), [difference], { isPaired: false });
  return { value: ours.meanDeaths - theirs.meanDeaths, ci95 };
}

/** The same results, each named after both sides, for tables that list them all. */
export const nameMatchups = (all: readonly Results[], { matchups }: CrossPlay): Results[] =>
  all.map((results, index) => ({
    ...results,
    name: `${matchups[index].pacman} vs ${matchups[index].ghosts}`,
  }));

import type { Comparison, Estimate } from './compare.js';
import type { Pool } from './pool.js';
import { episodesPerRun, type Results } from './results.js';
import { ascending, type Interval } from './statistics.js';
import { ghostName } from './summary.js';

/** Cells of text, for the terminal and the report alike. */
export interface Table {
  head: string[];
  rows: string[][];
}

type Format = (value: number) => string;

/** Large scores need no decimals. Adding 0 turns a rounded -0 into 0. */
export const points: Format = (value) => {
  const digits = Math.abs(value) < 100 ? 1 : 0;
  return (Number(value.toFixed(digits)) + 0).toLocaleString('en-US');
};
export const percent: Format = (rate) => (Number((100 * rate).toFixed(1)) + 0).toFixed(1);
export const hundredths: Format = (value) => (Number(value.toFixed(2)) + 0).toFixed(2);

export const within = (format: Format, value: number, [low, high]: Interval, unit = ''): string =>
  `${format(value)}${unit} [${format(low)}, ${format(high)}]`;

export const signed = (format: Format, { value, ci95 }: Estimate, unit = ''): string =>
  (value > 0 ? '+' : '') + within(format, value, ci95, unit);

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;

export const POOL_NAMES: Record<Pool, string> = { train: 'the train pool', test: 'the held-out test pool' };

/** It names the pool of generated mazes, since a score on the train pool is easily taken for a held-out one. */
export function describeGames(results: Results): string {
  const { envId, ghosts, pool, episodes, seed } = results;
  const games = `${envId}${ghosts ? ` against ${ghosts.name}` : ''}, ${counted(episodesPerRun(results), 'episode')} of evaluation seed ${seed}`;
  if (!pool) return games;
  const mazes = new Set(episodes.map(({ mazeId }) => mazeId)).size;
  return `${games}, on ${counted(mazes, 'maze')} of ${POOL_NAMES[pool]}`;
}

export const hasRuns = (all: readonly Results[]): boolean => all.some(({ runs }) => runs);

export const RUNS_NOTE =
  'The intervals of an agent with several training seeds cover those seeds as well as the episodes.';

const labelOf = ({ name, runs }: Pick<Results, 'name' | 'runs'>): string =>
  runs ? `${name} (${runs.length} seeds)` : name;

/** It has a column for the level if any game ended past the first. */
export function summaryTable(all: readonly Results[]): Table {
  const hasLevels = all.some(({ meanLevel }) => meanLevel !== null && meanLevel > 1);
  return {
    head: [
      'agent',
      'cleared',
      'flawless',
      'mean score',
      'IQM',
      'deaths',
      'steps',
      ...(hasLevels ? ['level'] : []),
    ],
    rows: all.map(({ score, ...results }) => [
      labelOf(results),
      within(percent, results.clearRate, results.clearRateCi95, '%'),
      within(percent, results.flawlessRate, results.flawlessRateCi95, '%'),
      within(points, score.mean, score.ci95),
      hasRuns(all) ? within(points, score.iqm, score.iqmCi95) : points(score.iqm),
      results.meanDeaths.toFixed(2),
      points(Math.round(results.meanSteps)),
      ...(hasLevels ? [results.meanLevel?.toFixed(1) ?? ''] : []),
    ]),
  };
}

/** A row for each training run of the agents that have several. */
export function runsTable(all: readonly Results[]): Table {
  return {
    head: ['agent', 'run', 'cleared', 'flawless', 'mean score', 'IQM'],
    rows: all.flatMap(({ name, runs = [] }) =>
      runs.map((run) => [
        name,
        run.name,
        `${percent(run.clearRate)}%`,
        `${percent(run.flawlessRate)}%`,
        points(run.meanScore),
        points(run.iqm),
      ]),
    ),
  };
}

/** It has no columns but the first where nobody died. */
export function deathsTable(all: readonly Results[]): Table {
  const deaths = all.flatMap((results) => results.episodes).flatMap((episode) => episode.deaths);
  const ghosts = ascending([...new Set(deaths.map((death) => death.ghost))]).map(ghostName);
  return {
    head: ['caught by', ...ghosts],
    rows: all.map(({ deathsByGhost, ...results }) => [
      labelOf(results),
      ...ghosts.map((ghost) => points(deathsByGhost[ghost] ?? 0)),
    ]),
  };
}

export function comparisonTable(comparisons: readonly Comparison[]): Table {
  return {
    head: ['agent', 'against', 'score difference', 'cleared difference', 'P(improvement)', 'won-tied-lost'],
    rows: comparisons.map(({ probabilityOfImprovement: improvement, ...pair }) => [
      pair.first,
      pair.second,
      signed(points, pair.scoreDifference),
      signed(percent, pair.clearRateDifference, '%'),
      within(hundredths, improvement.value, improvement.ci95),
      `${pair.wins}-${pair.ties}-${pair.losses}`,
    ]),
  };
}

import { mean, medianSorted, sampleStandardDeviation } from 'simple-statistics';
import { GHOST_NAMES } from '../env/engine/pacman-state.js';
import {
  ascending,
  bootstrap,
  type Interval,
  interquartileMean,
  interquartileMeanSorted,
  type Matrix,
  wilsonInterval,
} from './statistics.js';

/** A life lost: to which ghost, by its place in the playing order, and on which tile. */
export interface Death {
  ghost: number;
  x: number;
  y: number;
}

export interface Episode {
  score: number;
  /** The sum of the rewards. */
  reward: number;
  steps: number;
  /** The level on which it ended. Files of release 0.1.0 have none. */
  level?: number;
  /** The board was emptied at least once. */
  cleared: boolean;
  /** It was stopped at `maxSteps`. */
  truncated: boolean;
  mazeId: number;
  /** Only in a game with variants. */
  variantId?: number;
  deaths: Death[];
}

export interface ScoreSummary {
  mean: number;
  /** The bootstrap interval of the mean. */
  ci95: Interval;
  /** The interquartile mean, which a few freak games cannot move. */
  iqm: number;
  iqmCi95: Interval;
  /** The sample standard deviation. */
  std: number;
  min: number;
  median: number;
  max: number;
}

/** Rates are from 0 to 1. */
export interface Summary {
  clearRate: number;
  clearRateCi95: Interval;
  /** Cleared with no life lost. */
  flawlessRate: number;
  flawlessRateCi95: Interval;
  truncatedRate: number;
  score: ScoreSummary;
  meanReward: number;
  meanSteps: number;
  meanDeaths: number;
  /** The level on which an episode ended. Null for a file of release 0.1.0, which did not record it. */
  meanLevel: number | null;
  /** The lives that each ghost took in all, for the ghosts that took any. */
  deathsByGhost: Record<string, number>;
}

export const ghostName = (ghost: number): string => GHOST_NAMES[ghost] ?? `ghost_${ghost}`;

const isFlawless = (episode: Episode): boolean => episode.cleared && episode.deaths.length === 0;

const isCleared = (episode: Episode): boolean => episode.cleared;

export const scoresOf = (episodes: readonly Episode[]): number[] => episodes.map(({ score }) => score);

const rateOf = (episodes: readonly Episode[], test: (episode: Episode) => boolean): number =>
  episodes.reduce((count, episode) => count + Number(test(episode)), 0) / episodes.length;

/** The figures by which agents are compared. */
export const MEASURES = {
  clearRate: (episodes) => rateOf(episodes, isCleared),
  flawlessRate: (episodes) => rateOf(episodes, isFlawless),
  meanScore: (episodes) => episodes.reduce((sum, { score }) => sum + score, 0) / episodes.length,
  iqm: (episodes) => interquartileMean(scoresOf(episodes)),
} satisfies Record<string, (episodes: readonly Episode[]) => number>;

export function summarize(runs: Matrix<Episode>): Summary {
  const episodes = runs.flat();
  const [clearRate, clearRateCi95] = estimateRate(runs, isCleared);
  const [flawlessRate, flawlessRateCi95] = estimateRate(runs, isFlawless);
  const levels = episodes.flatMap((episode) => episode.level ?? []);
  return {
    clearRate,
    clearRateCi95,
    flawlessRate,
    flawlessRateCi95,
    truncatedRate: rateOf(episodes, (episode) => episode.truncated),
    score: summarizeScores(runs.map(scoresOf)),
    meanReward: mean(episodes.map((episode) => episode.reward)),
    meanSteps: mean(episodes.map((episode) => episode.steps)),
    meanDeaths: mean(episodes.map((episode) => episode.deaths.length)),
    meanLevel: levels.length === episodes.length ? mean(levels) : null,
    deathsByGhost: countByGhost(episodes.flatMap((episode) => episode.deaths)),
  };
}

/** Only a bootstrap sees the spread between runs, and only Wilson's interval has a width at 0% and 100%. */
function estimateRate(
  runs: Matrix<Episode>,
  test: (episode: Episode) => boolean,
): [rate: number, ci95: Interval] {
  const episodes = runs.flat();
  const ends = wilsonInterval(episodes.filter(test).length, episodes.length);
  if (runs.length > 1) ends.push(...bootstrap([runs], [(resample) => rateOf(resample, test)])[0]);
  return [rateOf(episodes, test), [Math.min(...ends), Math.max(...ends)]];
}

function summarizeScores(runs: Matrix<number>): ScoreSummary {
  const sorted = ascending(runs.flat());
  // The order of a lone run's episodes means nothing, and the resamples of a sorted one need no sorting.
  const [ci95, iqmCi95] =
    runs.length > 1
      ? bootstrap([runs], [mean, interquartileMean])
      : bootstrap([[sorted]], [mean, interquartileMeanSorted]);
  return {
    mean: mean(sorted),
    ci95,
    iqm: interquartileMeanSorted(sorted),
    iqmCi95,
    std: sorted.length > 1 ? sampleStandardDeviation(sorted) : 0,
    min: sorted[0],
    median: medianSorted(sorted),
    max: sorted[sorted.length - 1],
  };
}

function countByGhost(deaths: readonly Death[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const name of ascending(deaths.map((death) => death.ghost)).map(ghostName)) {
    counts[name] = (counts[name] ?? 0) + 1;
  }
  return counts;
}

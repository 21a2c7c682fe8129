import { mean, medianSorted, sampleStandardDeviation } from 'simple-statistics';
import { GHOST_NAMES } from '../env/engine/pacman-state.js';
import { ascending, bootstrap, type Interval, interquartileMean, wilsonInterval } from './statistics.js';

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
  /** The board was emptied at least once. */
  cleared: boolean;
  /** It was stopped at `maxSteps`. */
  truncated: boolean;
  mazeId: number;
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
  /** The lives that each ghost took in all, for the ghosts that took any. */
  deathsByGhost: Record<string, number>;
}

export const ghostName = (ghost: number): string => GHOST_NAMES[ghost] ?? `ghost_${ghost}`;

export const isFlawless = (episode: Episode): boolean => episode.cleared && episode.deaths.length === 0;

export function summarize(episodes: readonly Episode[]): Summary {
  const count = episodes.length;
  const cleared = episodes.filter((episode) => episode.cleared).length;
  const flawless = episodes.filter(isFlawless).length;
  return {
    clearRate: cleared / count,
    clearRateCi95: wilsonInterval(cleared, count),
    flawlessRate: flawless / count,
    flawlessRateCi95: wilsonInterval(flawless, count),
    truncatedRate: episodes.filter((episode) => episode.truncated).length / count,
    score: summarizeScores(episodes.map((episode) => episode.score)),
    meanReward: mean(episodes.map((episode) => episode.reward)),
    meanSteps: mean(episodes.map((episode) => episode.steps)),
    meanDeaths: mean(episodes.map((episode) => episode.deaths.length)),
    deathsByGhost: countByGhost(episodes.flatMap((episode) => episode.deaths)),
  };
}

function summarizeScores(scores: readonly number[]): ScoreSummary {
  const sorted = ascending(scores);
  const [ci95, iqmCi95] = bootstrap(sorted, [mean, interquartileMean]);
  return {
    mean: mean(sorted),
    ci95,
    iqm: interquartileMean(sorted),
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

// The benchmark's statistics, over scores that have been verified.
import { mean } from 'simple-statistics';
import { make } from '../../env/index.js';
import type { Estimate } from '../compare.js';
import { bootstrap, interquartileMean, type Matrix } from '../statistics.js';
import { uniqueNames } from '../unique-names.js';
import type { EpisodeRecord, TaskRecord } from './submission.js';
import { type Task, TASK_NAMES } from './tasks.js';

export interface TaskScore {
  task: string;
  /** The IQM of all its episodes' scores. */
  score: Estimate;
  /** The IQM of each training seed's. */
  seeds: number[];
  /** The most that any seed took in training, and the most frames that any saw at once. */
  steps: number;
  frameStack: number;
  seesState: boolean;
  notes: string;
  /** Each episode's score, with a row for each training seed. */
  episodes: number[][];
}

/** One entrant's verified scores, from 0 for random play to 100 for a task's ceiling. */
export interface Scorecard {
  name: string;
  tasks: TaskScore[];
  /** The mean of the tasks' IQMs. Null unless it has every task. */
  aggregate: Estimate | null;
}

/** Each episode's points as a score, from 0 for random play to 100 for the ceiling. */
export function scoreEpisodes(task: Task, episodes: readonly EpisodeRecord[]): number[] {
  const env = make(task.envId, task.testOptions);
  return episodes.map(({ seed, score }) => {
    const share = score / task.perfectScore(env.reset({ seed }).info.dotsLeft);
    return 100 * ((share - task.randomShare) / (1 - task.randomShare));
  });
}

type Statistic = (scores: readonly number[]) => number;

/** The mean of each statistic over some tasks. The bootstrap resamples each task's seeds and episodes apart. */
function estimate(tasks: readonly Matrix<number>[], statistics: readonly Statistic[]): Estimate[] {
  const means = statistics.map(
    (statistic) =>
      (...scores: number[][]) =>
        mean(scores.map(statistic)),
  );
  const all = tasks.map((runs) => runs.flat());
  return bootstrap(tasks, means, { isPaired: false }).map((ci95, index) => ({
    value: means[index](...all),
    ci95,
  }));
}

export function scoreTask({ task, notes, runs }: TaskRecord, episodes: number[][]): TaskScore {
  return {
    task,
    score: estimate([episodes], [interquartileMean])[0],
    seeds: episodes.map(interquartileMean),
    steps: Math.max(...runs.map(({ steps }) => steps)),
    frameStack: Math.max(...runs.map(({ frameStack }) => frameStack)),
    seesState: runs.some(({ seesState }) => seesState),
    notes,
    episodes,
  };
}

export function scorecardOf(name: string, scores: readonly TaskScore[]): Scorecard {
  const tasks = TASK_NAMES.flatMap((task) => scores.filter((score) => score.task === task));
  const isWhole = tasks.length === TASK_NAMES.length;
  const matrices = tasks.map(({ episodes }) => episodes);
  return { name, tasks, aggregate: isWhole ? estimate(matrices, [interquartileMean])[0] : null };
}

/**
 * The entrants, with the highest aggregate first and those without one last. Files of one name are one entrant,
 * as when each task ran on its own machine, unless they share a task.
 */
export function rankEntrants(cards: readonly Scorecard[]): Scorecard[] {
  const joined: Scorecard[] = [];
  for (const card of cards) {
    const isShared = ({ task }: TaskScore): boolean => card.tasks.some((own) => own.task === task);
    const at = joined.findIndex(({ name, tasks }) => name === card.name && !tasks.some(isShared));
    if (at < 0) joined.push(card);
    else joined[at] = scorecardOf(card.name, [...joined[at].tasks, ...card.tasks]);
  }
  const names = uniqueNames(joined.map(({ name }) => name));
  const rankOf = ({ aggregate }: Scorecard): number => aggregate?.value ?? -Number.MAX_VALUE;
  return joined.map((card, index) => ({ ...card, name: names[index] })).sort((a, b) => rankOf(b) - rankOf(a));
}

/** For each threshold, the share of episodes that score at least that. Every task counts equally. */
export function performanceProfile(tasks: readonly TaskScore[], thresholds: readonly number[]): Estimate[] {
  const shareReaching =
    (threshold: number): Statistic =>
    (scores) =>
      scores.reduce((count, score) => count + Number(score >= threshold), 0) / scores.length;
  const matrices = tasks.map(({ episodes }) => episodes);
  return estimate(matrices, thresholds.map(shareReaching));
}

/** What `--json` prints. */
export const withoutEpisodes = ({ name, tasks, aggregate }: Scorecard): object => ({
  name,
  tasks: tasks.map((task) => ({ ...task, episodes: undefined })),
  aggregate,
});

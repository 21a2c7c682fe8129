// The benchmark's tasks. Once a task is released, nothing that decides its scores changes: a change is a new `-vN`.
import { type EnvOptions, mergeOptions } from '../../env/config/options.js';
import { unknownName } from '../../env/core/errors.js';
import type { FrozenTeam } from './opponents.js';
import { TEAMS_V0 } from './teams.js';

/** Every task is learned once from each. */
export const TRAINING_SEEDS: readonly number[] = [0, 1, 2];

/** A task as `benchmark list --json` gives it. */
export interface TaskDescription {
  readonly name: string;
  readonly summary: string;
  readonly envId: string;
  readonly trainOptions: EnvOptions;
  readonly testOptions: EnvOptions;
  /** The steps that each training seed may take. */
  readonly budget: number;
  readonly seeds: readonly number[];
  /** The held-out episodes that each seed's agent plays. */
  readonly episodes: number;
  /** What a score of 100 means. */
  readonly ceiling: string;
  /** The score of our PPO's committed result. */
  readonly baseline: number;
}

export interface Task extends Omit<TaskDescription, 'seeds'> {
  /** The points of the ceiling, on a board with this many dots. */
  perfectScore(dots: number): number;
  /** The share of those points that scores 0: the IQM of `random`, over 1,000 episodes that are not the task's. */
  readonly randomShare: number;
  /** They steer the ghosts in evaluation alone. */
  readonly opponents?: readonly FrozenTeam[];
}

/** The options of both, and then of training alone and of evaluation alone. */
function games(
  envId: string,
  options: EnvOptions,
  { train = {}, test = {} }: { train?: EnvOptions; test?: EnvOptions } = {},
): Pick<Task, 'envId' | 'trainOptions' | 'testOptions'> {
  return { envId, trainOptions: mergeOptions(options, train), testOptions: mergeOptions(options, test) };
}

/** Hunting ghosts is a difficulty of its own, so where a task tests another, only dots score. */
const DOTS_ONLY = { dotScore: 1, powerPelletScore: 1, ghostScore: 0, fruitScore: 0 };

const everyDot = (levels: number): Pick<Task, 'ceiling' | 'perfectScore'> => ({
  ceiling: `Every dot of ${levels} levels`,
  perfectScore: (dots) => levels * dots,
});

export const TASKS: readonly Task[] = [
  {
    name: 'arcade-v0',
    summary: 'Long horizon: the whole arcade game, for points.',
    ...games('PacMan-Arcade-v0', { observation: 'features' }),
    budget: 2 ** 22,
    episodes: 10,
    ceiling: 'A perfect game: 365,600 points',
    perfectScore: () => 365_600,
    randomShare: 0.0014,
    baseline: 6.2,
  },
  {
    name: 'mazes-v0',
    summary: 'Unseen mazes from raw sight: train on 3 mazes, and play new ones.',
    ...games(
      'PacMan-Procedural-v0',
      {
        observation: { type: 'local', radius: 4 },
        width: 19,
        height: 15,
        numGhosts: 3,
        rules: { ...DOTS_ONLY, levels: 4, lives: 2 },
        maxSteps: 900,
      },
      { train: { split: 'train', mazeCount: 3 }, test: { split: 'test' } },
    ),
    budget: 2 ** 21,
    episodes: 32,
    ...everyDot(4),
    randomShare: 0.072,
    baseline: 33.5,
  },
  {
    name: 'memory-v0',
    summary: 'Memory: find every dot in time, through a window of 3x3 tiles.',
    ...games('PacMan-Classic-v0', {
      maze: 'berkeley',
      observation: { type: 'local', radius: 1 },
      numGhosts: 0,
      stickyActions: 0.1,
      rules: { ...DOTS_ONLY, levels: 7 },
      maxSteps: 1000,
    }),
    budget: 2 ** 19,
    episodes: 32,
    ...everyDot(7),
    randomShare: 0.125,
    baseline: 18.5,
  },
  {
    name: 'rules-v0',
    summary: 'Unseen rules: train on four variants of the game, and play four others.',
    ...games(
      'PacMan-Classic-v0',
      { observation: 'features', rules: { ...DOTS_ONLY, levels: 3, lives: 1 }, maxSteps: 2500 },
      {
        train: {
          variants: [
            { numGhosts: 1, rules: { ghostSpeed: 0.5 } },
            { numGhosts: 1, ghostMinds: 'random' },
            { numGhosts: 2, rules: { ghostSpeed: 0.3 } },
            { numGhosts: 2, rules: { ghostSpeed: 0.5, frightTicks: 150 } },
          ],
        },
        test: {
          variants: [
            { rules: { ghostSpeed: 0.75, frightTicks: 0 } },
            { rules: { ghostSpeed: 0.75, scatterTicks: 0 } },
            { rules: { ghostSpeed: 0.7, frightTicks: 8 }, ghostMinds: 'chaser' },
            { rules: { ghostSpeed: 0.7 }, stickyActions: 0.15 },
          ],
        },
      },
    ),
    budget: 2 ** 20,
    episodes: 32,
    ...everyDot(3),
    randomShare: 0.03,
    baseline: 42.9,
  },
  {
    name: 'opponents-v0',
    summary: "Unseen opponents: train against the arcade's ghosts, and play three learned teams.",
    ...games('PacMan-Classic-v0', {
      observation: 'features',
      rules: { ...DOTS_ONLY, levels: 3, lives: 2 },
      maxSteps: 2500,
    }),
    opponents: TEAMS_V0,
    budget: 2 ** 20,
    episodes: 32,
    ...everyDot(3),
    randomShare: 0.026,
    baseline: 33.6,
  },
];

export const TASK_NAMES: readonly string[] = TASKS.map(({ name }) => name);

export function taskNamed(name: string): Task {
  const task = TASKS.find((each) => each.name === name);
  if (!task) throw unknownName('benchmark task', name, TASK_NAMES);
  return task;
}

/** The tasks, as plain data of the caller's own. */
export const listTasks = (): TaskDescription[] =>
  TASKS.map(({ name, summary, envId, trainOptions, testOptions, budget, episodes, ceiling, baseline }) =>
    structuredClone({
      ...{ name, summary, envId, trainOptions, testOptions },
      ...{ budget, seeds: TRAINING_SEEDS, episodes, ceiling, baseline },
    }),
  );

/** Each training seed has games of its own, in training and in evaluation. */
export const seedOfRun = (task: Task, seed: number): string => `${task.name}/${seed}`;

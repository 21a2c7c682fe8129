import stringifySorted from 'safe-stable-stringify';
import { z } from 'zod';
import { type EnvOptions, mergeOptions, VEC_OPTIONS, type VecOptions } from '../../env/config/options.js';
import { Setup } from '../../env/config/setup.js';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { record, validate } from '../../env/core/validate.js';
import type { VecEnv } from '../../env/index.js';
import { HeldOutGames } from './held-out.js';
import { type Entry, FRAME_STACK, type RunRecord, withChecksum } from './submission.js';
import { seedOfRun, type Task, TASK_NAMES, taskNamed, TRAINING_SEEDS } from './tasks.js';
import { Ledger, TrainingEnv } from './training-env.js';

const FREE_OPTIONS = ['rewards', 'autoresetMode', 'copy', 'memoryLimit'] as const;

/** What a learner may choose about its training games. The task fixes the rest. */
export type TrainingOptions = Pick<VecOptions, (typeof FREE_OPTIONS)[number]>;

export interface RunLimits {
  /** A smaller budget than the task's, for a quick try. */
  readonly steps?: number;
  /** Frames in an observation, in training and in evaluation. Default: 1. */
  readonly frameStack?: number;
}

const RUN_SETTINGS = record({
  seed: z.literal(TRAINING_SEEDS),
  steps: z.int().min(1).optional(),
  frameStack: FRAME_STACK.default(1),
});

/** One training seed of one task: what a learner is given. */
export class BenchmarkRun {
  /** The task's name. */
  readonly task: string;
  /** The training seed, for the learner's own chance. The games are seeded already. */
  readonly seed: number;
  /** The steps that all its envs may take together. */
  readonly budget: number;
  /** @internal */
  readonly ledger: Ledger;
  readonly #task: Task;
  readonly #frameStack: number;
  #envsMade = 0;

  /** @internal */
  constructor(taskName: string, settings: RunLimits & { readonly seed: number }) {
    const task = taskNamed(taskName);
    const { seed, steps = task.budget, frameStack } = validate(RUN_SETTINGS, settings, 'benchmark setting');
    if (steps > task.budget) {
      throw new PacmanGymError(
        `The budget of ${task.name} is ${task.budget} steps, so a run cannot have ${steps}. Leave steps out, or lower it.`,
      );
    }
    this.task = task.name;
    this.seed = seed;
    this.budget = steps;
    this.ledger = new Ledger(steps);
    this.#task = task;
    this.#frameStack = frameStack;
  }

  get stepsLeft(): number {
    return this.budget - this.ledger.steps;
  }

  /** A batch of training games, as from `makeVec`. A step that the budget has no room for is an error. */
  makeVec(count: number, options: TrainingOptions = {}): VecEnv {
    const { env, envOptions, seed } = this.trainingGames(options);
    const setup = new Setup(env, envOptions, VEC_OPTIONS);
    return new TrainingEnv(setup, count, this.ledger, `train/${seed}`, `env-${this.#envsMade++}`);
  }

  /** @internal For our trainers, which make their own games and then charge the ledger. */
  trainingGames(options: TrainingOptions = {}): { env: string; envOptions: EnvOptions; seed: string } {
    const own = { ...this.#task.trainOptions, frameStack: this.#frameStack } as EnvOptions;
    for (const [name, value] of Object.entries(options)) {
      const isFree = FREE_OPTIONS.some((free) => free === name);
      if (isFree || stringifySorted(value) === stringifySorted(Reflect.get(own, name))) continue;
      const fix =
        name === 'frameStack'
          ? 'Give frameStack as a setting of the whole benchmark'
          : `A learner may set ${FREE_OPTIONS.join(', ')}`;
      throw new PacmanGymError(
        `The training games of ${this.task} do not take the option ${show(name)}. ${fix}.`,
      );
    }
    const envOptions = mergeOptions(own, options);
    return { env: this.#task.envId, envOptions, seed: seedOfRun(this.#task, this.seed) };
  }

  /** @internal */
  heldOutGames(): HeldOutGames {
    return new HeldOutGames(this.#task, this.seed, this.#frameStack);
  }

  /** @internal Its entry in a result file, once those games have been played. */
  record(games: HeldOutGames): RunRecord {
    const { steps, seesState } = this.ledger;
    const frameStack = this.#frameStack;
    return withChecksum({ seed: this.seed, steps, frameStack, seesState, episodes: games.records() });
  }
}

/** The runs of each of an entry's tasks. Making them all first finds every mistake before any training. */
export function planRuns({ tasks = TASK_NAMES, steps, frameStack }: Entry & RunLimits): BenchmarkRun[][] {
  return [...new Set(tasks)].map((task) =>
    TRAINING_SEEDS.map((seed) => new BenchmarkRun(task, { seed, steps, frameStack })),
  );
}

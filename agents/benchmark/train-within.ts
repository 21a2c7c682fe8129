import { z } from 'zod';
import { PacmanGymError } from '../../env/core/errors.js';
import { record, validate } from '../../env/core/validate.js';
import type { BenchmarkRun, TrainingOptions } from '../../evaluation/benchmark/run.js';
import type { Agent } from '../agent.js';
import { TRAIN_OPTIONS, train, type TrainOptions } from '../training/train.js';

export const BENCHMARK_ALGORITHMS = ['ppo', 'dqn'] as const;

export interface TrainWithinOptions
  extends Pick<TrainOptions, 'hyperparameters' | 'threads' | 'onProgress'>, Pick<TrainingOptions, 'rewards'> {
  /** Default: 'ppo'. */
  algo?: (typeof BENCHMARK_ALGORITHMS)[number];
}

const OPTIONS = record({
  ...TRAIN_OPTIONS.pick({ hyperparameters: true, threads: true, onProgress: true }).shape,
  algo: z.enum(BENCHMARK_ALGORITHMS).optional(),
  rewards: z.unknown().optional(),
});

/** Where the PPO baseline leaves its defaults. Arcade's points put no cost on a death, and teach it a third as much. */
export const PPO_SETTINGS: Readonly<Record<string, Pick<TrainWithinOptions, 'hyperparameters' | 'rewards'>>> =
  {
    'arcade-v0': {
      rewards: { death: -20, ghost: 2, fruit: 6, powerPellet: -2 },
      hyperparameters: { games: 128, batchSize: 512, learningRate: 0.004, gaeLambda: 0.92, valueWeight: 2 },
    },
  };

/** Trains our PPO or DQN on a run's training games, for all the steps that it has left. */
export async function trainWithin(run: BenchmarkRun, options: TrainWithinOptions = {}): Promise<Agent> {
  validate(OPTIONS, options, 'training option');
  run.ledger.check(0);
  const baseline = options.algo === 'dqn' ? undefined : PPO_SETTINGS[run.task];
  const { rewards = baseline?.rewards, ...learner } = options;
  const hyperparameters = { ...baseline?.hyperparameters, ...learner.hyperparameters };
  const settings = { ...learner, hyperparameters, ...run.trainingGames({ rewards }), evalEpisodes: 0 };

  // Training ends with the round that reaches its budget. A round that is thrown away shows how long one is.
  const trial = await train({ ...settings, steps: 1, onProgress: undefined });
  trial.agent.dispose?.();
  const rounds = Math.floor(run.stepsLeft / trial.steps);
  if (rounds === 0) {
    throw new PacmanGymError(
      `A round of training takes ${trial.steps} steps, and this run has ${run.stepsLeft}. Give it more steps, or fewer games.`,
    );
  }
  const { agent, steps } = await train({ ...settings, steps: rounds * trial.steps });
  run.ledger.steps += steps;
  return agent;
}

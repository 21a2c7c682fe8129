// One run of a benchmark for a client's learner: a budget that its training batches share, then the held-out games.
import { z } from 'zod';
import { PacmanGymError, show } from '../../env/core/errors.js';
import type { VecEnv } from '../../env/index.js';
import { BenchmarkRun } from '../../evaluation/benchmark/run.js';
import { taskNamed } from '../../evaluation/benchmark/tasks.js';
import { LIMIT_FIELDS } from '../benchmark.js';
import { turnsSession } from './evaluation.js';
import { fieldReader, type Session, type SessionFactory, withoutFields } from './session.js';

const readMake = fieldReader({ task: z.string(), seed: z.number(), ...LIMIT_FIELDS });

export const makeBenchmarkSession: SessionFactory = (args, quota) => {
  const { task, ...settings } = readMake(args);
  const run = new BenchmarkRun(task, settings);
  quota.require('games', taskNamed(task).episodes);
  const games = run.heldOutGames();
  const session = turnsSession(games, () => (run.ledger.hasEnded = true));
  const { env, envOptions: options } = run.trainingGames();
  return {
    ...session,
    run,
    description: { ...session.description, budget: run.budget, env, options },
    operations: {
      ...session.operations,
      stepsLeft: withoutFields(() => ({ fields: { stepsLeft: run.stepsLeft } })),
      record: withoutFields(() => ({ fields: { run: run.record(games) } })),
    },
  };
};

/** What stands in for `makeVec` in a request that names a run. */
export function trainingGamesOf(
  { run }: Session,
  { env, threads }: { env: string; threads: number },
): (id: string, count: number, options: object) => VecEnv {
  if (!run) throw new PacmanGymError('"benchmarkRun" must be a session that makeBenchmarkRun made.');
  const { envId } = taskNamed(run.task);
  if (env !== envId) throw new PacmanGymError(`${run.task} trains on ${envId}, not on ${show(env)}.`);
  if (threads > 1)
    throw new PacmanGymError("A benchmark's training games run on one thread. Leave threads out.");
  return (_, count, options) => run.makeVec(count, options);
}

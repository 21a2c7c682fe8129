// Takes a learner through the benchmark: it trains on each seed of each task, and its agents play the held-out games.
import { z } from 'zod';
import { PacmanGymError } from '../../env/core/errors.js';
import { record, validate } from '../../env/core/validate.js';
import type { HeldOutGames } from '../../evaluation/benchmark/held-out.js';
import { type BenchmarkRun, planRuns, type RunLimits } from '../../evaluation/benchmark/run.js';
import {
  addTask,
  type Entry,
  ENTRY_FIELDS,
  type RunRecord,
  type Submission,
} from '../../evaluation/benchmark/submission.js';
import type { Agent } from '../agent.js';
import { AGENT_SHAPE, checkAgent, isAgent } from '../check-agent.js';
import { checkFit } from '../check-fit.js';
import { beginEpisode, chooseActions, type EpisodeContext } from '../turn.js';
import { openForEntry, saveSubmission } from './files.js';

/** Trains from scratch within `run.budget`, and gives the agent to evaluate. It is called once for each run. */
export type BenchmarkLearner = (run: BenchmarkRun) => Agent | Promise<Agent>;

export interface BenchmarkSettings extends Entry, RunLimits {
  /** The result file. Each task is added to it as soon as it is done. Without one, nothing is written. */
  readonly out?: string;
  /** Called after each run's evaluation. */
  onRun?(run: BenchmarkRun): void;
}

const SETTINGS = record({
  ...ENTRY_FIELDS,
  steps: z.unknown().optional(),
  frameStack: z.unknown().optional(),
  out: z.string().min(1).optional(),
  onRun: z.custom((value) => typeof value === 'function', 'Expected a function').optional(),
});

/** Returns the content of the result file, which `verifySubmission` scores. */
export async function runBenchmark(
  learner: BenchmarkLearner,
  settings: BenchmarkSettings,
): Promise<Submission> {
  if (typeof learner !== 'function')
    throw new PacmanGymError('A learner is a function from a run to an agent, such as () => agent.');
  validate(SETTINGS, settings, 'benchmark setting');
  const { out, onRun } = settings;
  const plan = planRuns(settings);
  let submission = out === undefined ? undefined : openForEntry(out, settings);

  for (const runs of plan) {
    const records: RunRecord[] = [];
    for (const run of runs) {
      records.push(await evaluateRun(run, await learner(run)));
      onRun?.(run);
    }
    // Another process may have added a task meanwhile.
    if (out !== undefined) submission = openForEntry(out, { ...settings, overwrite: true }) ?? submission;
    submission = addTask(submission, settings, runs[0].task, records);
    if (out !== undefined) saveSubmission(submission, out);
  }
  return submission as Submission;
}

async function evaluateRun(run: BenchmarkRun, agent: Agent): Promise<RunRecord> {
  if (!isAgent(agent)) throw new PacmanGymError(`A learner must return an agent. ${AGENT_SHAPE}`);
  checkAgent(agent);
  run.ledger.hasEnded = true;
  const games = run.heldOutGames();
  await playHeldOut(agent, games, () => (run.ledger.seesState = true));
  return run.record(games);
}

/** `onFork` hears when the agent looks at a game itself. */
export async function playHeldOut(agent: Agent, games: HeldOutGames, onFork?: () => void): Promise<void> {
  const { envs } = games;
  checkFit(agent, { id: envs.id, options: {} }, envs.pacman.space);
  const begin = (slot: number): EpisodeContext =>
    beginEpisode(agent, envs.episodeSeed(slot), (seed) => {
      onFork?.();
      return envs.fork(slot, seed);
    });
  const contexts: EpisodeContext[] = [];
  while (!games.done) {
    const playing = games.active.map(({ episode, slot }) => (contexts[episode] ??= begin(slot)));
    games.step(await chooseActions(agent, envs.pacman.space, games.observe(), playing));
  }
}

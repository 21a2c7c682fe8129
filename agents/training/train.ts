import { basename, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { PacmanGymError } from '../../env/core/errors.js';
import { record } from '../../env/core/validate.js';
import { withFolderLock } from '../../files/lock.js';
import type { Agent } from '../agent.js';
import { formatAgentFile, parseAgentFile, readAgent } from './agent-file.js';
import { ALGORITHMS } from './algorithms.js';
import type { Checkpoint } from './checkpoint.js';
import type { Algorithm } from './learner.js';
import { checkTrainingOptions } from './options.js';
import { makePlan, type Plan, PLAN_OPTIONS, type PlanOptions, resumePlan } from './plan.js';
import { readCheckpoint, refuseUsedFolder, RunFolder } from './run-folder.js';
import { type Metrics, Training } from './training.js';

export interface Started {
  readonly plan: Plan;
  readonly backend: string;
  readonly metrics: Metrics;
}

export interface TrainOptions<
  Hyperparameters = Record<string, unknown>,
> extends PlanOptions<Hyperparameters> {
  /** Where networks compute. `auto`, the default, takes tfjs-node where it loads and WASM elsewhere. */
  backend?: 'auto' | 'native' | 'wasm';
  /** The folder for the agent, its checkpoints and its metrics. Without one, nothing is written. */
  out?: string;
  /** Goes on from the checkpoint in `out`. A budget given with it is the new total. */
  resume?: boolean;
  /** Replaces a run that is already in `out`. */
  overwrite?: boolean;
  /** The time between checkpoints. The default is 30. */
  checkpointSeconds?: number;
  /** Ends training early. What was learned is saved and returned. */
  signal?: AbortSignal;
  /** Called up to ten times a second. */
  onProgress?: (metrics: Metrics) => void;
}

export interface TrainResult extends Metrics {
  readonly agent: Agent;
  /** `native` or `wasm` for networks, and `js` for the others. */
  readonly backend: 'native' | 'wasm' | 'js';
  readonly out: string | undefined;
  /** Whether `signal` ended it before the budget did. */
  readonly interrupted: boolean;
}

export const BACKEND_CHOICES = ['auto', 'native', 'wasm'] as const;

const callback = z.custom((value) => typeof value === 'function', 'Expected a function');

export const TRAIN_OPTIONS = record({
  ...PLAN_OPTIONS.shape,
  backend: z.enum(BACKEND_CHOICES),
  out: z.string().min(1),
  resume: z.boolean(),
  overwrite: z.boolean(),
  checkpointSeconds: z.number().min(0),
  signal: z.instanceof(AbortSignal),
  onProgress: callback,
}).partial();

/** A line of metrics is logged after this share of the budget, or this many seconds if that is sooner. */
const LOG_SHARE = 1 / 200;
const LOG_SECONDS = 10;
const PROGRESS_SECONDS = 0.1;

/** Trains an agent with any of the built-in algorithms. */
export async function train(options: TrainOptions = {}): Promise<TrainResult> {
  checkTrainingOptions(TRAIN_OPTIONS, options);
  return trainWith(options);
}

interface Hooks {
  /** Stands in for the algorithm that the options name, such as PPO with a user's model. */
  variant?: Algorithm;
  /** Called once all is checked and ready. */
  onStart?: (run: Started) => void;
}

/** As `train`, for options that have been checked. */
export function trainWith(options: TrainOptions, hooks: Hooks = {}): Promise<TrainResult> {
  const run = (): Promise<TrainResult> => trainOne(options, hooks);
  return options.out === undefined ? run() : withFolderLock(options.out, run);
}

async function trainOne(options: TrainOptions, { variant, onStart }: Hooks): Promise<TrainResult> {
  const { out } = options;
  const saved = checkFolder(options);
  const planOptions = Object.fromEntries(
    Object.entries(options).filter(([name]) => name in PLAN_OPTIONS.shape),
  );
  const plan = saved ? resumePlan(saved.plan, planOptions) : makePlan(planOptions);
  const backend = ALGORITHMS[plan.algo].usesTfjs ? await startBackend(options.backend, saved) : 'js';

  const training = new Training(variant ?? (await ALGORITHMS[plan.algo].load()), plan);
  try {
    if (saved) training.loadState(saved.state);
    const start = (): Checkpoint => ({
      plan: training.plan,
      backend,
      state: training.saveState(),
      history: saved?.history ?? [],
    });
    const folder = out === undefined ? undefined : new RunFolder(out, start(), training.agentFile(backend));
    onStart?.({ plan: training.plan, backend, metrics: training.metrics() });
    await spendBudget(training, backend, folder, options);

    // Going through the text makes this agent the very one that `loadAgent` would give.
    const file = parseAgentFile(formatAgentFile(training.agentFile(backend)));
    const agent = await readAgent(file, out && basename(resolve(out)));
    return { ...training.metrics(), agent, backend, out, interrupted: training.progress < 1 };
  } finally {
    training.dispose();
  }
}

/** Gives the checkpoint to resume from, if there is to be one. */
function checkFolder({ out, resume, overwrite }: TrainOptions): Checkpoint | undefined {
  if (resume && overwrite)
    throw new PacmanGymError('A run cannot be both resumed and overwritten. Choose one.');
  if (out === undefined) {
    if (resume) throw new PacmanGymError('There is no run to resume. Name its folder as `out`.');
    return undefined;
  }
  if (resume) return readCheckpoint(out);
  if (!overwrite) refuseUsedFolder(out);
  return undefined;
}

async function startBackend(
  choice: TrainOptions['backend'] = 'auto',
  saved?: Checkpoint,
): Promise<'native' | 'wasm'> {
  const { pickBackend, useBackend } = await import('../tfjs/backend.js');
  if (choice !== 'auto') return useBackend(choice);
  // Backends round differently, so a resumed run keeps its own where it can.
  return pickBackend(saved?.backend === 'wasm' ? 'wasm' : choice) as Promise<'native' | 'wasm'>;
}

async function spendBudget(
  training: Training,
  backend: string,
  folder: RunFolder | undefined,
  { signal, onProgress, checkpointSeconds = 30 }: TrainOptions,
): Promise<void> {
  const save = (): void =>
    folder?.save({ plan: training.plan, backend, state: training.saveState() }, training.agentFile(backend));
  const [logIsDue, saveIsDue, progressIsDue] = [LOG_SECONDS, checkpointSeconds, PROGRESS_SECONDS].map(timer);
  let loggedAt = training.progress;

  while (training.progress < 1 && !signal?.aborted) {
    training.learn();
    const isLast = training.progress === 1;
    if (isLast || training.progress >= loggedAt + LOG_SHARE || logIsDue()) {
      folder?.log({ time: Date.now() / 1000, ...training.metrics() });
      loggedAt = training.progress;
    }
    if (saveIsDue()) save();
    if (isLast || progressIsDue()) {
      onProgress?.(training.metrics());
      // Lets Ctrl-C and timers be heard.
      await setImmediate();
    }
  }
  save();
}

/** A test that comes true once every so many seconds. */
function timer(seconds: number): () => boolean {
  let last = performance.now();
  return () => {
    const now = performance.now();
    if (now - last < seconds * 1000) return false;
    last = now;
    return true;
  };
}

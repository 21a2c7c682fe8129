// One run in Node: the training loop, with its log, held-out evaluations and checkpoints.
import { basename, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { PacmanGymError } from '../../env/core/errors.js';
import type { Agent } from '../agent.js';
import { type AgentFile, formatAgentFile, parseAgentFile, readAgent } from './agent-file.js';
import { ALGORITHMS } from './algorithms.js';
import type { Checkpoint, LoggedMetrics } from './checkpoint.js';
import { HeldOutEvaluator, heldOutSettings } from './held-out.js';
import type { Algorithm, Compute, Opponent } from './learner.js';
import { loadOpponent } from './opponents.js';
import type { Plan } from './plan.js';
import type { TrainOptions, TrainResult } from './run-options.js';
import { RunWriter } from './run-writer.js';
import { selfPlay } from './self-play.js';
import { type Metrics, Training } from './training.js';

/** A line of metrics is logged after this share of the budget, or this many seconds if that is sooner. */
const LOG_SHARE = 1 / 200;
const LOG_SECONDS = 10;
const PROGRESS_SECONDS = 0.1;

/** What a run begins with: a checkpoint, an agent's weights, or else random ones. */
export interface RunStart {
  readonly plan: Plan;
  readonly saved?: Checkpoint;
  readonly from?: AgentFile;
}

export interface RunStatus extends Pick<TrainResult, 'backend' | 'threads' | 'out'> {
  readonly plan: Plan;
  readonly metrics: Metrics;
}

export interface RunHooks {
  /** Stands in for the algorithm that the plan names, such as PPO with a user's model. */
  algorithm?: Algorithm;
  /** Called once all is checked, and before anything is written. */
  onChecked?: (run: RunStatus) => void | Promise<void>;
  /** Called once the first checkpoint is written. */
  onStart?: (run: RunStatus) => void;
}

export interface FinishedRun {
  readonly result: TrainResult;
  readonly history: readonly LoggedMetrics[];
}

/** The caller holds the lock on `options.out`. */
export async function runTraining(
  start: RunStart,
  options: TrainOptions,
  hooks: RunHooks,
): Promise<FinishedRun> {
  const { saved, from } = start;
  const { out } = options;
  const heldOut = heldOutSettings(options, saved?.heldOut);
  const builtIn = await ALGORITHMS[start.plan.algo].load();
  const own = hooks.algorithm ?? builtIn;
  const algorithm = start.plan.selfPlay ? selfPlay({ pacman: own, ghosts: builtIn }) : own;
  const compute = await chooseCompute(algorithm, start, options);
  const backend = compute?.backend ?? 'js';
  const opponents: Opponent[] = [];
  for (const source of start.plan.opponents ?? []) opponents.push(await loadOpponent(source));
  const training = new Training(
    algorithm,
    start.plan,
    compute,
    saved?.state,
    start.plan.opponents && opponents,
  );
  try {
    if (saved) training.loadState(saved.state);
    else if (from) await training.startFrom(from);
    const { plan, threads } = training;
    const status = { plan, backend, threads, out, metrics: training.metrics() };
    await hooks.onChecked?.(status);

    const history = [...(saved?.history ?? [])];
    const writer = out === undefined ? undefined : new RunWriter(out);
    const checkpoint = (): Checkpoint => ({ plan, backend, heldOut, state: training.saveState(), history });
    const agentFile = (): AgentFile => training.agentFile(backend);
    const teamFile = (): AgentFile | undefined => plan.selfPlay && training.agentFile(backend, 'ghosts');
    writer?.begin(checkpoint(), agentFile(), teamFile());
    hooks.onStart?.(status);

    const evaluator = new HeldOutEvaluator(training, opponents, heldOut, options.signal);
    const metrics = (): Metrics => withLatestHeldOut(training.metrics(), history);
    await trainingLoop(training, options, {
      evaluationIsDue: (isLogged) => evaluator.isDue(isLogged),
      evaluate: () => evaluator.evaluate(agentFile()),
      log(line) {
        history.push(line);
        writer?.log(line);
      },
      save: () => writer?.save(checkpoint(), agentFile(), teamFile()),
      report: () => options.onProgress?.(metrics()),
    });

    // Going through the text makes this agent the very one that `loadAgent` would give.
    const reopen = (file: AgentFile): Promise<Agent> =>
      readAgent(parseAgentFile(formatAgentFile(file)), out && basename(resolve(out)));
    const team = teamFile();
    const agents = { agent: await reopen(agentFile()), ...(team && { ghosts: await reopen(team) }) };
    const interrupted = training.progress < 1;
    return {
      result: { ...metrics(), ...agents, seed: plan.seed, backend, threads, out, interrupted },
      history,
    };
  } finally {
    training.dispose();
    for (const { agent } of opponents) agent?.dispose?.();
  }
}

async function chooseCompute(
  algorithm: Algorithm,
  { plan, saved }: RunStart,
  { backend, threads }: TrainOptions,
): Promise<Compute | undefined> {
  if (ALGORITHMS[plan.algo].usesTfjs) {
    const { startCompute } = await import('../tfjs/compute.js');
    return startCompute(algorithm, plan, { backend, threads, resumedOn: saved?.backend });
  }
  if (backend !== undefined && backend !== 'auto') {
    throw new PacmanGymError(
      `${plan.algo} has no network to run on the backend "${backend}". Leave the backend out.`,
    );
  }
  if (threads === undefined || threads === 1) return undefined;
  throw new PacmanGymError(`${plan.algo} learns on one thread, not ${threads}. Leave the threads out.`);
}

function withLatestHeldOut(metrics: Metrics, history: readonly Metrics[]): Metrics {
  const heldOut = history.findLast((line) => line.heldOut)?.heldOut;
  return heldOut ? { ...metrics, heldOut } : metrics;
}

/** What the loop does between rounds. */
interface Callbacks {
  evaluationIsDue(isLogged: boolean): boolean;
  evaluate(): Promise<Metrics['heldOut']>;
  log(line: LoggedMetrics): void;
  save(): void;
  report(): void;
}

async function trainingLoop(
  training: Training,
  { signal, checkpointSeconds = 30 }: TrainOptions,
  { evaluationIsDue, evaluate, log, save, report }: Callbacks,
): Promise<void> {
  const [logIsDue, saveIsDue, reportIsDue] = [LOG_SECONDS, checkpointSeconds, PROGRESS_SECONDS].map(every);
  let loggedAt = training.progress;

  while (training.progress < 1 && !signal?.aborted) {
    training.learn();
    const isLast = training.progress === 1;
    const isLogged = isLast || training.progress >= loggedAt + LOG_SHARE || logIsDue();
    const heldOut = evaluationIsDue(isLogged) ? await evaluate() : undefined;
    if (isLogged || heldOut) log({ time: Date.now() / 1000, ...training.metrics(), heldOut });
    if (isLogged) loggedAt = training.progress;
    if (!isLast && saveIsDue()) save();
    if (isLast || reportIsDue()) {
      report();
      // Lets Ctrl-C and timers be heard.
      await setImmediate();
    }
  }
  save();
}

/** A test that comes true once every so many seconds. */
function every(seconds: number): () => boolean {
  let last = performance.now();
  return () => {
    const now = performance.now();
    if (now - last < seconds * 1000) return false;
    last = now;
    return true;
  };
}

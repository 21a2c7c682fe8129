import { readdirSync, rmdirSync } from 'node:fs';
import { checkTrainingOptions } from '../agents/training/options.js';
import { makePlan } from '../agents/training/plan.js';
import { createNewFolder, findLatestRun } from '../agents/training/run-folder.js';
import {
  type Started,
  TRAIN_OPTIONS,
  type TrainOptions,
  type TrainResult,
  trainWith,
} from '../agents/training/train.js';
import { showProgress } from './progress.js';

const RUNS = 'runs';
const STOP_SIGNALS = { SIGINT: 130, SIGTERM: 143 };

/** Trains into `out` or a new folder in runs/, with progress on stderr. Ctrl-C saves and sets the exit code. */
export async function trainInTerminal(options: TrainOptions): Promise<TrainResult & { out: string }> {
  checkTrainingOptions(TRAIN_OPTIONS, options);
  const out = options.out ?? (options.resume ? findLatestRun(RUNS) : createNewFolder(RUNS, nameRun(options)));
  const stopping = new AbortController();
  // npm passes Ctrl-C on, so it can arrive twice. The handler stays until the run is saved.
  const stop = (signal: keyof typeof STOP_SIGNALS): void => stopping.abort(STOP_SIGNALS[signal]);
  for (const signal of Object.keys(STOP_SIGNALS)) process.on(signal, stop);

  const display = showProgress();
  try {
    const result = await trainWith(
      { ...options, out, signal: stopping.signal, onProgress: display.update },
      { onStart: (run) => announce(run, out) },
    );
    if (result.interrupted) process.exitCode = stopping.signal.reason as number;
    return { ...result, out };
  } catch (error) {
    if (options.out === undefined && readdirSync(out).length === 0) rmdirSync(out);
    throw error;
  } finally {
    display.stop();
    for (const signal of Object.keys(STOP_SIGNALS)) process.off(signal, stop);
  }
}

/** Such as "ppo-classic". */
function nameRun({ algo, env }: TrainOptions): string {
  const plan = makePlan({ algo, env });
  return `${plan.algo}-${/^PacMan-(\w{1,30})-v/.exec(plan.env)?.[1].toLowerCase() ?? 'run'}`;
}

function announce({ plan, backend, metrics }: Started, out: string): void {
  const budget = `${plan.budget.amount.toLocaleString('en')} ${plan.budget.unit}`;
  if (metrics.progress === 1) {
    console.error(`${out} has already used its ${budget}. To train it further, give a larger total.`);
    return;
  }
  const verb = metrics.steps > 0 ? `From step ${metrics.steps.toLocaleString('en')}, training` : 'Training';
  const where = backend === 'js' ? '' : ` on the ${backend} backend`;
  console.error(
    `${verb} ${plan.algo} on ${plan.env} for ${budget}${where}, into ${out}. Ctrl-C stops and saves.`,
  );
}

/** Where the run is, and the commands that a user is likely to want next. */
export function describeNextSteps({ out, interrupted }: { out: string; interrupted: boolean }): string {
  const folder = /^[\w./:@+][\w./:@+-]*$/.test(out) ? out : quote(out);
  return [
    `Saved in ${out}, with its learning curve as curve.svg. Next:`,
    ...(interrupted ? [`  npx --no-install pacman-gym train --out ${folder} --resume`] : []),
    `  npx --no-install pacman-gym watch ${folder}`,
    `  npx --no-install pacman-gym eval ${folder} greedy --report report.html`,
  ].join('\n');
}

function quote(path: string): string {
  const plain = path.startsWith('-') ? `./${path}` : path;
  return process.platform === 'win32' ? `"${plain}"` : `'${plain.replaceAll("'", "'\\''")}'`;
}

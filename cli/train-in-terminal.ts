import { readdirSync, rmdirSync } from 'node:fs';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checkTrainingOptions } from '../agents/training/options.js';
import { describePlan } from '../agents/training/plan.js';
import type { RunStatus } from '../agents/training/run.js';
import { createNewFolder, findLatestRun } from '../agents/training/run-folder.js';
import { TRAIN_OPTIONS, type TrainOptions, type TrainResult } from '../agents/training/run-options.js';
import { newStart } from '../agents/training/run-start.js';
import { trainWith } from '../agents/training/train.js';
import { ownParts } from '../env/threads/own-parts.js';
import { printable } from './output.js';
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
      {
        onStart(run) {
          // Each seed's run has a bar of its own.
          display.stop();
          console.error(printable(announce(run)));
        },
      },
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
function nameRun(options: TrainOptions): string {
  const { plan } = newStart(options);
  return `${plan.selfPlay ? 'self-play' : (plan.player ?? plan.algo)}-${/^PacMan-(\w{1,30})-v/.exec(plan.env)?.[1].toLowerCase() ?? 'run'}`;
}

function announce({ plan, backend, threads, out, metrics }: RunStatus): string {
  const budget = `${plan.budget.amount.toLocaleString('en')} ${plan.budget.unit}`;
  if (metrics.progress === 1)
    return `${out} has already used its ${budget}. To train it further, give a larger total.`;
  const origin = metrics.steps > 0 ? `step ${metrics.steps.toLocaleString('en')}` : plan.from;
  const verb = origin === undefined ? 'Training' : `From ${origin}, training`;
  const where =
    backend === 'js' ? '' : ` on the ${backend} backend${threads > 1 ? ` with ${threads} threads` : ''}`;
  return `${verb} ${describePlan(plan)} for ${budget}${where}, into ${out}. Ctrl-C stops and saves.`;
}

/** Where the run is, and the commands that a user is likely to want next. A team is shown against `opponent`. */
export function describeNextSteps(
  { agent, ghosts, out, interrupted, runs }: TrainResult & { out: string },
  opponent = 'greedy',
): string {
  const first = runs?.[0].out ?? out;
  const imports = ownParts().modules.map((url) => `--import ${quote(relative('.', fileURLToPath(url)))} `);
  const isTeam = agent.player === 'ghosts';
  const team = isTeam || ghosts ? quote(first) : undefined;
  const [pacman, entrants] = isTeam
    ? [quote(opponent), quote(opponent)]
    : [quote(first), `${quote(interrupted ? first : out)} greedy`];
  const commands = [
    ...(interrupted ? [`train --out ${quote(out)} --resume`] : []),
    `watch ${pacman}${team ? ` --ghosts ${team}` : ''}`,
    `eval ${entrants}${team ? ` --ghosts built-in ${team}` : ''} --report report.html`,
  ];
  return [
    runs && interrupted
      ? `Saved in ${out}. Next:`
      : `Saved in ${out}, with its learning curve as curve.svg. Next:`,
    ...commands.map((command) => `  npx --no-install pacman-gym ${imports.join('')}${command}`),
  ].join('\n');
}

function quote(path: string): string {
  if (/^[\w./:@+][\w./:@+-]*$/.test(path)) return path;
  const plain = path.startsWith('-') ? `./${path}` : path;
  return process.platform === 'win32' ? `"${plain}"` : `'${plain.replaceAll("'", "'\\''")}'`;
}

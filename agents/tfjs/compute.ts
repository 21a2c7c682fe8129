// Decides where a run in Node computes its network, and on how many threads.
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { PacmanGymError } from '../../env/core/errors.js';
import { missingInWorkers } from '../../env/threads/own-parts.js';
import { WorkerPool } from '../../env/threads/worker-pool.js';
import type { Algorithm, Compute } from '../training/learner.js';
import type { Plan } from '../training/plan.js';
import { ensureBackend, pickBackend, useBackend } from './backend.js';

export interface ComputeOptions {
  readonly backend?: 'auto' | 'kernels' | 'native' | 'wasm';
  readonly threads?: number;
  /** The backend of the checkpoint, if the run resumes. */
  readonly resumedOn?: string;
}

export async function startCompute(
  algorithm: Algorithm,
  plan: Plan,
  { backend = 'auto', threads, resumedOn }: ComputeOptions,
): Promise<Compute> {
  const fitsKernels = (): boolean => algorithm.fitsKernels?.(plan) ?? false;
  if (backend === 'kernels' && !fitsKernels()) {
    throw new PacmanGymError(
      'The kernels compute only our own MLP. For a CNN or a model of your own, choose the native or wasm backend.',
    );
  }
  if (backend === 'kernels') return startKernels(threads);
  // tfjs-node has threads of its own, and reads these as it loads.
  if (threads === 1) {
    for (const name of ['TF_NUM_INTRAOP_THREADS', 'TF_NUM_INTEROP_THREADS', 'OMP_NUM_THREADS'])
      process.env[name] = '1';
  }
  // Backends round differently, so a resumed run keeps its own where it can.
  if (backend === 'auto' && (resumedOn ?? 'kernels') === 'kernels' && fitsKernels()) {
    const isNativeFaster = !resumedOn && isWide(plan) && (await pickBackend('auto')) === 'native';
    if (!isNativeFaster) return startKernels(threads);
  }

  if (threads !== undefined && threads > 1) {
    throw new PacmanGymError(
      `This run computes on TF.js, and only the kernels can use ${threads} threads. Leave threads out` +
        (fitsKernels() ? ', or choose the kernels backend.' : '.'),
    );
  }
  if (backend !== 'auto') return { backend: await useBackend(backend) };
  return { backend: await pickBackend(resumedOn === 'wasm' ? 'wasm' : 'auto') };
}

/** tfjs-node's wider vectors draw level with the kernels at two layers of 256, and are twice as fast at 512. */
function isWide({ hyperparameters }: Plan): boolean {
  const { hidden = [], memory } = hyperparameters as { hidden?: number[]; memory?: number };
  return !memory && hidden.slice(1).reduce((sum, units, i) => sum + units * hidden[i], 0) >= 2 ** 17;
}

async function startKernels(threads: number | undefined): Promise<Compute> {
  // TF.js still makes the first weights, and saves the model.
  await ensureBackend();
  const script = new URL('../deep/worker.js', import.meta.url);
  if (existsSync(script)) {
    const workers: Compute['workers'] = {
      cores: availableParallelism(),
      canPlay: (options) => missingInWorkers(options) === undefined,
      start: (data, count) => new WorkerPool(script, data, count),
    };
    return { backend: 'kernels', threads, workers };
  }
  if ((threads ?? 1) === 1) return { backend: 'kernels' };
  throw new PacmanGymError(
    `Threads need the file ${script.pathname}, which is missing. Keep pacman-gym out of your bundle, or use one thread.`,
  );
}

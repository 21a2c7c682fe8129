// Decides where a run in Node computes its network.
import { PacmanGymError } from '../../env/core/errors.js';
import type { Algorithm, Compute } from '../training/learner.js';
import type { Plan } from '../training/plan.js';
import { pickBackend, useBackend } from './backend.js';

export interface ComputeOptions {
  readonly backend?: 'auto' | 'kernels' | 'native' | 'wasm';
  readonly threads?: number;
  /** The backend of the checkpoint, if the run resumes. */
  readonly resumedOn?: string;
}

export async function startCompute(
  _algorithm: Algorithm,
  _plan: Plan,
  { backend = 'auto', threads = 1, resumedOn }: ComputeOptions,
): Promise<Compute> {
  if (backend === 'kernels' || threads > 1) throw new PacmanGymError('TF.js trains on one thread of ours.');
  if (backend !== 'auto') return { backend: await useBackend(backend) };
  // Backends round differently, so a resumed run keeps its own where it can.
  return { backend: await pickBackend(resumedOn === 'wasm' ? 'wasm' : 'auto') };
}

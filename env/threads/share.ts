// One thread's share of a batch, as the jobs that it can be asked to do.
import type { VecResetOptions } from '../api/checks.js';
import { LocalVecEnv } from '../api/local-vec-env.js';
import type { VecRestoreOptions } from '../api/vec-env.js';
import type { Service } from './serve.js';
import { type Plan, SharedBatch } from './shared.js';

export type Job =
  | { readonly job: 'reset'; readonly options: VecResetOptions }
  | { readonly job: 'snapshot'; readonly index?: number }
  | { readonly job: 'checkRestore'; readonly snapshot: Uint8Array; readonly options: VecRestoreOptions }
  | { readonly job: 'restore' };

export type ShareRequest = Job & { readonly memoryLimit: number };

export interface ShareAnswer {
  readonly memoryBytes: number;
  readonly snapshot?: Uint8Array;
}

export function startShare(plan: Plan, thread: number): Required<Service<ShareRequest>> {
  const shared = new SharedBatch(plan);
  const [first, end] = shared.rangeOf(thread);
  const env = new LocalVecEnv(plan.id, end - first, plan.options, shared.shareOf(thread));
  let restore = (): void => {};
  return {
    step: () => env.stepChecked(),
    answer(request): ShareAnswer {
      env.memoryLimit = request.memoryLimit;
      if (request.job === 'reset') env.reset(request.options);
      if (request.job === 'checkRestore') restore = env.prepareRestore(request.snapshot, request.options);
      if (request.job === 'restore') restore();
      if (request.job !== 'checkRestore') restore = (): void => {};
      const snapshot = request.job === 'snapshot' ? env.snapshot(request.index) : undefined;
      return { memoryBytes: env.memoryBytes, snapshot };
    },
  };
}

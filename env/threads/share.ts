// The memory that all threads of a batch see, and one thread's share of its games.
import { z } from 'zod';
import { type Change, LocalRunner } from '../api/runner.js';
import type { Share } from '../batch/batch.js';
import { PARALLEL_OPTIONS, type ParallelVecOptions, VEC_OPTIONS } from '../config/options.js';
import { Setup } from '../config/setup.js';
import { type ArraysPlan, allocateAgents, mapStep } from '../core/buffers.js';
import type { ObservationArray } from '../core/spaces.js';
import { Heap } from '../wasm/heap.js';
import type { Service } from './serve.js';

/** Plain data from which each thread works out the same layout. */
export interface SharedPlan extends ArraysPlan {
  readonly id: string;
  readonly options: ParallelVecOptions;
  readonly threads: number;
  readonly memory: WebAssembly.Memory;
  /** Each thread has this much at the end of the memory for itself. */
  readonly bytesAThread: number;
}

/** The arrays of the whole batch, at the start of the memory. */
export function sharedArraysOf(plan: SharedPlan): Omit<Share, 'heap'> {
  const { allocate } = new Heap(plan.memory);
  return { status: allocate(Uint8Array, plan.count), agents: allocateAgents(plan, allocate) };
}

/** A thread's games run from its first to the next thread's. */
export const firstGameOf = ({ count, threads }: SharedPlan, thread: number): number =>
  Math.floor((thread * count) / threads);

/** A change is checked on every thread before any commits it. With no job, a thread forgets the one that it checked. */
export interface ShareRequest {
  readonly memoryLimit: number;
  readonly job?: { readonly check: Change } | { readonly snapshot: readonly number[] } | 'commit';
}

export interface ShareAnswer {
  readonly memoryBytes: number;
  readonly isCompiled: boolean;
  readonly snapshot?: Uint8Array;
}

const setUpShare = ({ id, options }: SharedPlan): Setup =>
  new Setup(id, options, { ...PARALLEL_OPTIONS, ...THREADED_OPTIONS });

export const THREADED_OPTIONS = { ...VEC_OPTIONS, threads: z.int().min(1).max(256) };

export function startShare(
  plan: SharedPlan,
  thread: number,
  setup = setUpShare(plan),
): Required<Service<ShareRequest>> {
  const { memory, bytesAThread, count } = plan;
  const [first, end] = [firstGameOf(plan, thread), firstGameOf(plan, thread + 1)];
  const own = <Whole extends ObservationArray | Float64Array>(array: Whole): Whole =>
    array.subarray((first * array.length) / count, (end * array.length) / count) as Whole;
  const { status, agents } = sharedArraysOf(plan);
  const heapEnd = memory.buffer.byteLength - thread * bytesAThread;
  const runner = new LocalRunner(setup, end - first, {
    heap: new Heap(memory, heapEnd - bytesAThread, heapEnd),
    status: own(status),
    agents: agents.map(({ actions, results }) => ({ actions: own(actions), results: mapStep(results, own) })),
  });

  let commit: (() => void) | undefined;
  return {
    step: runner.step,
    answer({ memoryLimit, job }): ShareAnswer {
      const checked = commit;
      commit = undefined;
      runner.memory.limit = memoryLimit;
      let snapshot: Uint8Array | undefined;
      if (job === 'commit') checked?.();
      else if (job && 'check' in job) commit = runner.prepare(job.check);
      else if (job) snapshot = runner.snapshot(job.snapshot);
      return { memoryBytes: runner.memory.bytes, isCompiled: runner.isCompiled, snapshot };
    },
  };
}

// The memory that all threads of a batch see.
import type { Share } from '../batch/batch.js';
import type { VecOptions } from '../config/options.js';
import { type VecStep, allocateStep, mapStep } from '../core/buffers.js';
import type { Space } from '../core/spaces.js';
import { Heap } from '../wasm/heap.js';

/** Plain data from which each thread works out the same layout. */
export interface Plan {
  readonly id: string;
  readonly options: VecOptions;
  readonly space: Space;
  readonly count: number;
  readonly threads: number;
  readonly memory: WebAssembly.Memory;
  /** Each thread has this much at the end of the memory for itself. */
  readonly bytesAThread: number;
}

export class SharedBatch {
  readonly actions: Uint8Array;
  readonly status: Uint8Array;
  readonly results: VecStep;

  constructor(readonly plan: Plan) {
    const { allocate } = new Heap(plan.memory);
    this.actions = allocate(Uint8Array, plan.count);
    this.status = allocate(Uint8Array, plan.count);
    this.results = allocateStep(plan.space, plan.count, plan.options.autoresetMode === 'same-step', allocate);
  }

  /** The first game of a thread, and one past its last. */
  rangeOf(thread: number): [first: number, end: number] {
    const { count, threads } = this.plan;
    return [Math.floor((thread * count) / threads), Math.floor(((thread + 1) * count) / threads)];
  }

  /** How many games each thread has. */
  get counts(): number[] {
    return Array.from({ length: this.plan.threads }, (_, thread) => this.rangeOf(thread)).map(
      ([first, end]) => end - first,
    );
  }

  shareOf(thread: number): Share {
    const { memory, bytesAThread, count } = this.plan;
    const [first, end] = this.rangeOf(thread);
    const heapEnd = memory.buffer.byteLength - thread * bytesAThread;
    return {
      heap: new Heap(memory, heapEnd - bytesAThread, heapEnd),
      actions: this.actions.subarray(first, end),
      status: this.status.subarray(first, end),
      results: mapStep(this.results, (array) =>
        array.subarray((first * array.length) / count, (end * array.length) / count),
      ),
    };
  }
}

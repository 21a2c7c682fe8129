// The memory that all threads of a batch see, and how they signal through it.
import type { MessagePort } from 'node:worker_threads';
import type { Share } from '../batch/batch.js';
import { type VecStep, allocateStep, mapStep } from '../core/buffers.js';
import type { VecOptions } from '../config/options.js';
import type { Space } from '../core/spaces.js';
import { Heap } from '../wasm/heap.js';

/** What a worker is doing. Each has one word for this, on a cache line of its own. */
export const enum Signal {
  /** It has been sent a `Request`, or is starting. */
  Request,
  Step,
  Idle,
  /** Idle, with a `Reply` on its port. */
  Replied,
  Dead,
}

const WORDS_A_LINE = 16;
/** About a millisecond. */
const SPINS = 150_000;

export interface Request {
  readonly method: 'reset' | 'snapshot' | 'restore';
  readonly args: readonly unknown[];
}

export type Reply = { readonly value: unknown } | { readonly error: string; readonly isMistake: boolean };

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

export interface WorkerData {
  readonly plan: Plan;
  readonly thread: number;
  readonly port: MessagePort;
}

export class SharedBatch {
  readonly actions: Uint8Array;
  readonly status: Uint8Array;
  readonly results: VecStep;
  private readonly signals: Int32Array;

  constructor(readonly plan: Plan) {
    const { allocate } = new Heap(plan.memory);
    this.signals = allocate(Int32Array, plan.threads * WORDS_A_LINE);
    this.actions = allocate(Uint8Array, plan.count);
    this.status = allocate(Uint8Array, plan.count);
    this.results = allocateStep(plan.space, plan.count, plan.options.autoresetMode === 'same-step', allocate);
  }

  /** The first game of a thread, and one past its last. */
  rangeOf(thread: number): [first: number, end: number] {
    const { count, threads } = this.plan;
    return [Math.floor((thread * count) / threads), Math.floor(((thread + 1) * count) / threads)];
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

  /** Sets a worker's signal and wakes whoever waits on it. Nothing overwrites `Dead`. */
  signal(thread: number, signal: Signal): void {
    const at = thread * WORDS_A_LINE;
    for (let old = Atomics.load(this.signals, at); old !== Signal.Dead;) {
      const found = Atomics.compareExchange(this.signals, at, old, signal);
      if (found === old) break;
      old = found;
    }
    Atomics.notify(this.signals, at);
  }

  /** Blocks until a worker's signal is between `low` and `high`, and returns it, or null after `timeout` ms. */
  waitFor(thread: number, low: Signal, high: Signal, timeout = Infinity): Signal | null {
    const at = thread * WORDS_A_LINE;
    // Waking a sleeping thread takes as long as stepping hundreds of games, so spin for a while first.
    for (let spins = 0; ; spins++) {
      const signal = Atomics.load(this.signals, at);
      if (signal >= low && signal <= high) return signal;
      if (spins > SPINS && Atomics.wait(this.signals, at, signal, timeout) === 'timed-out') return null;
    }
  }
}

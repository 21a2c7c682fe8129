// How the calling thread and its workers take turns, through one shared word for each worker.
import type { MessagePort } from 'node:worker_threads';
import { CACHE_LINE } from '../core/buffers.js';
import type { OwnParts } from './own-parts.js';

/** What a worker is doing. */
export const enum Signal {
  /** It has been sent a request, or is starting. */
  Request,
  /** It is to step its games, which needs no message. */
  Step,
  Idle,
  /** Idle, with a `Reply` on its port. */
  Replied,
  Dead,
}

export type Reply = { readonly value: unknown } | { readonly error: string; readonly isMistake: boolean };

export interface WorkerData {
  readonly script: string;
  readonly data: unknown;
  readonly parts: OwnParts;
  readonly signals: SharedArrayBuffer;
  readonly thread: number;
  readonly port: MessagePort;
}

/** Each word has a cache line to itself. */
const WORDS_A_LINE = CACHE_LINE / 4;
/** About a millisecond. */
const SPINS = 150_000;

export class Signals {
  private readonly words: Int32Array;

  constructor(buffer: SharedArrayBuffer) {
    this.words = new Int32Array(buffer);
  }

  /** Sets a worker's signal and wakes whoever waits on it. Nothing overwrites `Dead`. */
  set(thread: number, signal: Signal): void {
    const at = thread * WORDS_A_LINE;
    for (let old = Atomics.load(this.words, at); old !== Signal.Dead;) {
      const found = Atomics.compareExchange(this.words, at, old, signal);
      if (found === old) break;
      old = found;
    }
    Atomics.notify(this.words, at);
  }

  /** Blocks until a worker's signal is between `low` and `high`, and returns it, or null after `timeout` ms. */
  waitFor(thread: number, low: Signal, high: Signal, timeout = Infinity): Signal | null {
    const at = thread * WORDS_A_LINE;
    // Waking a sleeping thread takes as long as stepping hundreds of games, so busy-wait for a while first.
    for (let spins = 0; ; spins++) {
      const signal = Atomics.load(this.words, at);
      if (signal >= low && signal <= high) return signal;
      if (spins > SPINS && Atomics.wait(this.words, at, signal, timeout) === 'timed-out') return null;
    }
  }
}

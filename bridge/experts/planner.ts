// A client's own worker thread for agents and the solver, so that their long calls hold up nobody's steps.
import { Worker } from 'node:worker_threads';
import { ownParts } from '../../env/threads/own-parts.js';
import { MEBIBYTE } from '../limits.js';
import { RequestError, type Reply } from '../protocol.js';
import { HEAP_BYTES_PER_JSON_BYTE, type Usage } from '../usage.js';
import type { Job } from './jobs.js';
import type { Answer, Order } from './worker.js';

/** What the thread takes with TF.js and a shipped network loaded. */
const THREAD_BYTES = 96 * MEBIBYTE;
const MAX_WAITING_JOBS = 64;

interface Pending {
  readonly requestId: number;
  readonly job: Job;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

/** What a job holds while it waits. */
function bytesOf(job: Job): number {
  if (job.kind === 'step') return job.actions.length;
  return (
    JSON.stringify(job.options).length * HEAP_BYTES_PER_JSON_BYTE +
    (job.kind === 'actions' ? job.snapshot.length : 0)
  );
}

export class Planner {
  /** The first is under way. */
  private queue: Pending[] = [];
  private worker?: Worker;
  /** What the thread keeps between jobs. */
  private keptBytes = 0;
  private isMidMatch = false;

  constructor(private readonly usage: Usage) {}

  /** Whether it has a job, or an evaluation that waits for the client's move. */
  get isNeeded(): boolean {
    return !this.isIdle || this.isMidMatch;
  }

  private get isIdle(): boolean {
    return this.queue.length === 0;
  }

  /** Jobs run one at a time, in the order that they come. */
  run(requestId: number, job: Job): Promise<Reply> {
    if (this.queue.length >= MAX_WAITING_JOBS) {
      throw new RequestError(
        'limit',
        `This connection has ${MAX_WAITING_JOBS} requests waiting for agents. Read their replies first.`,
      );
    }
    this.usage.require('threads', this.worker ? 0 : 1);
    this.usage.require('memoryBytes', (this.worker ? 0 : THREAD_BYTES) + bytesOf(job));
    return new Promise((resolve, reject) => {
      if (this.queue.push({ requestId, job, resolve, reject }) === 1) this.startNext();
      this.account();
    });
  }

  cancel(requestId: number): void {
    const pending = this.queue.find((each) => each.requestId === requestId);
    if (!pending) return;
    if (pending === this.queue[0]) this.stopThread();
    this.finish(pending).reject(cancelled());
  }

  /** Also stops the thread. */
  cancelAll(): void {
    this.stopThread();
    for (const { reject } of this.queue.splice(0)) reject(cancelled());
    this.account();
  }

  private startNext(): void {
    this.worker ??= this.startThread();
    this.account();
    const memoryLimit = Math.max(1, this.usage.freeBytes + this.keptBytes);
    this.worker.postMessage({ job: this.queue[0].job, memoryLimit } satisfies Order);
  }

  private finish(pending: Pending): Pending {
    const wasUnderWay = pending === this.queue[0];
    this.queue = this.queue.filter((each) => each !== pending);
    if (wasUnderWay && !this.isIdle) this.startNext();
    this.account();
    return pending;
  }

  private startThread(): Worker {
    const worker = new Worker(new URL('./worker.js', import.meta.url), { workerData: ownParts() });
    worker.on('message', ({ reply, error, keptBytes, isMidMatch }: Answer) => {
      if (worker !== this.worker) return;
      this.keptBytes = keptBytes;
      this.isMidMatch = isMidMatch;
      const { resolve, reject } = this.finish(this.queue[0]);
      if (error) reject(new RequestError(error.code, error.message));
      else resolve(reply ?? {});
    });
    worker.on('error', (error) => {
      if (worker !== this.worker) return;
      this.stopThread();
      if (this.isIdle) this.account();
      else this.finish(this.queue[0]).reject(error);
    });
    return worker;
  }

  private stopThread(): void {
    void this.worker?.terminate();
    this.worker = undefined;
    this.keptBytes = 0;
    this.isMidMatch = false;
  }

  private account(): void {
    if (!this.worker) return this.usage.release(this);
    const memoryBytes = this.queue.reduce(
      (sum, { job }) => sum + bytesOf(job),
      THREAD_BYTES + this.keptBytes,
    );
    this.usage.hold(this, { threads: 1, memoryBytes });
  }
}

const cancelled = (): RequestError => new RequestError('cancelled', 'The request was cancelled.');

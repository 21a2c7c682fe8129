// Worker threads that are called as plain, blocking functions. They are numbered from 1: the caller is thread 0.
import { MessageChannel, type MessagePort, Worker, receiveMessageOnPort } from 'node:worker_threads';
import { CACHE_LINE } from '../core/buffers.js';
import { PacmanGymError } from '../core/errors.js';
import { ownParts } from './own-parts.js';
import { type Reply, Signal, Signals, type WorkerData } from './signals.js';

const START_TIMEOUT_MS = 60_000;

export class WorkerPool {
  private readonly signals: Signals;
  private readonly ports: MessagePort[] = [];
  private readonly supervisor: Worker | null;
  /** Why the pool can no longer be used. */
  private failure: string | null = null;

  /** Blocks until each worker's `script`, which calls `serve`, has started with a copy of `data`. */
  constructor(
    script: URL,
    data: unknown,
    readonly threads: number,
  ) {
    const signals = new SharedArrayBuffer(threads * CACHE_LINE);
    this.signals = new Signals(signals);
    const workers = Array.from({ length: threads - 1 }, (_, index): WorkerData => {
      const { port1, port2 } = new MessageChannel();
      this.ports[index + 1] = port1;
      return { script: script.href, data, parts: ownParts(), signals, thread: index + 1, port: port2 };
    });
    // `--input-type`, from a script given with `node -e`, would stop a worker from loading its file.
    const execArgv = process.execArgv.some((flag) => flag.startsWith('--input-type')) ? [] : undefined;
    const settings = { workerData: workers, transferList: workers.map(({ port }) => port), execArgv };
    this.supervisor = threads > 1 ? new Worker(new URL('./supervisor.js', import.meta.url), settings) : null;
    this.supervisor?.on('error', (error) => console.error(error)).unref();
    this.finishOrClose(START_TIMEOUT_MS);
  }

  checkUsable(): void {
    if (this.failure !== null) throw new PacmanGymError(this.failure);
  }

  /** Has every worker `step` while this thread runs `own`. */
  step(own: () => void): void {
    for (let thread = 1; thread < this.threads; thread++) this.signals.set(thread, Signal.Step);
    try {
      own();
    } catch (error) {
      this.close();
      throw error;
    }
    this.finishOrClose();
  }

  /** Sends a worker a request. `finish` must follow before it is sent another. */
  post(thread: number, request: unknown): void {
    this.checkUsable();
    this.ports[thread].postMessage(request);
    this.signals.set(thread, Signal.Request);
  }

  /** Waits for a worker, and returns its answer or throws its error. */
  finish(thread: number, timeout?: number): unknown {
    const signal = this.signals.waitFor(thread, Signal.Idle, Signal.Dead, timeout);
    if (signal === Signal.Idle) return undefined;
    const reply = receiveMessageOnPort(this.ports[thread])?.message as Reply | undefined;
    if (reply === undefined) {
      const what = signal === null ? 'did not start' : 'has died, perhaps for want of memory';
      this.close(`Worker thread ${thread} ${what}, so its work is lost. Start again.`);
      return this.checkUsable();
    }
    if ('value' in reply) return reply.value;
    throw reply.isMistake ? new PacmanGymError(reply.error) : new Error(reply.error);
  }

  /** Has all threads answer their requests at once, this one through `own`. The first error is thrown when all are done. */
  callAll<Request>(requests: readonly Request[], own: (request: Request) => unknown): unknown[] {
    this.checkUsable();
    for (let thread = 1; thread < this.threads; thread++) this.post(thread, requests[thread]);
    const errors: unknown[] = [];
    const answers = requests.map((request, thread) => {
      try {
        return thread === 0 ? own(request) : this.finish(thread);
      } catch (error) {
        return errors.push(error);
      }
    });
    if (errors.length > 0) throw errors[0];
    return answers;
  }

  close(reason = 'This batch has been closed. Make a new one.'): void {
    this.failure ??= reason;
    void this.supervisor?.terminate();
    this.ports.forEach((port) => port.close());
  }

  private finishOrClose(timeout?: number): void {
    try {
      for (let thread = 1; thread < this.threads; thread++) this.finish(thread, timeout);
    } catch (error) {
      this.close();
      throw error;
    }
  }
}

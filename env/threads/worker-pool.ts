// The main thread's side of talking to its workers. They are numbered from 1, since it is thread 0 itself.
import { MessageChannel, type MessagePort, Worker, receiveMessageOnPort } from 'node:worker_threads';
import { PacmanGymError } from '../core/errors.js';
import { type Reply, type Request, type SharedBatch, Signal, type WorkerData } from './shared.js';

const START_TIMEOUT_MS = 60_000;

export class Crew {
  private readonly ports: MessagePort[] = [];
  private readonly supervisor: Worker | null;
  /** Why the batch can no longer be used. */
  private failure: string | null = null;

  constructor(private readonly shared: SharedBatch) {
    const { plan } = shared;
    const workers = Array.from({ length: plan.threads - 1 }, (_, index): WorkerData => {
      const { port1, port2 } = new MessageChannel();
      this.ports[index + 1] = port1;
      return { plan, thread: index + 1, port: port2 };
    });
    // `--input-type`, from a script given with `node -e`, would stop a worker from loading its file.
    const execArgv = process.execArgv.some((flag) => flag.startsWith('--input-type')) ? [] : undefined;
    const settings = { workerData: workers, transferList: workers.map(({ port }) => port), execArgv };
    this.supervisor =
      workers.length > 0 ? new Worker(new URL('./supervisor.js', import.meta.url), settings) : null;
    this.supervisor?.on('error', (error) => console.error(error)).unref();
  }

  awaitStart(): void {
    for (let thread = 1; thread < this.ports.length; thread++) this.finish(thread, START_TIMEOUT_MS);
  }

  checkUsable(): void {
    if (this.failure !== null) throw new PacmanGymError(this.failure);
  }

  startStep(): void {
    for (let thread = 1; thread < this.ports.length; thread++) this.shared.signal(thread, Signal.Step);
  }

  finishStep(): void {
    try {
      for (let thread = 1; thread < this.ports.length; thread++) this.finish(thread);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  call(thread: number, request: Request): unknown {
    this.ports[thread].postMessage(request);
    this.shared.signal(thread, Signal.Request);
    return this.finish(thread);
  }

  close(reason = 'This batch has been closed. Make a new one.'): void {
    this.failure ??= reason;
    void this.supervisor?.terminate();
    this.ports.forEach((port) => port.close());
  }

  private finish(thread: number, timeout?: number): unknown {
    const signal = this.shared.waitFor(thread, Signal.Idle, Signal.Dead, timeout);
    if (signal === Signal.Idle) return undefined;
    const reply = receiveMessageOnPort(this.ports[thread])?.message as Reply | undefined;
    if (reply === undefined) {
      const what = signal === null ? 'did not start' : 'has died, perhaps for want of memory';
      this.close(`Worker thread ${thread} ${what}, and its games are lost. Make a new batch.`);
      return this.checkUsable();
    }
    if ('value' in reply) return reply.value;
    throw reply.isMistake ? new PacmanGymError(reply.error) : new Error(reply.error);
  }
}

// A worker's side of a `WorkerPool`.
import { receiveMessageOnPort, workerData } from 'node:worker_threads';
import { PacmanGymError } from '../core/errors.js';
import { loadOwnParts } from './own-parts.js';
import { type Reply, Signal, Signals, type WorkerData } from './signals.js';

export interface Service<Request> {
  answer(request: Request): unknown;
  step?(): void;
}

/** Loads the user's own parts, starts the service, and does its jobs until the pool is closed. */
export async function serve<Data, Request>(
  start: (data: Data, thread: number) => Service<Request>,
): Promise<void> {
  const { data, parts, thread, port, signals: buffer } = workerData as WorkerData;
  const signals = new Signals(buffer);
  const reply = (message: Reply): void => {
    port.postMessage(message);
    signals.set(thread, Signal.Replied);
  };
  const replyWithError = (error: unknown): void => {
    const isMistake = error instanceof PacmanGymError;
    reply({ error: isMistake ? error.message : String((error as Error).stack), isMistake });
  };

  let service: Service<Request>;
  try {
    await loadOwnParts(parts);
    service = start(data as Data, thread);
  } catch (error) {
    return replyWithError(error);
  }
  signals.set(thread, Signal.Idle);
  for (;;) {
    try {
      if (signals.waitFor(thread, Signal.Request, Signal.Step) === Signal.Request) {
        reply({ value: service.answer(receiveMessageOnPort(port)?.message as Request) });
      } else {
        service.step?.();
        signals.set(thread, Signal.Idle);
      }
    } catch (error) {
      replyWithError(error);
    }
  }
}

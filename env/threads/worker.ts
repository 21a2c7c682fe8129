// A worker thread: it steps its share of the batch whenever it is signalled.
import { receiveMessageOnPort, workerData } from 'node:worker_threads';
import { PacmanGymError } from '../core/errors.js';
import { LocalVecEnv } from '../api/local-vec-env.js';
import { type Reply, type Request, SharedBatch, Signal, type WorkerData } from './shared.js';

const { plan, thread, port } = workerData as WorkerData;
const shared = new SharedBatch(plan);

function reply(message: Reply): void {
  port.postMessage(message);
  shared.signal(thread, Signal.Replied);
}

function replyWithError(error: unknown): void {
  const isMistake = error instanceof PacmanGymError;
  reply({ error: isMistake ? error.message : String((error as Error).stack), isMistake });
}

function serve(env: LocalVecEnv): never {
  shared.signal(thread, Signal.Idle);
  for (;;) {
    try {
      if (shared.waitFor(thread, Signal.Request, Signal.Step) === Signal.Step) {
        env.stepChecked();
        shared.signal(thread, Signal.Idle);
      } else {
        const { method, args } = receiveMessageOnPort(port)?.message as Request;
        const value: unknown = Reflect.apply(env[method], env, args);
        reply({ value: method === 'snapshot' ? value : null });
      }
    } catch (error) {
      replyWithError(error);
    }
  }
}

try {
  const [first, end] = shared.rangeOf(thread);
  serve(new LocalVecEnv(plan.id, end - first, plan.options, shared.shareOf(thread)));
} catch (error) {
  replyWithError(error);
}

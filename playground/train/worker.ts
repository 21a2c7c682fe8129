// Trains with PPO, off the page's thread. The page stops it by ending the worker.
import { registerOwnEnvs } from '../own-envs.js';
import { createTrainer, startTfjs } from '../tfjs.js';
import type { Order, Report } from './protocol.js';

const REPORT_EVERY_MS = 400;

const report = (message: Report): void => postMessage(message);

async function train(order: Order): Promise<void> {
  await Promise.all([startTfjs(), registerOwnEnvs()]);
  const trainer = createTrainer(order);
  for (let due = 0, isDone = false; !isDone;) {
    const metrics = trainer.learn();
    isDone = metrics.progress === 1;
    if (performance.now() < due && !isDone) continue;
    report({ metrics, agent: trainer.save(), checkpoint: trainer.checkpoint() });
    due = performance.now() + REPORT_EVERY_MS;
  }
}

addEventListener('message', ({ data }: MessageEvent<Order>) => {
  train(data).catch((error: unknown) =>
    report({ error: error instanceof Error ? error.message : String(error) }),
  );
});

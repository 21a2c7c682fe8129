// Trains with PPO, off the page's thread. The page stops it by ending the worker.
import { formatAgentFile, makePlan, ppo, startTfjs, Training } from '../tfjs.js';
import type { Order, Report } from './protocol.js';

const REPORT_EVERY_MS = 400;

/** Smaller rounds than the command line's: on Small it clears most games after half as many steps. */
const HYPERPARAMETERS = { games: 64, batchSize: 256 };

const report = (message: Report): void => postMessage(message);

async function train(order: Order): Promise<void> {
  await startTfjs();
  const training = new Training(ppo(), makePlan({ algo: 'ppo', hyperparameters: HYPERPARAMETERS, ...order }));
  let due = 0;
  while (training.progress < 1) {
    training.learn();
    if (performance.now() < due && training.progress < 1) continue;
    report({ metrics: training.metrics(), agent: formatAgentFile(training.agentFile('wasm')) });
    due = performance.now() + REPORT_EVERY_MS;
  }
}

addEventListener('message', ({ data }: MessageEvent<Order>) => {
  train(data).catch((error: unknown) =>
    report({ error: error instanceof Error ? error.message : String(error) }),
  );
});

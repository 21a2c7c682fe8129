// Starts the workers and reports their deaths. The main thread cannot: it is blocked while it waits for them.
import { Worker, workerData } from 'node:worker_threads';
import { SharedBatch, Signal, type WorkerData } from './shared.js';

for (const data of workerData as WorkerData[]) {
  const shared = new SharedBatch(data.plan);
  new Worker(new URL('./worker.js', import.meta.url), { workerData: data, transferList: [data.port] })
    .on('error', (error) => console.error(error))
    .on('exit', () => shared.signal(data.thread, Signal.Dead));
}

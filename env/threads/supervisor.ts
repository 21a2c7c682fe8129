// Starts the workers and reports their deaths. The main thread cannot: it is blocked while it waits for them.
import { Worker, workerData } from 'node:worker_threads';
import { Signal, Signals, type WorkerData } from './signals.js';

for (const data of workerData as WorkerData[]) {
  new Worker(new URL(data.script), { workerData: data, transferList: [data.port] })
    .on('error', (error) => console.error(error))
    .on('exit', () => new Signals(data.signals).set(data.thread, Signal.Dead));
}

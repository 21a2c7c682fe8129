// Preloaded into every thread: ends the second worker in the middle of its tenth reply.
const { workerData } = process.getBuiltinModule('node:worker_threads');

if (workerData?.thread === 2) {
  const { compareExchange } = Atomics;
  let replies = 0;
  Atomics.compareExchange = (...args) => (++replies === 10 ? process.exit(1) : compareExchange(...args));
}

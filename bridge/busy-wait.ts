// A client in a stepping loop asks again within microseconds, and waking a sleeping core takes longer than that.

// The server polls for the next request for as long as the last one took, within these bounds,
// since a reply that is slow to make is also slow to send and unpack.
const MIN_SPIN_MS = 0.25;
const MAX_SPIN_MS = 2;
// On a busy machine, yielding costs a whole time slice. So when that happens in waits close together, the server
// sleeps for a while instead: a multiple of the time lost, which doubles for as long as the machine stays busy.
const TIME_SLICE_MS = 1;
const PREEMPTION_WINDOW = 8;
const MAX_BACKOFF_FACTOR = 64;
const MAX_BACKOFF_MS = 1000;

/** Returns once `isReady`, or after a moment. */
export type BusyWait = (isReady: () => boolean, workedMs: number) => void;

/**
 * The wait must yield to ZeroMQ's own threads, or on few cores it holds up the request that it waits for.
 * Node's only `sched_yield` is WASI's. That module is experimental, so without it the server just sleeps.
 */
export async function createBusyWait(): Promise<BusyWait | undefined> {
  try {
    const { WASI } = await import('node:wasi');
    const wasi = new WASI({ version: 'preview1' });
    wasi.initialize({ exports: { memory: new WebAssembly.Memory({ initial: 1 }) } });
    const schedYield = wasi.wasiImport.sched_yield as () => number;
    schedYield();
    let backOffUntil = 0;
    let backoffFactor = 0;
    let waitsSincePreemption = PREEMPTION_WINDOW;
    return (isReady, workedMs) => {
      let now = performance.now();
      if (now < backOffUntil) return;
      waitsSincePreemption++;
      const end = now + Math.min(Math.max(workedMs, MIN_SPIN_MS), MAX_SPIN_MS);
      while (now < end && !isReady()) {
        schedYield();
        const lost = performance.now() - now;
        now += lost;
        if (lost <= TIME_SLICE_MS) continue;
        const isBusy = waitsSincePreemption <= PREEMPTION_WINDOW;
        backoffFactor = isBusy ? Math.min(2 * backoffFactor || 2, MAX_BACKOFF_FACTOR) : 0;
        backOffUntil = now + Math.min(backoffFactor * lost, MAX_BACKOFF_MS);
        waitsSincePreemption = 0;
        return;
      }
    };
  } catch {
    return undefined;
  }
}

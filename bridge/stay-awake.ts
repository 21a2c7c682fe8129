// A client in a stepping loop asks again within microseconds, and waking a sleeping core takes longer than that.

/** How long to look out for the next request before going to sleep. */
const AWAKE_MS = 0.25;
// On a busy machine, giving way costs a whole time slice. So when that happens in two waits close together,
// the server sleeps for a while instead. A quiet machine loses one now and then too.
const SLICE_MS = 1;
const CLOSE_WAITS = 8;
const REST_PER_MS_LOST = 50;
const LONGEST_REST_MS = 1000;

/** Returns once `isReady`, or after a moment. */
export type StayAwake = (isReady: () => boolean) => void;

/**
 * The wait must give way to ZeroMQ's own threads, or on few cores it holds up the request that it waits for.
 * Node's only `sched_yield` is WASI's. That module is experimental, so without it the server just sleeps.
 */
export async function createStayAwake(): Promise<StayAwake | undefined> {
  try {
    const { WASI } = await import('node:wasi');
    const wasi = new WASI({ version: 'preview1' });
    wasi.initialize({ exports: { memory: new WebAssembly.Memory({ initial: 1 }) } });
    const giveWay = wasi.wasiImport.sched_yield as () => number;
    giveWay();
    let restUntil = 0;
    let waitsSinceLoss = CLOSE_WAITS;
    return (isReady) => {
      const start = performance.now();
      if (start < restUntil) return;
      let waited = 0;
      for (; waited < AWAKE_MS && !isReady(); waited = performance.now() - start) giveWay();
      waitsSinceLoss++;
      if (waited <= SLICE_MS) return;
      if (waitsSinceLoss <= CLOSE_WAITS)
        restUntil = start + Math.min(REST_PER_MS_LOST * waited, LONGEST_REST_MS);
      waitsSinceLoss = 0;
    };
  } catch {
    return undefined;
  }
}

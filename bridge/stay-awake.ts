// A client in a stepping loop asks again within microseconds, and waking a sleeping core takes longer than that.

/** How long to look out for the next request before going to sleep. */
const AWAKE_MS = 0.25;
/** On a busy machine, giving way costs a whole time slice. So after one is lost, the server sleeps for a while instead. */
const SLICE_MS = 1;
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
    return (isReady) => {
      const start = performance.now();
      if (start < restUntil) return;
      let waited = 0;
      for (; waited < AWAKE_MS && !isReady(); waited = performance.now() - start) giveWay();
      if (waited > SLICE_MS) restUntil = start + Math.min(REST_PER_MS_LOST * waited, LONGEST_REST_MS);
    };
  } catch {
    return undefined;
  }
}

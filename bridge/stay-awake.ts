// A client in a stepping loop asks again within microseconds, and waking a sleeping core takes longer than that.

// The server looks out for the next request for as long as the last one took, within these bounds,
// since a reply that is slow to make is also slow to send and unpack.
const LEAST_AWAKE_MS = 0.25;
const MOST_AWAKE_MS = 2;
// On a busy machine, giving way costs a whole time slice. So when that happens in two waits close together,
// the server sleeps for a while instead. A quiet machine loses one now and then too.
const SLICE_MS = 1;
const CLOSE_WAITS = 8;
const REST_PER_MS_LOST = 50;
const LONGEST_REST_MS = 1000;

/** Returns once `isReady`, or after a moment. */
export type StayAwake = (isReady: () => boolean, workedMs: number) => void;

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
    return (isReady, workedMs) => {
      let now = performance.now();
      if (now < restUntil) return;
      waitsSinceLoss++;
      const end = now + Math.min(Math.max(workedMs, LEAST_AWAKE_MS), MOST_AWAKE_MS);
      while (now < end && !isReady()) {
        giveWay();
        const lost = performance.now() - now;
        now += lost;
        if (lost <= SLICE_MS) continue;
        if (waitsSinceLoss <= CLOSE_WAITS)
          restUntil = now + Math.min(REST_PER_MS_LOST * lost, LONGEST_REST_MS);
        waitsSinceLoss = 0;
        return;
      }
    };
  } catch {
    return undefined;
  }
}

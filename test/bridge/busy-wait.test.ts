import { createBusyWait } from '../../bridge/busy-wait.js';

afterEach(() => jest.restoreAllMocks());

/** On a clock that moves only when the server looks for a request, and finds none. */
async function createWaiter() {
  const busyWait = await createBusyWait();
  let now = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => now);
  return {
    pass: (ms: number) => (now += ms),
    spinMs(workedMs: number, msPerPoll = 0.125) {
      const start = now;
      busyWait(() => ((now += msPerPoll), false), workedMs);
      return now - start;
    },
  };
}

test('the server busy-waits for as long as it worked, within bounds', async () => {
  const { spinMs } = await createWaiter();
  expect([0, 1.5, 1.5, 1.5, 900].map((workedMs) => spinMs(workedMs))).toEqual([0.25, 1.5, 1.5, 1.5, 2]);
});

test('it rests after lost time slices close together, for twice as long each time, and not after one', async () => {
  const { spinMs, pass } = await createWaiter();
  const restAfterLosingASlice = () => {
    spinMs(0, 4);
    let restMs = 0;
    for (; spinMs(0) === 0; restMs++) pass(1);
    return restMs;
  };
  expect(Array.from({ length: 8 }, restAfterLosingASlice)).toEqual([0, 8, 16, 32, 64, 128, 256, 256]);
  for (let wait = 0; wait < 8; wait++) spinMs(0);
  expect(Array.from({ length: 2 }, restAfterLosingASlice)).toEqual([0, 8]);
});

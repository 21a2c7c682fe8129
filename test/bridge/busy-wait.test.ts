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

test('it rests for a while after two lost time slices close together, and not after one', async () => {
  const { spinMs, pass } = await createWaiter();
  spinMs(0, 4);
  expect(spinMs(0)).toBe(0.25);
  spinMs(0, 4);
  expect(spinMs(0)).toBe(0);
  pass(200);
  expect(spinMs(0)).toBe(0.25);
});

import { createStayAwake } from '../../bridge/stay-awake.js';

afterEach(() => jest.restoreAllMocks());

/** On a clock that moves only when the server looks for a request, and finds none. */
async function createWaiter() {
  const stayAwake = await createStayAwake();
  let now = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => now);
  return {
    pass: (ms: number) => (now += ms),
    awakeMs(workedMs: number, msALook = 0.125) {
      const start = now;
      stayAwake(() => ((now += msALook), false), workedMs);
      return now - start;
    },
  };
}

test('the server stays awake for as long as it worked, within bounds', async () => {
  const { awakeMs } = await createWaiter();
  expect([0, 1.5, 1.5, 1.5, 900].map((workedMs) => awakeMs(workedMs))).toEqual([0.25, 1.5, 1.5, 1.5, 2]);
});

test('it rests for a while after two lost time slices close together, and not after one', async () => {
  const { awakeMs, pass } = await createWaiter();
  awakeMs(0, 4);
  expect(awakeMs(0)).toBe(0.25);
  awakeMs(0, 4);
  expect(awakeMs(0)).toBe(0);
  pass(200);
  expect(awakeMs(0)).toBe(0.25);
});

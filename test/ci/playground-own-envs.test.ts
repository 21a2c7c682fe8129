import { usePlayground } from './playground-page.js';

const open = usePlayground('--import', 'test/fixtures/parts/envs.mjs');

test("a user's id is on offer, and one that needs the user's code is left out with a reason", async () => {
  const user = await open({ viewport: { width: 1100, height: 700 } });
  await user.sees(/^Chase-v0 is left out/);
  await user.click('Watch');
  await user.label('Agent').selectOption('greedy');
  await user.label('Game').selectOption('Hall · Level 1');
  await user.sees('4 / 4');
  expect(await user.figure('Outcome')).toBe('won');
});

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

test('a drawing and a run on an id that is no longer served leave Mazes and Train usable', async () => {
  const user = await open({ link: '#/mazes' });
  await user.label('Rules').selectOption('Hall');
  await user.click('Train on it');
  await user.trainBriefly();
  await user.page.route('**/own-envs.json', (route) => route.fulfill({ json: [] }));
  await user.visit('#/menu');
  await user.reload();
  await user.click('Train');
  await user.sees('It all runs in this tab');
  await user.back();
  await user.click('Mazes', 'Play');
  expect(await user.page.title()).toBe('Classic · Your maze · pacman-gym');
});

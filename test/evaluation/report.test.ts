import { builtInAgent } from '../../agents/built-in.js';
import { evaluate } from '../../agents/evaluate.js';
import { renderReport } from '../../evaluation/report/page.js';
import { envIds } from '../../env/index.js';

const greedyOn = (id, episodes, options = {}) => evaluate(builtInAgent('greedy'), id, { episodes, options });
const sumOf = (pattern: RegExp, text: string) =>
  [...text.matchAll(pattern)].reduce((sum, [, count]) => sum + +count, 0);
const deathsOn = (page: string) => sumOf(/(?:blinky|pinky|inky|clyde) (\d+)/g, page);

test.each(envIds())('the report of %s holds every game and every death', async (id) => {
  const results = await greedyOn(id, 4, { maxSteps: 200 });
  const page = renderReport([results]);
  expect(sumOf(/: (\d+) games/g, page)).toBe(4);
  expect(deathsOn(page)).toBe(results.meanDeaths * 4);
  expect(page.match(/data-frames="/g)).toHaveLength(2);
  expect(page).not.toMatch(/NaN|Infinity|cannot be shown|https?:/);
});

test('of listed mazes, the map shows the deadliest', async () => {
  const maze = [{ text: '%%%%\n%P.%\n%%%%' }, { text: '%%%%%%\n%P G.%\n%%%%%%' }];
  const results = await greedyOn('PacMan-Berkeley-v0', 10, { maze });
  expect(renderReport([results])).toContain(`${results.deathsByGhost.blinky} in maze 1, the deadliest of 2`);
});

test("nothing from a user's file becomes markup", async () => {
  const mark = `<i x="'>`;
  const results = await greedyOn('PacMan-Tiny-v0', 2);
  const odd = {
    ...results,
    name: mark,
    seed: mark,
    options: { maze: mark },
    best: { ...results.best, envId: mark },
  };
  const page = renderReport([odd, { ...odd, name: `${mark}2` }]);
  expect(page).not.toContain('<i ');
  expect(page).toContain('<h2>&#60;i x=&#34;&#39;&#62;</h2>');
  expect(page).toMatch(/Best game<\/b> cannot be shown. Unknown env id/);
});

test('namesakes are told apart by their places', async () => {
  const results = await greedyOn('PacMan-Tiny-v0', 2);
  const page = renderReport([results, { ...results, name: 'other' }, results]);
  expect(page).toContain('<title>greedy (1), other, greedy (3) on');
});

test.each([
  ['PacMan-Procedural-v0', {}, ', on 6 mazes of the held-out test pool.'],
  ['PacMan-Procedural-v0', { split: 'train', mazeCount: 1 }, ', on 1 maze of the train pool.'],
  ['PacMan-Procedural-v0', { maze: 'small' }, '.'],
  ['PacMan-Tiny-v0', {}, '.'],
])('the heading of %s with %j says which mazes were played', async (id, options, ending) => {
  const page = renderReport([await greedyOn(id, 6, { ...options, maxSteps: 5 })]);
  expect(page).toContain(`6 episodes of evaluation seed 0${ending}`);
});

test('a very long game is shown up to a limit', async () => {
  const options = { maxSteps: 20_500, maze: { text: '%%%%%\n%P .%\n%%%%%' } };
  const results = await evaluate({ name: 'idle', act: () => 0 }, 'PacMan-Berkeley-v0', {
    episodes: 1,
    options,
  });
  expect(renderReport([results])).toContain('points in its first 20,000 steps');
});

test('results from different games share no report', async () => {
  const all = [await greedyOn('PacMan-Tiny-v0', 2), await greedyOn('PacMan-Cells-v0', 2)];
  expect(() => renderReport(all)).toThrow('cannot be compared');
  expect(() => renderReport([])).toThrow('at least one agent');
});

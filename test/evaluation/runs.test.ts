import { builtInAgent, compareResults, evaluate } from '../../agents/browser.js';
import { verifyReplay } from '../../env/index.js';
import { combineRuns, parseResults } from '../../evaluation/index.js';
import { renderReport } from '../../evaluation/report/page.js';

const play = (name, settings = {}) =>
  evaluate(builtInAgent(name), 'PacMan-Small-v0', { episodes: 20, ...settings });
const width = ([low, high]) => high - low;
let greedy, random, mixed;

beforeAll(async () => {
  [greedy, random] = [await play('greedy'), await play('random')];
  mixed = combineRuns([random, greedy, greedy], 'mixed');
});

test('a poor run widens the intervals, until they reach from near its score to that of the good ones', () => {
  expect(mixed.score.mean).toBeCloseTo((random.score.mean + 2 * greedy.score.mean) / 3);
  expect(mixed.score.iqmCi95[0]).toBeLessThan(random.score.iqmCi95[1]);
  expect(mixed.score.iqmCi95[1]).toBeGreaterThan(greedy.score.iqm);
});

test('copies of one run make it no more certain, since they played the same episodes', () => {
  const copies = combineRuns([greedy, greedy, greedy, greedy], 'copies');
  expect(width(copies.score.ci95) / width(greedy.score.ci95)).toBeCloseTo(1, 0.7);
  expect(compareResults(copies, greedy)).toMatchObject({
    scoreDifference: { value: 0, ci95: [0, 0] },
    ties: 20,
  });
});

test('a rate of 0 still has an interval', () => {
  expect(combineRuns([random, random], 'lost').clearRateCi95).toEqual([0, expect.closeTo(0.088, 3)]);
});

test('the results list each run, keep the best and worst of all, and read back', () => {
  expect(mixed.runs.map(({ name, meanScore }) => [name, meanScore])).toEqual(
    [random, greedy, greedy].map(({ name, score }) => [name, score.mean]),
  );
  expect([mixed.best, mixed.worst].map((replay) => verifyReplay(replay).score)).toEqual([
    greedy.score.max,
    random.score.min,
  ]);
  expect([mixed.version, greedy.version]).toEqual([2, 1]);
  expect(parseResults(JSON.stringify(mixed))).toEqual(mixed);
  expect(() => parseResults({ ...mixed, episodes: mixed.episodes.slice(1) })).toThrow(
    'unequal numbers of episodes',
  );
});

test('the report shows each run', () => {
  const page = renderReport([mixed, random]);
  expect(page).toContain('20 episodes of evaluation seed 0');
  expect(page).toContain('mixed (3 seeds)');
  expect(page.match(/<circle class="run"/g)).toHaveLength(3);
});

test('only lone runs of the same games are combined', async () => {
  const other = await play('random', { seed: 1 });
  expect(() => combineRuns([greedy, other], 'x')).toThrow('differ in seed');
  expect(() => combineRuns([greedy, mixed], 'x')).toThrow('holds several runs already');
  expect(() => combineRuns([], 'x')).toThrow('takes a list');
  expect(combineRuns([greedy], 'x')).toEqual({ ...greedy, name: 'x' });
});

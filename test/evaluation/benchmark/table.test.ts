import { renderPage } from '../../../evaluation/benchmark/page.js';
import {
  rankEntrants,
  performanceProfile,
  scorecardOf,
  scoreTask,
} from '../../../evaluation/benchmark/scores.js';
import { renderMarkdown } from '../../../evaluation/benchmark/table.js';
import { TASK_NAMES, taskNamed } from '../../../evaluation/benchmark/tasks.js';

const scored = (task: string, episodes: number[][], run = {}, notes = '') =>
  scoreTask(
    {
      task,
      notes,
      runs: [{ steps: taskNamed(task).budget, frameStack: 1, seesState: false, ...run }],
    } as never,
    episodes,
  );
const steady = (score: number, episodes = 4) => Array(3).fill(Array(episodes).fill(score));

test("a task's score is the IQM of all its episodes, and its interval spans the seeds", () => {
  const { score, seeds } = scored('rules-v0', [
    [10, 10, 10, -90],
    [20, 20, 20, 20],
    [60, 60, 60, 99],
  ]);
  expect(seeds).toEqual([10, 20, 60]);
  expect(score.value).toBe((10 + 4 * 20 + 60) / 6);
  expect(score.ci95[0]).toBeLessThanOrEqual(10);
  expect(score.ci95[1]).toBeGreaterThanOrEqual(55);
});

test('every task counts equally in the aggregate and the profile, however many episodes it has', () => {
  const tasks = TASK_NAMES.map((task, index) => scored(task, index === 0 ? steady(100, 2) : steady(0, 9)));
  const share = 1 / TASK_NAMES.length;
  expect(scorecardOf('a', tasks).aggregate).toEqual({ value: 100 * share, ci95: [100 * share, 100 * share] });
  expect(performanceProfile(tasks, [0, 1, 100, 101]).map(({ value }) => value)).toEqual([1, share, share, 0]);
  expect(scorecardOf('a', tasks.slice(1)).aggregate).toBeNull();
});

test('files of one name are joined, unless they share a task', () => {
  const files = TASK_NAMES.map((task) => scorecardOf('a', [scored(task, steady(50))]));
  expect(rankEntrants([...files, files[0]]).map(({ name, aggregate }) => [name, aggregate?.value])).toEqual([
    ['a (1)', 50],
    ['a (2)', undefined],
  ]);
});

test('entrants are ranked by their aggregate, and those without one come last', () => {
  const cardOf = (name, score, tasks = TASK_NAMES) =>
    scorecardOf(
      name,
      tasks.map((task) => scored(task, steady(score, 1))),
    );
  const cards = [cardOf('partial', 99, ['rules-v0']), cardOf('low', -1), cardOf('high', 9)];
  expect(rankEntrants(cards).map(({ name }) => name)).toEqual(['high', 'low', 'partial']);
});

test('the table marks what each entrant saw and took', () => {
  const cards = [
    scorecardOf('planner', [scored('rules-v0', steady(99.96), { steps: 0, seesState: true })]),
    scorecardOf('mine', [
      scored('memory-v0', steady(-0.01), { frameStack: 4 }),
      scored('rules-v0', steady(5), { steps: 1 }),
    ]),
  ];
  expect(renderMarkdown(cards).split('\n').slice(0, 4)).toEqual([
    '| entrant | sees | budget used | memory-v0 | rules-v0 | aggregate |',
    '| --- | --- | --: | --: | --: | --: |',
    '| planner | full state | 0% | - | 100.0 [100.0, 100.0] | - |',
    '| mine | 4 frames | 1-100% | 0.0 [0.0, 0.0] | 5.0 [5.0, 5.0] | - |',
  ]);
});

test('names and notes stay text', () => {
  const name = '<img src=x> | [a](b) *c* `d` \\';
  const cards = [scorecardOf(name, [scored('rules-v0', steady(1), {}, '</td><script>')])];
  expect(renderMarkdown(cards)).toContain(String.raw`| \<img src=x\> \| \[a\](b) \*c\* \`d\` \\ |`);
  expect(renderPage(cards)).not.toMatch(/<img|<script/);
});

import { compareResults, evaluate, makeFor } from '../../agents/browser.js';
import { EvaluationRun, parseResults } from '../../evaluation/index.js';

const PROCEDURAL = 'PacMan-Procedural-v0';
const idle = { name: 'idle', act: () => 0 };
const trainedWith = (envOptions) => ({ ...idle, envId: PROCEDURAL, envOptions });
const play = (agent, options = {}) =>
  evaluate(agent, PROCEDURAL, { episodes: 12, options: { maxSteps: 2, ...options } });
const mazesOf = ({ episodes }) => [...new Set(episodes.map(({ mazeId }) => mazeId))].sort();

test.each([
  ['nothing is said', idle, {}],
  ["training's mazeCount is passed on", idle, { mazeCount: 2 }],
  ['the agent was trained on two mazes', trainedWith({ mazeCount: 2 }), {}],
  ['the agent named its train pool', trainedWith({ split: 'train', mazeCount: 2 }), {}],
  ['it is asked for', trainedWith({ mazeCount: 2 }), { split: 'test' }],
])('the whole held-out pool is played when %s', async (_, agent, options) => {
  const results = await play(agent, options);
  expect(results.pool).toBe('test');
  expect(results.options).toEqual({ maxSteps: 2, split: 'test' });
  expect(mazesOf(results).filter((id) => id % 2 === 1)).toHaveLength(12);
  expect(makeFor(agent, PROCEDURAL, options).options).toEqual({ split: 'test' });
});

test("the server's evaluations, which have no agent, play it too", () => {
  const run = new EvaluationRun(PROCEDURAL, { episodes: 12, options: { maxSteps: 1, mazeCount: 2 } });
  run.step(new Uint8Array(12));
  expect(mazesOf(run.results('python')).filter((id) => id % 2 === 1)).toHaveLength(12);
});

test('the train pool, when it is asked for, is the one that the agent was trained on', async () => {
  const results = await play(trainedWith({ mazeCount: 2 }), { split: 'train' });
  expect([results.pool, mazesOf(results)]).toEqual(['train', [0, 2]]);
});

test('a maze that is asked for takes the place of the pool', async () => {
  const results = await play(trainedWith({ mazeCount: 2, width: 21 }), { maze: 'small' });
  expect(results.pool).toBeNull();
});

test('the held-out pool cannot be shrunk, nor be held out from an agent that trained on it', async () => {
  await expect(play(idle, { split: 'test', mazeCount: 2 })).rejects.toThrow('whole held-out test pool');
  await expect(play(idle, { mazeCount: 0 })).rejects.toThrow('Bad option "mazeCount"');
  await expect(play(trainedWith({ split: 'test' }))).rejects.toThrow('trained on the test pool');
  expect((await play(trainedWith({ split: 'test' }), { split: 'test' })).pool).toBe('test');
});

test('results that name no pool played the train pool, and are never paired with held-out ones', async () => {
  const { pool, ...train } = await play(idle, { split: 'train' });
  const old = parseResults({ ...train, options: { maxSteps: 2 } });
  expect(old.pool).toBe('train');
  expect(compareResults(old, { ...train, pool }).ties).toBe(12);
  const heldOut = await play(idle);
  expect(() => compareResults(old, heldOut)).toThrow('differ in the pool of mazes');
});

test('results that a tool has saved again with sorted keys are the same results', async () => {
  const maze = { text: '%%%%%\n%P .%\n%%%%%', format: 'lay' };
  const results = await play(idle, { rules: { lives: 2, levels: 1 }, maze });
  const sorted = JSON.stringify(results, (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value,
  );
  expect(parseResults(sorted)).toEqual(results);
  expect(compareResults(parseResults(sorted), results).ties).toBe(12);
});

import { readFileSync, writeFileSync } from 'node:fs';
import { runBenchmark, trainWithin, verifyFile, verifySubmission } from '../../../agents/benchmark/index.js';
import { builtInAgent } from '../../../agents/built-in.js';
import { BenchmarkRun } from '../../../evaluation/benchmark/run.js';
import { useTemporaryFolder } from '../temporary-folder.js';

const path = useTemporaryFolder();
const random = () => builtInAgent('random');
const entry = { name: 'mine', tasks: ['rules-v0'] };

test("a learner gets each seed in turn, and the file has each run's own steps", async () => {
  const sizes = new Set();
  const submission = await runBenchmark(
    (run) => {
      const envs = run.makeVec(4);
      envs.reset();
      for (let step = 0; step <= run.seed; step++) envs.step([0, 0, 0, 0]);
      return { name: 'any', act: ({ observation }) => (sizes.add((observation as Float32Array).length), 3) };
    },
    { ...entry, frameStack: 2, notes: 'by hand' },
  );
  expect(submission.tasks[0].runs.map(({ seed, steps }) => [seed, steps])).toEqual([
    [0, 4],
    [1, 8],
    [2, 12],
  ]);
  expect([...sizes]).toEqual([2 * 62]);
  expect(verifySubmission(submission)).toMatchObject({
    aggregate: null,
    tasks: [{ steps: 12, frameStack: 2, seesState: false, notes: 'by hand' }],
  });
});

test('an env that is kept cannot train the next run', async () => {
  let kept;
  const learner = (run) => {
    kept ??= run.makeVec(1);
    kept.reset();
    kept.step([0]);
    return random();
  };
  await expect(runBenchmark(learner, entry)).rejects.toThrow('a run whose training has ended');
});

test('an agent that forks the game is marked as seeing the state', async () => {
  const peeker = { name: 'peeker', act: ({ fork }) => fork().lives };
  const { tasks } = await runBenchmark(() => peeker, entry);
  expect(tasks[0].runs.map(({ seesState }) => seesState)).toEqual([true, true, true]);
});

test('a file keeps the tasks that were done before a failure, and gains others later', async () => {
  const out = path('new/folder/mine.json');
  const failing = ({ task }) => (task === 'rules-v0' ? random() : Promise.reject(new Error('diverged')));
  const tasksInFile = () => verifyFile(out).tasks.map(({ task }) => task);
  await expect(
    runBenchmark(failing, { name: 'mine', tasks: ['rules-v0', 'arcade-v0'], out }),
  ).rejects.toThrow('diverged');
  expect(tasksInFile()).toEqual(['rules-v0']);
  await runBenchmark(random, { name: 'mine', tasks: ['arcade-v0'], out });
  await runBenchmark(random, { ...entry, out, overwrite: true, notes: 'again' });
  expect(verifyFile(out).tasks.map(({ task, notes }) => [task, notes])).toEqual([
    ['arcade-v0', ''],
    ['rules-v0', 'again'],
  ]);
});

describe('a mistake is refused before any training, and loses nothing', () => {
  beforeAll(async () => {
    await runBenchmark(random, { ...entry, out: path('kept.json') });
    writeFileSync(path('other.json'), '{"precious": true}');
  });

  test.each([
    [{ out: path('kept.json') }, /kept.json: It has results for rules-v0 already/],
    [{ out: path('kept.json'), name: 'yours', overwrite: true }, /results of "mine", not of "yours"/],
    [{ out: path('other.json'), overwrite: true }, /not a benchmark result/],
    [{ out: path('other.json/inside.json') }, /Cannot write/],
    [{ tasks: ['rules-v0', 'mazes'] }, /Did you mean "mazes-v0"/],
    [{ tasks: ['arcade-v0', 'rules-v0'], steps: 2 ** 20 + 1 }, /budget of rules-v0 is 1048576/],
    [{ name: 'two\nlines' }, /one line/],
    [{ name: undefined }, /Missing benchmark setting "name"/],
    [{ frameStack: 0 }, /frameStack/],
    [{ seeds: [5] }, /Unknown benchmark setting "seeds"/],
  ])('%#: %p', async (settings, message) => {
    const files = () => ['kept.json', 'other.json'].map((name) => readFileSync(path(name), 'utf8'));
    const before = files();
    const learner = jest.fn(random);
    await expect(runBenchmark(learner, { ...entry, ...settings })).rejects.toThrow(message);
    expect(learner).not.toHaveBeenCalled();
    expect(files()).toEqual(before);
  });
});

test('a learner must give an agent that can read the task', async () => {
  await expect(runBenchmark(() => undefined, entry)).rejects.toThrow('A learner must return an agent');
  await expect(runBenchmark(() => ({ ...random(), observationShape: [7] }), entry)).rejects.toThrow(
    'reads [7]',
  );
});

test("PPO starts from the baseline's settings for a task, and the caller's go over them", async () => {
  const run = new BenchmarkRun('arcade-v0', { seed: 0, steps: 700 });
  const agent = await trainWithin(run, { hyperparameters: { rolloutSteps: 4 }, threads: 1 });
  expect(run.stepsLeft).toBe(700 - 128 * 4);
  expect(agent.envOptions.rewards).toMatchObject({ death: -20 });
});

test('our trainer takes the whole rounds that fit in what is left', async () => {
  const run = new BenchmarkRun('rules-v0', { seed: 1, steps: 1000 });
  const options = { hyperparameters: { games: 10, rolloutSteps: 30 }, threads: 1 };
  const agent = await trainWithin(run, options);
  expect(run.stepsLeft).toBe(100);
  expect(agent.envOptions.variants).toEqual(run.makeVec(1).options.variants);
  await expect(trainWithin(run, options)).rejects.toThrow('takes 300 steps, and this run has 100');
  await expect(trainWithin(run, { from: 'ppo-classic' } as never)).rejects.toThrow(
    'Unknown training option "from"',
  );
});

import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const path = useTemporaryFolder();
const FILE = 'runs/lefty.benchmark.json';

const run = (...args: string[]) =>
  spawnSync(process.execPath, [resolve('dist/cli/main.js'), 'benchmark', ...args], {
    cwd: path(),
    encoding: 'utf8',
  });
const jsonOf = (...args: string[]) => JSON.parse(run(...args, '--json').stdout);

let printed;

beforeAll(() => {
  const learner = `export default (run) => {
    const envs = run.makeVec(10);
    envs.reset();
    while (run.stepsLeft > 0) envs.step(new Uint8Array(10));
    return { name: 'any', act: () => 3 };
  };`;
  writeFileSync(path('lefty.mjs'), learner);
  printed = jsonOf('run', 'rules-v0', '--learner', 'lefty.mjs', '--steps', '50');
  writeFileSync(path('edited.json'), readFileSync(path(FILE), 'utf8').replace('"score":', '"score":1'));
});

test("run takes a user's learner, and verify and table give its scores again", () => {
  const { out, ...card } = printed;
  expect(resolve(out)).toBe(resolve(FILE));
  expect(card).toMatchObject({ name: 'lefty', aggregate: null, tasks: [{ task: 'rules-v0', steps: 50 }] });
  expect(jsonOf('verify', FILE)).toEqual(card);
  expect(run('table', FILE, '--report', 'pages/table.html').stdout).toContain(
    '| lefty | observations | 1% |',
  );
  expect(readFileSync(path('pages/table.html'), 'utf8')).toContain('Performance profiles');
});

test('the example entry learns', () => {
  const example = resolve('dist/examples/benchmark-entry.js');
  const { tasks } = jsonOf('run', 'rules-v0', '--learner', example, '--steps', '30000');
  expect(tasks[0].score.value).toBeGreaterThan(5);
});

test('run trains our PPO, and notes its hyperparameters', () => {
  const { name, tasks } = jsonOf('run', 'rules-v0', '--steps', '600', '--hyper', 'games=8', '--threads', '1');
  expect([name, tasks[0].steps, tasks[0].notes]).toEqual(['ppo', 512, "pacman-gym's PPO, games=8"]);
});

test.each([
  [['verify', 'edited.json'], /edited.json: rules-v0, seed 0, episode 0 is recorded with/],
  [['table', FILE, 'edited.json', '--report', 'never.html'], /edited.json: rules-v0/],
  [['table', FILE, '--report', FILE], /would replace another file/],
  [['run', 'rules-v0', '--agent', 'ppo-classic'], /not trained within the budget/],
  [['run', 'rules-v0', '--agent', 'random', '--hyper', 'games=8'], /cannot be used with/],
])('%j is refused', (args, message) => {
  const { status, stdout, stderr } = run(...args);
  expect(stderr).toMatch(message);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(existsSync(path('never.html'))).toBe(false);
});

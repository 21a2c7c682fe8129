import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { showProgress } from '../../cli/progress.js';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const path = useTemporaryFolder();
const MAIN = resolve('dist/cli/main.js');
const QUICK = [
  '--env',
  'PacMan-Small-v0',
  '--backend',
  'wasm',
  '--hyper',
  'games=8',
  '--hyper',
  'hidden=[8]',
];

function node(args: string[], cwd = path()) {
  mkdirSync(cwd, { recursive: true });
  return spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
}
const train = (args: string[], cwd?: string) => node([MAIN, 'train', ...args], cwd);

/** Starts a run, and waits until it says that it is training. */
async function start(args: string[]) {
  const child = spawn(process.execPath, [MAIN, 'train', ...args], { cwd: path() });
  const output = child.stdout.toArray().then((chunks) => chunks.join(''));
  const ended = once(child, 'close');
  expect(String(await once(child.stderr, 'data'))).toMatch(/training ppo/i);
  return { child, output, ended };
}

test('each run gets a new folder, and --resume finds the latest', () => {
  const cwd = path('project');
  const first = train([...QUICK, '--steps', '1e3', '--json'], cwd);
  expect(JSON.parse(first.stdout)).toMatchObject({
    steps: 1024,
    seconds: expect.any(Number),
    backend: 'wasm',
    out: expect.stringMatching(/^runs.ppo-small-1$/),
  });
  expect(first.stderr).toMatch(
    /^100% {2}1\.02K steps {2}\S+ steps\/s {2}clears \S+ \S+ held out {2}0:00 left$/m,
  );

  expect(train([...QUICK, '--steps', '1'], cwd).stdout).toMatch(
    /npx --no-install pacman-gym watch \S*ppo-small-2/,
  );
  expect(train(['--resume'], cwd).stderr).toContain('ppo-small-2 has already used its 1 steps');
});

test('--from and --seeds make a folder of runs, which --resume finds and goes on with', () => {
  const cwd = path('seeds');
  const from = resolve('test/release/fixtures/0.1.0/training/q');
  const { stdout, stderr } = train(['--from', from, '--seeds', '2', '--episodes', '5'], cwd);
  expect(stderr).toMatch(/From q, training q on PacMan-Tiny-v0 for 5 episodes, into runs.q-tiny-1.seed-1\./);
  expect(stdout).toMatch(/^Seed 0: Trained for .*\nSeed 1: Trained for .* clears \d+ of 32 held-out games/);
  expect(stdout).toMatch(/watch \S*q-tiny-1.seed-0"?\n.* eval \S*q-tiny-1"? greedy/);

  const summary = JSON.parse(train(['--resume', '--episodes', '8', '--json'], cwd).stdout);
  expect(summary).toMatchObject({ runs: ['0', '1'].map((seed) => ({ seed, episodes: 8 })) });
  expect(summary).not.toHaveProperty('clearRate');
});

test('a seed may be a word, and a hyperparameter may begin with its point', () => {
  const args = ['--algo', 'q', '--env', 'PacMan-Tiny-v0', '--episodes', '1', '--out', 'worded'];
  expect(train([...args, '--seed', 'monday', '--hyper', 'epsilon=.25']).status).toBe(0);
  const { training } = JSON.parse(readFileSync(path('worded', 'agent.json'), 'utf8'));
  expect(training).toMatchObject({ seed: 'monday', hyperparameters: { epsilon: 0.25 } });
});

test('a run killed outright, again and again, ends with the weights of one left alone', async () => {
  const plan = [...QUICK, '--steps', '20000', '--seed', '3'];
  expect(train([...plan, '--out', 'calm']).status).toBe(0);

  // With a checkpoint after every round, much of the time goes on writing them.
  for (const [attempt, delay] of [0, 130, 170, 210].entries()) {
    const { child, ended } = await start([
      ...plan,
      '--out',
      'killed',
      '--checkpoint-seconds',
      '0',
      ...(attempt ? ['--resume'] : []),
    ]);
    await setTimeout(delay);
    child.kill('SIGKILL');
    await ended;
  }
  expect(train(['--out', 'killed', '--resume']).status).toBe(0);
  expect(readFileSync(path('killed', 'agent.json'), 'utf8')).toBe(
    readFileSync(path('calm', 'agent.json'), 'utf8'),
  );
  const steps = (run: string) => readFileSync(path(run, 'metrics.jsonl'), 'utf8').match(/"steps":\d+/g);
  expect(steps('killed')).toEqual(steps('calm'));
});

// Windows cannot send a signal to another process.
if (process.platform !== 'win32') {
  test('Ctrl-C saves, and says how to go on', async () => {
    const { child, output, ended } = await start([...QUICK, '--seconds', '1000', '--out', "it's mine"]);
    child.kill('SIGINT');
    expect(await ended).toEqual([130, null]);
    expect(await output).toContain(`npx --no-install pacman-gym train --out 'it'\\''s mine' --resume`);
    const steps = Number(/Stopped after ([\d,]+) steps/.exec(await output)![1].replaceAll(',', ''));
    expect(steps).toBeGreaterThan(0);
    expect(JSON.parse(readFileSync(path("it's mine", 'agent.json'), 'utf8')).training.steps).toBe(steps);
  });
}

test.each([
  [['--steps', 'many'], 'Give a number'],
  [['--hyper', 'hidden=[8,'], 'hidden is not valid JSON'],
  [['--hyper', 'games'], 'Expected KEY=VALUE'],
  [['--hyper', 'games=lots', '--backend', 'wasm'], 'Bad hyperparameter "games": "lots"'],
  [['--resume'], 'There is no run in runs to resume'],
])('%j is a short error that leaves no run behind', (args, message) => {
  const { status, stdout, stderr } = train(args, path('mistakes'));
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toContain(message);
  expect(stderr.trimEnd().split('\n')).toHaveLength(1);
  expect(existsSync(path('mistakes', 'runs')) ? readdirSync(path('mistakes', 'runs')) : []).toEqual([]);
});

test('npm start trains, compares with the baselines and says what to do next', () => {
  const { status, stdout } = node(
    [resolve('dist/cli/quickstart.js'), '--seconds', '1', '--games', '20'],
    path('start'),
  );
  expect(status).toBe(0);
  expect(stdout).toMatch(/^ppo-classic-1 .*%.*\ngreedy .*%.*\nrandom .*%/m);
  const [, folder] = /npx --no-install pacman-gym watch "?([^"\s]+)/.exec(stdout)!;
  expect(existsSync(path('start', folder, 'agent.json'))).toBe(true);
});

test('a terminal gets a bar with speed, clear rate and time left', () => {
  const terminal = Object.assign(new PassThrough(), { isTTY: true, columns: 81 });
  const display = showProgress(terminal as never);
  display.update({
    progress: 0.5,
    steps: 2_100_000,
    stepsPerSecond: 84_000,
    clearRate: 0.934,
    heldOut: { clearRate: 0.906 },
    seconds: 3725,
  } as never);
  display.stop();
  expect(String(terminal.read())).toContain(
    '█████░░░░░  50%  2.1M steps  84K steps/s  clears 93%, 91% held out  1:02:05 left',
  );
});

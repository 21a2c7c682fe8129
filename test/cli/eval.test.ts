import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { evaluate } from '../../agents/evaluate.js';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const path = useTemporaryFolder();
const SMALL = ['--env', 'PacMan-Small-v0', '--episodes', '10'];
const readJson = (name: string) => JSON.parse(readFileSync(path(name), 'utf8'));
const model = (name: string) => resolve(`test/fixtures/onnx/${name}.onnx`);

const run = (...args: string[]) =>
  spawnSync(process.execPath, [resolve('dist/cli/main.js'), ...args], { cwd: path(), encoding: 'utf8' });

function expectRefusal(args: string[], message: RegExp) {
  const { status, stdout, stderr } = run(...args);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
}

describe('eval', () => {
  let first;

  beforeAll(() => {
    const args = [
      'greedy',
      'random',
      ...SMALL,
      '--seed',
      '3',
      '--num-ghosts',
      '1',
      '--save',
      'kept',
      '--json',
    ];
    first = JSON.parse(run('eval', ...args).stdout);
    const text = readFileSync(path('kept/greedy.json'), 'utf8');
    writeFileSync(path('cut.json'), text.slice(0, 500));
    writeFileSync(path('newer.json'), text.replace('"version":1', '"version":3'));
    writeFileSync(path('odd.json'), text.replace('"greedy"', '"\\u001b[2J../up"'));
  });

  test('--json gives each agent and each pair', () => {
    const score = {
      mean: expect.any(Number),
      iqm: expect.any(Number),
      ci95: [expect.any(Number), expect.any(Number)],
    };
    expect(first).toMatchObject({
      envId: 'PacMan-Small-v0',
      seed: 3,
      episodes: 10,
      agents: [
        {
          name: 'greedy',
          clearRate: readJson('kept/greedy.json').clearRate,
          flawlessRate: expect.any(Number),
          score,
        },
        { name: 'random', score },
      ],
      comparisons: [{ first: 'greedy', second: 'random' }],
    });
    expect(first.comparisons[0].scoreDifference.value).toBeCloseTo(
      first.agents[0].score.mean - first.agents[1].score.mean,
    );
  });

  test('saved results choose the games for the agents beside them', () => {
    expect(JSON.parse(run('eval', 'kept/greedy.json', 'random', '--json').stdout)).toEqual(first);
  });

  test('it prints tables, tells namesakes apart, and writes the report', () => {
    const { stdout, stderr } = run('eval', 'kept/greedy.json', 'greedy', '--report', 'new/r.html');
    expect(stdout).toContain('PacMan-Small-v0, 10 episodes of evaluation seed 3');
    expect(stdout).toMatch(/^kept\/greedy.json +greedy +0 \[0, 0\] .* 0.50 \[0.50, 0.50\] +0-10-0$/m);
    expect(stderr).toBe('Wrote new/r.html\n');
    expect(readFileSync(path('new/r.html'), 'utf8')).toContain('Head to head');
  });

  test('a name can neither steer the terminal nor leave the folder', () => {
    expect(run('eval', 'odd.json', '--save', 'safe').stdout).toContain('?[2J../up');
    expect(readdirSync(path('safe'))).toEqual(['up.json']);
  });

  test('a trained agent plays its own game', () => {
    run('train', '--algo', 'q', '--env', 'PacMan-Tiny-v0', '--episodes', '2000', '--out', 'table');
    const { envId, agents } = JSON.parse(run('eval', 'random', 'table', '--json').stdout);
    expect(envId).toBe('PacMan-Tiny-v0');
    expect(agents[1].clearRate).toBeGreaterThan(0.8);
    expectRefusal(
      ['eval', 'table', '--env', 'PacMan-Cells-v0'],
      /"table" cannot play PacMan-Cells-v0.*states/,
    );
  });

  test.each([
    [['gredy'], /Did you mean "greedy"/],
    [['random', '--episodes', '0'], /--episodes.*whole number from 1/],
    [['random', '--seed', '-1'], /--seed.*non-negative integer/],
    [['random', '--env', 'PacMan-Smal-v0'], /Did you mean "PacMan-Small-v0"/],
    [['cut.json'], /cut.json: These results are damaged/],
    [['newer.json'], /newer format 3/],
    [['kept/greedy.json', 'random', '--seed', '4'], /differ in seed/],
    [['kept/greedy.json', 'random', '--num-ghosts', '2'], /"numGhosts" \(1 and 2\)/],
    [['random', 'greedy', '--save', 'both.json'], /give --save a folder/],
    [['random', '--report', 'kept'], /"kept" is a folder/],
    [['kept/greedy.json', '--report', 'kept/greedy.json'], /would replace another file/],
    [['random', '--save', 'same.json', '--report', 'same.json'], /would replace another file/],
  ])('%j is refused', (args, message) => expectRefusal(['eval', ...args], message));

  test('watch reads a seed as eval does', () => {
    const game = ['random', '--env', 'PacMan-Small-v0', '--seed', '007', '--json'];
    const { steps, score } = JSON.parse(run('watch', ...game).stdout);
    const { agents } = JSON.parse(run('eval', ...game, '--episodes', '1').stdout);
    expect(agents[0]).toMatchObject({ meanSteps: steps, score: { mean: score } });
  });

  test('--save replaces only results', () => {
    writeFileSync(path('notes.json'), '{}');
    expectRefusal(['eval', 'random', '--save', 'notes.json'], /notes.json holds something other/);
    expect(readJson('notes.json')).toEqual({});
  });
});

describe('on generated mazes', () => {
  const GAME = ['--env', 'PacMan-Procedural-v0', '--max-steps', '20'];
  const poolOf = (...args: string[]) => JSON.parse(run(...args, '--json').stdout).pool;

  beforeAll(() => {
    run('eval', 'random', ...GAME, '--episodes', '4', '--split', 'train', '--save', 'asked.json');
    // Release 0.1.0 played the train pool by default, and wrote neither `split` nor `pool`.
    const { options, ...rest } = readJson('asked.json');
    writeFileSync(
      path('old.json'),
      JSON.stringify({ ...rest, pool: undefined, options: { ...options, split: undefined } }),
    );
  });

  test.each(['eval', 'watch'])('%s plays the held-out pool unless the train pool is asked for', (command) => {
    expect(run(command, 'random', ...GAME).stdout).toContain('of the held-out test pool');
    expect(poolOf(command, 'random', ...GAME, '--split', 'train')).toBe('train');
  });

  test('saved results that asked for the train pool bring it to the agents beside them', () => {
    expect(poolOf('eval', 'asked.json', 'greedy')).toBe('train');
  });

  test('results that fell back on the train pool say so, and are paired only when it is asked for', () => {
    expect(run('eval', 'old.json').stdout).toContain('4 mazes of the train pool');
    expectRefusal(['eval', 'old.json', 'greedy'], /differ in the pool of mazes.*"train" and "test"/);
    expect(poolOf('eval', 'old.json', 'greedy', '--split', 'train')).toBe('train');
  });
});

test('a folder of several training seeds is one entrant, also when its results are saved', () => {
  run(
    'train',
    '--algo',
    'q',
    '--env',
    'PacMan-Tiny-v0',
    '--episodes',
    '300',
    '--seeds',
    '3',
    '--out',
    'three',
  );
  const printed = JSON.parse(
    run('eval', 'three/', 'random', '--episodes', '10', '--save', 'of-three', '--json').stdout,
  );
  const [three] = printed.agents;
  expect([printed.episodes, three.name, printed.comparisons.length]).toEqual([10, 'three', 1]);
  expect(three.runs.map(({ name }) => name)).toEqual(['seed-0', 'seed-1', 'seed-2']);
  const [alone] = JSON.parse(run('eval', 'three/seed-1', '--episodes', '10', '--json').stdout).agents;
  expect(three.runs[1]).toMatchObject({ meanScore: alone.score.mean, iqm: alone.score.iqm });

  expect(JSON.parse(run('eval', 'of-three/three.json', 'random', '--json').stdout).comparisons).toEqual(
    printed.comparisons,
  );
  expect(run('eval', 'of-three/three.json').stdout).toMatch(/10 episodes.*three \(3 seeds\).*three +seed-2/s);
});

describe('an ONNX policy', () => {
  const best = (values) => values.indexOf(Math.max(...values));
  const logitsOf = (observation) =>
    [-1, 0.25, 0.5, 0.125, 0.75].map((bias, at) => Math.fround(observation[at] + bias));
  const firstFive = ({ observation }) => best(logitsOf(observation));
  const policies = {
    'first-five': firstFive,
    'first-five-unbatched': firstFive,
    'first-five-masked': ({ observation, actionMask }) =>
      best(logitsOf(observation).map((logit, at) => (actionMask[at] ? logit : -Infinity))),
    'last-legal': ({ actionMask }) => actionMask.lastIndexOf(1),
  };

  test('plays the same games as the same rule in TypeScript', async () => {
    run('eval', ...Object.keys(policies).map(model), ...SMALL, '--episodes', '20', '--save', 'onnx');
    for (const [name, act] of Object.entries(policies)) {
      expect(readJson(`onnx/${name}.json`)).toEqual(
        await evaluate({ name, act }, 'PacMan-Small-v0', { episodes: 20 }),
      );
    }
    expect(readJson('onnx/first-five.json').best.actions).not.toEqual(
      readJson('onnx/first-five-masked.json').best.actions,
    );
  });

  test('may name its game, read integers and give the action itself', async () => {
    run('eval', model('state-modulo-five'), '--save', 'modulo.json');
    const agent = { name: 'state-modulo-five', act: ({ observation }) => observation % 5 };
    const options = { observation: 'discrete' };
    expect(readJson('modulo.json')).toEqual(await evaluate(agent, 'PacMan-Tiny-v0', { options }));
  });

  test.each([
    ['seven-inputs', /reads \[7\], but this game gives float32 \[\d+\]/],
    ['batch-of-eight', /fixed at 8/],
    ['echo', /must hold an integer action, or 5 scores/],
    ['bad-options', /must be JSON/],
  ])('%s is refused', (name, message) => expectRefusal(['eval', model(name)], message));

  test('a damaged file is refused', () => {
    writeFileSync(path('cut.onnx'), readFileSync(model('first-five')).subarray(0, 60));
    expectRefusal(['eval', 'cut.onnx', '--save', 'never.json'], /cut.onnx: it is damaged/);
    expect(existsSync(path('never.json'))).toBe(false);
  });
});

describe('solve', () => {
  const known = JSON.parse(readFileSync('test/fixtures/berkeley/values.json', 'utf8')).optimalValue[0];

  test("gives the value of a user's maze, and each agent's gap", () => {
    writeFileSync(path('ring.lay'), known.maze);
    const args = ['solve', 'greedy', '--maze', 'ring.lay', '--discount', String(known.discount)];
    const { value, states, agents } = JSON.parse(run(...args, '--json').stdout);
    expect(value).toBeCloseTo(known.value, 5);
    expect(agents).toEqual([{ name: 'greedy', value: expect.any(Number), gap: value - agents[0].value }]);
    expect(run(...args).stdout).toMatch(
      new RegExp(`has ${states} states.*worth ${known.value}.*greedy`, 's'),
    );
  });

  test.each([
    [['--env', 'PacMan-Classic-v0'], /too big to solve/],
    [['--discount', 'high'], /--discount.*Give a number/],
    [['--discount', '1'], /"discount"/],
  ])('%j is refused', (args, message) => expectRefusal(['solve', ...args], message));
});

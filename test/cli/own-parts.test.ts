// A user's own id and observation, in the commands that play games.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const path = useTemporaryFolder();

const bare = (...args: string[]) =>
  spawnSync(process.execPath, [resolve('dist/cli/main.js'), ...args], { cwd: path(), encoding: 'utf8' });
const run = (...args: string[]) => bare('--import', 'parts.mjs', ...args);
const json = (...args: string[]) => JSON.parse(run(...args, '--json').stdout);

beforeAll(() => {
  const source = `
    import { registerEnv, registerObservation } from '${pathToFileURL(resolve('dist/env/index.js'))}';
    registerObservation('column', { space: { type: 'discrete', n: 64 }, encode({ self }, out) { out[0] = self.x; } });
    const maze = { text: '%%%%%%\\n%P...%\\n%%%%%%' };
    registerEnv('Hall-v0', { base: 'PacMan-Berkeley-v0', options: { maze, observation: 'column', maxSteps: 20 } });`;
  writeFileSync(path('parts.mjs'), source);
  run('train', '--algo', 'q', '--env', 'Hall-v0', '--episodes', '200', '--out', 'table');
});

test('eval plays a trained agent and a planner on them, and saves what was played', () => {
  const { envId, agents } = json(
    'eval',
    'table',
    'search',
    '--episodes',
    '2',
    '--save',
    'kept',
    '--report',
    'r.html',
  );
  expect([envId, ...agents.map(({ meanSteps }) => meanSteps)]).toEqual(['Hall-v0', 3, 3]);
  expect(JSON.parse(readFileSync(path('kept/table.json'), 'utf8')).options).toMatchObject({
    observation: 'column',
    maxSteps: 20,
  });
  expect(readFileSync(path('r.html'), 'utf8')).not.toContain('cannot be shown');
  expect(json('eval', 'kept/table.json', 'greedy').comparisons[0].ties).toBe(2);
});

test('watch and solve take them', () => {
  expect(json('watch', 'table', '--save-replay', 'replay.json')).toMatchObject({ steps: 3, outcome: 'won' });
  expect(json('solve', 'table').agents[0].gap).toBe(0);
});

test("an agent takes its id's observation to another game", () => {
  expect(json('watch', 'table', '--env', 'PacMan-Tiny-v0').envId).toBe('PacMan-Tiny-v0');
});

test('the help lists the observation', () => {
  expect(run('eval', '--help').stdout).toMatch(/team,\s+column/);
});

test.each([
  ['eval', 'table'],
  ['eval', 'kept/table.json'],
  ['watch', 'replay.json'],
])('without the module, %s %s says what is missing and how to load it', (...args) => {
  const { status, stderr } = bare(...args);
  expect(stderr).toMatch(/^error: .*Unknown env id "Hall-v0".*--import FILE/);
  expect(status).toBe(1);
});

test('the commands that train suggests load them too', () => {
  const { stdout } = run('train', '--algo', 'q', '--env', 'Hall-v0', '--episodes', '1', '--out', 'next');
  expect(stdout).toContain('pacman-gym --import parts.mjs watch next');
});

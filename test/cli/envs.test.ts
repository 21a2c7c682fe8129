import { execFileSync } from 'node:child_process';
import { describeEnv } from '../../env/index.js';

const IDS = 'Classic Small Procedural Arcade Tiny Berkeley Kata Duel Lonely Patrol Cells'
  .split(' ')
  .map((name) => `PacMan-${name}-v0`);
const envs = (...args: string[]) =>
  execFileSync(process.execPath, ['dist/cli/main.js', 'envs', ...args], { encoding: 'utf8' });

test('lists every id with its rules', () => {
  const rows = envs()
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.split(/ +/, 2));
  expect(rows).toEqual(IDS.map((id) => [id, describeEnv(id).ruleSet]));
});

test('--json gives each with its defaults', () => {
  expect(JSON.parse(envs('--json'))).toEqual(IDS.map(describeEnv));
});

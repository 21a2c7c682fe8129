import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const path = useTemporaryFolder();
const run = (line: string) =>
  spawnSync(process.execPath, [resolve('dist/cli/main.js'), ...line.split(' ')], {
    cwd: path(),
    encoding: 'utf8',
  });

beforeAll(() => {
  writeFileSync(path('hall.lay'), '\uFEFF%%%%%%\r\n%P  .%\r\n%%%%%%\r\n', 'utf16le');
  const train = 'train --algo q --env PacMan-Berkeley-v0 --maze hall.lay --episodes 100';
  run(`${train} --out a/run`);
  run(`${train} --out b/run --hyper discount=0.5`);
  // As an editor on Windows may save it.
  writeFileSync(path('b/run/agent.json'), `\uFEFF${readFileSync(path('b/run/agent.json'))}`);
});

test('runs are measured on their own maze, and namesakes go by their paths', () => {
  const { stdout, stderr } = run('solve a/run b/run --discount 0.5');
  const best = -1 - 0.5 + 0.25 * 509;
  expect(stdout).toContain("PacMan-Berkeley-v0 on the agent's maze has");
  expect(stdout).toMatch(new RegExp(`a/run +${best}0 +0.000 +0.00%\nb/run +${best}0`));
  expect(stderr).toBe('');
});

test('a run that learned with another discount than the default is pointed out', () => {
  const { stdout, stderr } = run('solve a/run b/run --maze hall.lay');
  expect(stdout).toContain('on hall.lay has');
  expect(stderr).toBe('note: b/run learned with discount 0.5, and is measured with 0.99. See --discount.\n');
});

test('a maze in the place of an agent is refused with the flag to use', () => {
  expect(run('solve hall.lay')).toMatchObject({
    status: 1,
    stderr: 'error: hall.lay is not an agent. Give a maze file after --maze.\n',
  });
});

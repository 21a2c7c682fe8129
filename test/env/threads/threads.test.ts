import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

function run(scenario, settings = {}, nodeFlags: string[] = []) {
  const args = [...nodeFlags, join(__dirname, 'scenarios.mjs'), scenario, JSON.stringify(settings)];
  return execFileSync(process.execPath, args, { encoding: 'utf8', timeout: 100_000 }).trim();
}

test.each([
  { id: 'PacMan-Classic-v0', count: 37, threads: 2, options: { maxSteps: 60 } },
  {
    id: 'PacMan-Small-v0',
    count: 10,
    threads: 3,
    options: { observation: 'grid', autoresetMode: 'same-step' },
  },
  { id: 'PacMan-Procedural-v0', count: 9, threads: 2, options: { maxSteps: 20, frameStack: 2, copy: true } },
  {
    id: 'PacMan-Tiny-v0',
    count: 3,
    threads: 8,
    options: { observation: 'discrete', autoresetMode: 'disabled' },
  },
  { id: 'PacMan-Duel-v0', count: 4, threads: 1, options: { observation: 'vector' } },
])('$count games of $id on $threads threads are those of makeVec', (settings) => {
  expect(run('same', settings)).toBe('done');
});

test("a user's own id and observation play on threads", () => {
  expect(run('ownParts')).toBe('done');
});

test('teams and variants on threads are those of makeParallelVec', () => {
  expect(run('team')).toBe('done');
});

test('a mistake names its cause, and changes no game on any thread', () => {
  expect(run('mistakes')).toBe('done');
});

test('a worker that dies in mid-step is an error, not a hang', () => {
  expect(run('death', {}, ['--require', join(__dirname, 'die.cjs')])).toBe('done');
});

test('a batch that is never closed lets the process end', () => {
  expect(run('forgotten')).toBe('done');
});

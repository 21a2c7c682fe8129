import { spawnSync } from 'node:child_process';
import { make, makeVec, verifyReplay } from '../../../env/index.js';
import { refusal } from '../helpers.js';

const openState = (side: number) => ({
  pacman: [0, 0, 'right'],
  map: [side, side, Array(side).fill(Array(side).fill(2))],
});

test("given states' mazes count together, for as long as a game is on them", () => {
  const envs = makeVec('PacMan-Small-v0', 3, { memoryLimit: 5e6 });
  const resetOne = (game, state?) =>
    envs.reset({ seed: 0, state, mask: [0, 1, 2].map((each) => each === game) });
  const before = envs.memoryBytes;
  resetOne(0, openState(100));
  resetOne(1, openState(100));
  expect(envs.memoryBytes).toBeGreaterThan(before + 3e6);
  expect(refusal(() => resetOne(2, openState(100)))).toMatch(/raise memoryLimit/);
  resetOne(0);
  resetOne(2, openState(100));
  expect(envs.memoryBytes).toBeLessThan(5e6);
});

test("a state's long lists count, however small its maze", () => {
  const env = make('PacMan-Small-v0', { memoryLimit: 1e6 });
  const state = { ...openState(5), doors: Array(20_000).fill([3, 3]) };
  expect(refusal(() => env.reset({ state }))).toMatch(/raise memoryLimit/);
});

test('an episode outlives its replay log, and a new replay can start', () => {
  const options = { maxSteps: 1e6, observation: 'vector' };
  const memoryLimit = make('PacMan-Cells-v0', options).memoryBytes + 3000;
  const env = make('PacMan-Cells-v0', { ...options, memoryLimit });
  env.reset({ seed: 0 });
  const wait = (steps) => Array.from({ length: steps }, () => env.step(0));
  wait(1000);
  expect([env.memoryBytes, verifyReplay(env.replay()).steps]).toEqual([memoryLimit, 1000]);
  wait(1);
  expect(refusal(() => env.replay())).toMatch(/1001 steps are too many.*restore\(snapshot\(\)\)/);
  env.restore(env.snapshot());
  wait(5);
  expect(verifyReplay(env.replay()).steps).toBe(5);
});

test('a list of mazes is refused at the first that shows it to be too large', () => {
  const large = { text: JSON.stringify(openState(100)) };
  const maze = [large, ...Array(99).fill({ text: 'not a maze' })];
  expect(refusal(() => make('PacMan-Kata-v0', { maze, memoryLimit: 1e7 }))).toMatch(/raise memoryLimit/);
});

test.each([
  [
    'threads',
    "(await import('./dist/env/threads/index.js')).makeThreadedVec('PacMan-Classic-v0', 64, { threads: 2 })",
  ],
  [
    'a batch',
    "(await import('./dist/env/index.js')).makeVec('PacMan-Classic-v0', 1024, { observation: { type: 'pixels', width: 2000, height: 2000 }, memoryLimit: 1e10 })",
  ],
])('memory that the system refuses for %s is an error with the fix', (_, code) => {
  const script = 'ulimit -v 3000000; exec "$0" --input-type=module -e "$1"';
  const { stderr } = spawnSync('bash', ['-c', script, process.execPath, code], { encoding: 'utf8' });
  expect(stderr).toMatch(/^PacmanGymError: The system refused about [\d.]+ MB.*ulimit/m);
});

test('variants count', () => {
  const variants = Array.from({ length: 1000 }, (_, lives) => ({ rules: { lives: 1 + lives } }));
  expect(refusal(() => makeVec('PacMan-Small-v0', 2, { variants, memoryLimit: 2e6 }))).toMatch(
    /raise memoryLimit/,
  );
});

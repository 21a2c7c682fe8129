import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { loadAgent } from '../../../agents/load.js';
import { findLatestRun } from '../../../agents/training/run-folder.js';
import { runsOfSeeds } from '../../../agents/training/seeds-file.js';
import { train, trainWith } from '../../../agents/training/train.js';
import { useTemporaryFolder } from '../temporary-folder.js';
import { agentText, QUICK } from './runs.js';

const path = useTemporaryFolder();
const TABLE = { algo: 'q', env: 'PacMan-Tiny-v0', episodes: 20, evalEpisodes: 0 } as const;
const agentsOf = (folder: string) => runsOfSeeds(folder)!.map(agentText);

/** Stops as the second seed's run begins. */
function trainUntilSecond(options) {
  const stop = new AbortController();
  let started = 0;
  return trainWith({ ...options, signal: stop.signal }, { onStart: () => ++started === 2 && stop.abort() });
}

test('each run is the one that its seed gives alone', async () => {
  const out = path('three');
  const { runs } = await train({ ...QUICK, steps: 512, seed: 5, seeds: 3, out });
  expect(readdirSync(out)).toEqual(['curve.svg', 'seed-5', 'seed-6', 'seed-7', 'seeds.json']);
  expect(runs!.map((run) => run.out)).toEqual(runsOfSeeds(out));
  await train({ ...QUICK, steps: 512, seed: 6, out: path('alone') });
  expect(agentsOf(out)[1]).toBe(agentText(path('alone')));
  expect(new Set(agentsOf(out).map((text) => JSON.parse(text).policy.model.weightData)).size).toBe(3);
  expect(readFileSync(`${out}/curve.svg`, 'utf8')).toMatch(/3 seeds[^]*<polygon/);
  await expect(loadAgent(out)).rejects.toThrow(`Name one, such as ${path('three', 'seed-5')}`);
});

test('a word is a seed too, and no folder is needed', async () => {
  const { runs } = await train({ ...TABLE, seed: 'a/b', seeds: 2 });
  expect(runs!.map(({ seed }) => seed)).toEqual(['a/b', 'a/b-1']);
});

test('a stopped folder is no entrant, and resumes to the same agents, even if the one it started from is gone', async () => {
  await train({ ...TABLE, seed: 9, out: path('source') });
  const options = { from: path('source'), episodes: 20, seeds: 3, evalEpisodes: 0 };
  await train({ ...options, out: path('straight') });
  const out = path('latest', 'stopped');
  expect(await trainUntilSecond({ ...options, out })).toMatchObject({
    interrupted: true,
    runs: { length: 2 },
  });
  expect(() => runsOfSeeds(out)).toThrow('Only 1 of the 3 runs');
  expect(findLatestRun(path('latest'))).toBe(out);

  rmSync(path('source'), { recursive: true });
  expect(await train({ out, resume: true })).toMatchObject({ interrupted: false, runs: { length: 3 } });
  expect(agentsOf(out)).toEqual(agentsOf(path('straight')));
});

test('a finished folder takes more seeds or a larger budget, but not fewer or less', async () => {
  const out = path('more');
  await train({ ...TABLE, seeds: 2, out });
  await train({ out, resume: true, seeds: 3 });
  expect(runsOfSeeds(out)).toHaveLength(3);
  await trainUntilSecond({ out, resume: true, episodes: 30 });
  expect(() => runsOfSeeds(out)).toThrow('Only 1 of the 3 runs');
  const { runs } = await train({ out, resume: true });
  expect(runs!.map(({ episodes, heldOut }) => [episodes, heldOut])).toEqual(Array(3).fill([30, undefined]));

  await expect(train({ out, resume: true, seeds: 2 })).rejects.toThrow('began with 3 seeds');
  await expect(train({ out, resume: true, episodes: 25 })).rejects.toThrow('gives each run 30 episodes');
  await expect(train({ out, resume: true, seed: 1 })).rejects.toThrow('began with seed "0"');
  expect(runsOfSeeds(out)).toHaveLength(3);
});

test('a folder is replaced only when asked, with nothing left of the old runs, and other files are kept', async () => {
  const out = path('replaced');
  await train({ ...TABLE, seeds: 3, out });
  writeFileSync(`${out}/seed-2/notes.txt`, 'mine');
  const before = agentsOf(out);
  await expect(train({ ...TABLE, out })).rejects.toThrow('already holds a run');
  await expect(
    train({ ...TABLE, out, seeds: 2, overwrite: true, hyperparameters: { x: 1 } }),
  ).rejects.toThrow('"x"');
  expect(agentsOf(out)).toEqual(before);

  await train({ ...TABLE, seeds: 1, out, overwrite: true });
  expect(readdirSync(out)).toEqual(['curve.svg', 'seed-0', 'seed-2', 'seeds.json']);
  expect(readdirSync(`${out}/seed-2`)).toEqual(['notes.txt']);
  await train({ ...TABLE, out, overwrite: true });
  expect(readdirSync(out).filter((name) => name.startsWith('seed'))).toEqual(['seed-2']);
  await expect(train({ out, resume: true, seeds: 2 })).rejects.toThrow('holds a single run');
  await train({ ...TABLE, seeds: 1, out, overwrite: true });
  expect(readdirSync(out)).toEqual(['curve.svg', 'seed-0', 'seed-2', 'seeds.json']);
});

test("a run that is already in a seed's place is found before any training", async () => {
  await train({ ...TABLE, out: path('by-hand', 'seed-1') });
  await expect(train({ ...TABLE, seeds: 2, out: path('by-hand') })).rejects.toThrow(
    'seed-1 already holds a run',
  );
  expect(readdirSync(path('by-hand'))).toEqual(['seed-1']);
});

test.each([
  ['{"format":"pacman-gym-seeds","version":1,"runs":["../other"],"finished":1}', 'is damaged'],
  ['{"format":"pacman-gym-seeds","version":2}', 'newer format 2'],
  ['[', 'is damaged'],
])('a seeds.json of %s is refused', (text, reason) => {
  mkdirSync(path('bad'), { recursive: true });
  writeFileSync(path('bad', 'seeds.json'), text);
  expect(() => runsOfSeeds(path('bad'))).toThrow(reason);
});

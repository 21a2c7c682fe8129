import { readFileSync } from 'node:fs';
import { evaluate } from '../../../agents/evaluate.js';
import { train } from '../../../agents/training/train.js';
import { makeVec } from '../../../env/index.js';
import { useTemporaryFolder } from '../temporary-folder.js';
import { abortAfter, agentText, logOf, QUICK } from './runs.js';

const path = useTemporaryFolder();
const evaluatedAt = (run: string) => logOf(run).flatMap(({ steps, heldOut }) => (heldOut ? steps : []));

test.each([
  ['ppo', QUICK],
  [
    'dqn',
    { ...QUICK, hyperparameters: { games: 8, bufferSize: 400, warmUpSteps: 16, batchSize: 8, hidden: [8] } },
  ],
  ['q', { env: 'PacMan-Tiny-v0', steps: 2048 }],
] as const)('evaluating leaves the weights of %s as they would be without it', async (algo, options) => {
  await train({ ...options, algo, out: path(algo), evalEvery: 512, evalEpisodes: 2 });
  const without = await train({ ...options, algo, out: path(`${algo}-without`), evalEpisodes: 0 });
  expect(evaluatedAt(path(algo))).toHaveLength(4);
  expect([without.heldOut, evaluatedAt(without.out!)]).toEqual([undefined, []]);
  expect(agentText(path(algo))).toBe(agentText(without.out!));
});

test('by default it comes during a run and at its end, in the metrics, TensorBoard and the curve', async () => {
  const out = path('default');
  const { heldOut } = await train({ ...QUICK, out });
  expect([evaluatedAt(out)[0], evaluatedAt(out).at(-1)]).toEqual([256, 2048]);
  expect(heldOut).toEqual({ ...logOf(out).at(-1).heldOut, steps: 2048, episodes: 32 });
  expect(readFileSync(`${out}/events.out.tfevents.pacman-gym`, 'latin1')).toContain('heldOut/meanScore');
  expect(readFileSync(`${out}/curve.svg`, 'utf8')).toContain('Held out');
});

test.each([
  ['train', 'test'],
  ['test', 'train'],
] as const)('a run on one maze of the %s pool is evaluated on the whole %s pool', async (trained, split) => {
  const envOptions = { split: trained, mazeCount: 1, maxSteps: 60 };
  const { agent, heldOut } = await train({ ...QUICK, env: 'PacMan-Procedural-v0', envOptions, steps: 1 });
  const play = (seed?: string) => evaluate(agent, undefined, { episodes: 32, seed, options: { split } });
  const results = await play('during-training');
  expect(new Set(results.episodes.map(({ mazeId }) => mazeId)).size).toBe(32);
  expect(heldOut).toMatchObject({ meanScore: results.score.mean, meanReward: results.meanReward });
  expect(heldOut!.meanScore).not.toBe((await play()).score.mean);
});

test('a resumed run keeps its interval', async () => {
  const out = path('resumed');
  await train({ ...QUICK, out, steps: 512, evalEvery: 512, evalEpisodes: 3 });
  expect((await train({ out, resume: true, steps: 1536 })).heldOut).toMatchObject({ episodes: 3 });
  expect(evaluatedAt(out)).toEqual([512, 1024, 1536]);
});

/** A network that has hardly trained walks into a wall, and no ghost comes to end the game. */
const ENDLESS = { ...QUICK, steps: 1, envOptions: { numGhosts: 0, maxSteps: 2 ** 31 - 1 } };

test('an evaluation that never ends is dropped, and can be stopped', async () => {
  for (const options of [{}, { evalEpisodes: 1, signal: abortAfter(1) }]) {
    const { progress, heldOut } = await train({ ...ENDLESS, ...options });
    expect([progress, heldOut]).toEqual([1, undefined]);
  }
});

test('a memory limit that training fits does not stop the evaluation', async () => {
  const envOptions = { observation: 'pixels', maxSteps: 3 } as const;
  const memoryLimit = makeVec(QUICK.env, 4, envOptions).memoryBytes;
  const hyperparameters = { games: 1, rolloutSteps: 2, network: 'mlp', hidden: [1] };
  const { heldOut } = await train({
    ...QUICK,
    envOptions: { ...envOptions, memoryLimit },
    hyperparameters,
    steps: 1,
  });
  expect(heldOut).toMatchObject({ episodes: 32 });
});

test('an interval with no episodes is refused', async () => {
  await expect(train({ ...QUICK, evalEvery: 5, evalEpisodes: 0 })).rejects.toThrow('they have 0 episodes');
});

import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import * as tf from '@tensorflow/tfjs';
import { toTensor } from '../../../agents/tfjs/index.js';
import { train, trainWith } from '../../../agents/training/train.js';
import { make } from '../../../env/index.js';
import { useTemporaryFolder } from '../temporary-folder.js';
import * as runs from './runs.js';

const path = useTemporaryFolder();
const read = (...names: string[]) => readFileSync(path(...names), 'utf8');
const contents = (run: string) => readdirSync(path(run)).map((file) => [file, read(run, file)]);
const logOf = (run: string) => runs.logOf(path(run));
const QUICK = { ...runs.QUICK, backend: 'wasm', evalEpisodes: 0 } as const;

test('a run leaves an agent, a checkpoint, metrics and a picture', async () => {
  const result = await train({ ...QUICK, out: path('whole') });
  expect(result).toMatchObject({
    steps: 2048,
    progress: 1,
    backend: 'wasm',
    interrupted: false,
    agent: { name: 'whole' },
  });
  expect(readdirSync(path('whole')).sort()).toEqual([
    'agent.json',
    'checkpoint.bin',
    'curve.svg',
    'events.out.tfevents.pacman-gym',
    'metrics.jsonl',
    'model.json',
    'weights.bin',
  ]);
  const log = logOf('whole');
  expect(log.map(({ steps }) => steps)).toEqual([256, 512, 768, 1024, 1280, 1536, 1792, 2048]);
  expect(log[0]).toMatchObject({ episodes: 0, meanSteps: null });
  expect(log[7]).toMatchObject({
    episodes: 96,
    meanSteps: 20,
    clearRate: 0,
    meanScore: result.meanScore,
    entropy: result.losses.entropy,
  });
  expect(result.meanScore).toBeGreaterThan(10);
  expect(/points="(.*)"/.exec(read('whole', 'curve.svg'))![1].split(' ')).toHaveLength(7);
});

test('model.json is a standard TF.js model with our metadata', async () => {
  const { agent } = await train({ ...QUICK, out: path('standard') });
  const weights = new Uint8Array(readFileSync(path('standard', 'weights.bin')));
  const fetchFunc = async () =>
    ({
      ok: true,
      json: async () => JSON.parse(read('standard', 'model.json')),
      arrayBuffer: async () => weights.buffer,
    }) as Response;
  const model = await tf.loadLayersModel(tf.io.http('http://localhost/model.json', { fetchFunc }));
  const { envId, envOptions, observationSpace, rewardScale } = (model.getUserDefinedMetadata() as never)
    .pacmanGym;

  const env = make(envId, envOptions);
  const { observation } = env.reset({ seed: 0 });
  const [, value] = model.predict(toTensor(observation, observationSpace)) as tf.Tensor[];
  expect(value.dataSync()[0] * rewardScale).toBe(
    agent.explain!({ observation, actionMask: env.actionMask() } as never).value,
  );
});

test('each kind of budget ends a run', async () => {
  const { steps, ...rest } = QUICK;
  expect(await train({ ...rest, steps: steps + 1 })).toMatchObject({ steps: steps + 256, out: undefined });
  expect(await train({ ...rest, episodes: 32 })).toMatchObject({ episodes: 32, steps: 768 });
  expect((await train({ ...rest, seconds: 0.1 })).seconds).toBeGreaterThanOrEqual(0.1);
});

test('a stopped run resumes to the same file as one that never stopped', async () => {
  await train({ ...QUICK, out: path('straight') });
  const out = path('stopped');
  expect(await train({ ...QUICK, out, signal: runs.abortAfter(3) })).toMatchObject({
    steps: 768,
    interrupted: true,
  });
  // What a kill can leave behind: lines after the checkpoint, half a line, and half a file.
  appendFileSync(path('stopped', 'metrics.jsonl'), '{"steps":1024}\n{"ste');
  writeFileSync(path('stopped', 'checkpoint.bin.12345'), 'half');

  expect(await train({ out, resume: true })).toMatchObject({ steps: 2048, interrupted: false });
  expect(read('stopped', 'agent.json')).toBe(read('straight', 'agent.json'));
  const figures = (run: string) =>
    logOf(run).map(({ steps, meanScore, valueLoss }) => [steps, meanScore, valueLoss]);
  expect(figures('stopped')).toEqual(figures('straight'));
  expect(readdirSync(path('stopped'))).toEqual(readdirSync(path('straight')));
});

test('a finished run goes further with a larger budget, but with no other change', async () => {
  const out = path('further');
  await train({ ...QUICK, out });
  expect(await train({ ...QUICK, out, resume: true })).toMatchObject({ steps: 2048 });
  expect(await train({ out, resume: true, steps: 2560 })).toMatchObject({ steps: 2560 });

  const before = contents('further');
  const refusal = (options) => expect(train({ out, resume: true, ...options })).rejects;
  await refusal({ seed: 1 }).toThrow('This run began with seed "0", so it cannot resume with "1"');
  await refusal({ algo: 'dqn' }).toThrow('began with algo "ppo"');
  await refusal({ env: 'PacMan-Classic-v0' }).toThrow('began with env "PacMan-Small-v0"');
  await refusal({ envOptions: { observation: 'grid' } }).toThrow('began with the default observation');
  await refusal({ hyperparameters: { games: 8 } }).toThrow('began with games 16');
  expect(contents('further')).toEqual(before);
});

test('a run resumes with its own options in another order', async () => {
  const options = { algo: 'q', env: 'PacMan-Tiny-v0', out: path('reordered') } as const;
  await train({ ...options, episodes: 1, envOptions: { rewards: { dot: 1, death: -2 } } });
  const envOptions = { rewards: { death: -2, dot: 1 } };
  expect(await train({ ...options, episodes: 2, envOptions, resume: true })).toMatchObject({ episodes: 2 });
});

test('a run is replaced only when asked, and other files are kept', async () => {
  const out = path('kept');
  mkdirSync(out);
  writeFileSync(path('kept', 'notes.txt'), 'mine');
  await train({ ...QUICK, out });
  const before = contents('kept');
  await expect(train({ ...QUICK, out, seed: 1 })).rejects.toThrow('already holds a run. Add --resume');
  await expect(train({ ...QUICK, out, overwrite: true, env: 'PacMan-Smol-v0' })).rejects.toThrow(
    'PacMan-Small-v0',
  );
  expect(contents('kept')).toEqual(before);

  await train({ ...QUICK, out, steps: 256, overwrite: true });
  expect(logOf('kept')).toHaveLength(1);
  expect(read('kept', 'notes.txt')).toBe('mine');
});

test("a user's file with one of our names is not replaced", async () => {
  mkdirSync(path('theirs'));
  writeFileSync(path('theirs', 'model.json'), 'mine');
  await expect(train({ ...QUICK, out: path('theirs') })).rejects.toThrow('already holds model.json');
  expect(contents('theirs')).toEqual([['model.json', 'mine']]);
});

test('a second run in a folder is refused while the first lives, and the first is none the worse', async () => {
  const out = path('shared');
  const stop = new AbortController();
  let onStart;
  const started = new Promise((resolve) => (onStart = resolve));
  const first = trainWith({ ...QUICK, steps: 1e9, out, signal: stop.signal }, { onStart });
  await started;
  for (const options of [{}, { resume: true }, { overwrite: true }])
    await expect(train({ ...options, out })).rejects.toThrow(`Another run is training in ${out}`);
  stop.abort();
  const { steps } = await first;
  expect(await train({ out, resume: true, steps: steps + 1 })).toMatchObject({ steps: steps + 256 });
});

test('a damaged or newer checkpoint is refused, and left as it is', async () => {
  await train({ ...QUICK, steps: 1, out: path('damaged') });
  const file = path('damaged', 'checkpoint.bin');
  const good = readFileSync(file);
  for (const [bytes, reason] of [
    [good.subarray(0, -1), 'is damaged'],
    [Buffer.from(good).fill(7, 900, 904), 'is damaged'],
    [Buffer.alloc(0), 'is damaged'],
    [Buffer.from('pacman-gym-checkpoint 3 ...\n'), 'has the newer format 3'],
  ] as const) {
    writeFileSync(file, bytes);
    await expect(train({ out: path('damaged'), resume: true })).rejects.toThrow(`${file} ${reason}`);
    expect(readFileSync(file).equals(bytes)).toBe(true);
  }
});

test.each([
  [{ learningRate: 1 }, 'Put it in `hyperparameters`'],
  [{ frameSkip: 2 }, 'Put it in `envOptions`'],
  [{ rewards: {} }, 'Give weights as `envOptions: { rewards }`'],
  [{ envOptions: { rewards: () => 1 } }, 'a function as `reward`'],
  [{ model: () => 1 }, 'Give it to trainPpo'],
  [{ steps: 0 }, 'Bad training option "steps": 0'],
  [{ steps: 1.5 }, 'Bad training option "steps": 1.5'],
  [{ steps: 10, seconds: 10 }, 'Got both steps and seconds'],
  [{ seed: -1 }, 'Bad training option "seed": -1'],
  [{ algo: 'pop' }, 'Did you mean "ppo"?'],
  [{ step: 10 }, 'Did you mean "steps"?'],
  [{ resume: true }, 'There is no run to resume'],
  [{ resume: true, out: path('absent') }, 'There is no checkpoint in'],
  [{ resume: true, overwrite: true, out: path('absent') }, 'both resumed and overwritten'],
])('refuses %j', async (options, message) => {
  await expect(train(options as never)).rejects.toThrow(message);
});

// Opens what each release stored. The samples and their records are frozen: mend the reader, never a sample.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import {
  compareResults,
  evaluate,
  loadAgent,
  loadGhosts,
  loadResults,
  renderReport,
  train,
} from '../../agents/index.js';
import { toTensor, useBackend } from '../../agents/tfjs/index.js';
import { ALGORITHM_NAMES } from '../../agents/training/algorithms.js';
import { readKeyPair, readPublicKey } from '../../bridge/index.js';
import { make, parseMaze, playReplay, verifyReplay } from '../../env/index.js';
import { verifySubmission } from '../../evaluation/benchmark/verify.js';
import { allGames } from '../../playground/games.js';
import { BestScores } from '../../playground/play/scores.js';
import { useTemporaryFolder } from '../agents/temporary-folder.js';
import { Client, startServer } from '../bridge/client.js';
import { accountOfAgent, accountOfSnapshot, accountOfState, accountOfTeam } from './accounts.js';

// The page imports the built package by name, which jest cannot load.
jest.mock('pacman-gym', () => jest.requireActual('../../env/index.js'), { virtual: true });

const FIXTURES = 'test/release/fixtures';
const RELEASES = readdirSync(FIXTURES).filter((name) => /^\d/.test(name));
const path = useTemporaryFolder();

const readJson = (file: string) => JSON.parse(readFileSync(file, 'utf8'));
const readLog = (run: string) =>
  readFileSync(join(run, 'metrics.jsonl'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

/** A network's arithmetic may round otherwise under another Node or TF.js. */
const roughly = ({ moves, value }) => ({ moves, value: value && expect.closeTo(value, 3) });

const loadSide = (folder: string, player?: string) => (player === 'ghosts' ? loadGhosts : loadAgent)(folder);
const accountOf = (agent) => (agent.player === 'ghosts' ? accountOfTeam : accountOfAgent)(agent);

beforeAll(() => useBackend('wasm'));

test('every algorithm has a sample', () => {
  const runs = RELEASES.flatMap((release) =>
    Object.values(readJson(join(FIXTURES, release, 'records.json')).training),
  );
  expect(new Set(runs.map(({ algo }) => algo))).toEqual(new Set(ALGORITHM_NAMES));
});

function samplesOf(release: string) {
  const sample = (...names: string[]) => join(FIXTURES, release, ...names);
  const records = readJson(sample('records.json'));
  // Named by the files, so that a sample with no record fails.
  const each = (folder: string) => readdirSync(sample(folder)).map((name) => [name, records[folder][name]]);
  return { sample, records, each };
}

describe.each(RELEASES)('from release %s', (release) => {
  const { sample, records, each } = samplesOf(release);

  describe.each(each('training'))('the training folder %s', (name, record) => {
    const folder = sample('training', name);

    test('holds an agent that plays its recorded moves', async () => {
      const agent = await loadSide(folder, record.player);
      const { envId, envOptions, observationSpace } = readJson(join(folder, 'agent.json'));
      // A team plays without the rewards that trained it.
      delete envOptions.ghostRewards;
      expect(agent).toMatchObject({ envId, envOptions, observationSpace });
      expect(await accountOf(agent)).toEqual(roughly(record.agent));
    });

    test('resumes, and ends as the run did that never stopped', async () => {
      const out = path(release, name);
      cpSync(folder, out, { recursive: true });
      const { agent, ghosts, ...result } = await train({ out, resume: true });
      expect(result).toMatchObject(record.resumed.metrics);
      expect(await accountOf(agent)).toEqual(roughly(record.resumed.agent));
      expect(ghosts && (await accountOfTeam(ghosts))).toEqual(record.resumed.ghosts);

      const before = readLog(folder);
      expect(before.at(-1).steps).toBeLessThan(result.steps);
      expect(readLog(out).slice(0, before.length)).toMatchObject(before);
    });
  });

  test("a run's model.json opens in TF.js alone", async () => {
    const { weightsManifest, ...json } = readJson(sample('training', 'ppo', 'model.json'));
    const [{ paths, weights: weightSpecs }] = weightsManifest;
    const weightData = new Uint8Array(readFileSync(sample('training', 'ppo', paths[0]))).buffer;
    const model = await tf.loadLayersModel(tf.io.fromMemory({ ...json, weightSpecs, weightData }));
    const { envId, envOptions, observationSpace, rewardScale } = json.userDefinedMetadata.pacmanGym;
    const { observation } = make(envId, envOptions).reset({ seed: 0 });
    const [, value] = model.predict(toTensor(observation, observationSpace)) as tf.Tensor[];
    expect(value.dataSync()[0] * rewardScale).toBeCloseTo(records.training.ppo.agent.value, 3);
  });

  test.each(each('snapshots'))('the snapshot %s restores, and goes on as it did', (name, record) => {
    expect(accountOfSnapshot(readFileSync(sample('snapshots', name)), record)).toMatchObject(record.account);
  });

  test.each(each('replays'))('the replay %s plays to its recorded end', (name, { state, ...ending }) => {
    const text = readFileSync(sample('replays', name), 'utf8');
    expect(verifyReplay(text)).toMatchObject(ending);
    expect(accountOfState([...playReplay(text)].at(-1).env.state())).toMatchObject(state);
  });
});

describe('formats that release 0.1.0 began', () => {
  const { sample, each } = samplesOf('0.1.0');

  test('saved results read back, compare with new ones, and make a report', async () => {
    const { version, best, worst, ...stored } = readJson(sample('results.json'));
    const results = await loadResults(sample('results.json'));
    expect(results).toMatchObject(stored);
    expect(results.version).toBeGreaterThanOrEqual(version);
    expect([results.best.actions, results.worst.actions]).toEqual([best.actions, worst.actions]);
    expect([results.best, results.worst].map((replay) => verifyReplay(replay).score)).toEqual([
      stored.score.max,
      stored.score.min,
    ]);

    const { envId, options, seed, episodes } = results;
    const agent = await loadAgent(sample('training', 'ppo'));
    const again = await evaluate(agent, envId, { options, seed, episodes: episodes.length });
    expect(again.episodes).toMatchObject(episodes);
    expect(compareResults(results, again).ties).toBe(episodes.length);
    expect(renderReport([results]).match(/<figure data-frames/g)).toHaveLength(2);
  });

  test('best scores show under their games and levels, and stay when one is added', () => {
    const storage = new Map([['pacman-gym/best-scores', readFileSync(sample('best-scores.json'), 'utf8')]]);
    const scores = new BestScores(() => ({
      getItem: (key) => storage.get(key) ?? null,
      setItem: (key, value) => void storage.set(key, value),
    }));
    const shown = () => new Set(allGames().flatMap((game) => scores.of(game)));
    const stored = readJson(sample('best-scores.json')).scores;
    expect(shown()).toEqual(new Set(stored));

    const { id, level } = allGames()[0];
    scores.add({ id, level }, 'new', 1);
    expect(shown()).toEqual(new Set([...stored, { id, level, name: 'new', score: 1 }]));
    expect(scores.problem).toBeUndefined();
  });

  test.each(each('onnx'))('the ONNX policy %s is read with its metadata', (name, record) => {
    const args = ['dist/cli/main.js', 'eval', sample('onnx', name), '--episodes', '3', '--json'];
    expect(JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }))).toMatchObject(record);
  });

  test.each(each('mazes'))('the maze %s reads the same', (name, record) => {
    const { cells, barriers = [], ...rest } = parseMaze(readFileSync(sample('mazes', name)));
    expect({ ...rest, cells: cells.join(''), barriers: barriers.join() }).toMatchObject(record);
  });

  test('key files let their owner into a server', async () => {
    const keys = readKeyPair(sample('keys', 'example.key'));
    const allowed = readPublicKey(sample('keys', 'example.pub'));
    const curve = { serverKeys: keys, allowedKeys: [allowed] };
    const { address } = await startServer({ bind: 'tcp://127.0.0.1:*', curve });
    const own = { curveServerKey: allowed, curvePublicKey: keys.publicKey, curveSecretKey: keys.secretKey };
    expect(await new Client(address, own).start()).toEqual(expect.any(String));
  });
});

describe('formats that release 0.2.0 began or changed', () => {
  const { sample, records, each } = samplesOf('0.2.0');

  test('a folder of seeds resumes, and each run ends as it did with no stop', async () => {
    const out = path('seeds');
    cpSync(sample('seeds'), out, { recursive: true });
    const { runs } = await train({ out, resume: true });
    expect(await Promise.all(runs.map(({ agent }) => accountOfAgent(agent)))).toEqual(
      records.seeds.map(roughly),
    );
  });

  test.each(each('results'))('the results %s read back, and their replays verify', async (name, record) => {
    const results = await loadResults(sample('results', name));
    expect(results).toMatchObject({ ...readJson(sample('results', name)), ...record });
    expect(verifyReplay(results.best).score).toBe(results.score.max);
  });

  test("a benchmark's result file verifies to its recorded score", () => {
    expect(verifySubmission(readFileSync(sample('benchmark.json'), 'utf8'))).toMatchObject(records.benchmark);
  });
});

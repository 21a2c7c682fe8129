import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { builtInAgent } from '../../agents/built-in.js';
import { evaluate } from '../../agents/evaluate.js';
import { makeFor, playEpisode } from '../../agents/play.js';
import { loadResults, saveResults } from '../../agents/results-file.js';
import { evaluationSeed } from '../../evaluation/index.js';
import { make } from '../../env/index.js';

const SMALL = 'PacMan-Small-v0';
const random = builtInAgent('random');
const idle = { name: 'idle', act: () => 0 };

test("an agent's own chance repeats exactly, in any batch and when it is watched", async () => {
  const results = await evaluate(random, SMALL, { episodes: 6 });
  expect(await evaluate(random, SMALL, { episodes: 6, batchSize: 4 })).toEqual(results);
  expect((await evaluate(random, SMALL, { episodes: 6, seed: 1 })).episodes).not.toEqual(results.episodes);

  const moments = [];
  for await (const moment of playEpisode(random, makeFor(random, SMALL), evaluationSeed(0, 5)))
    moments.push(moment);
  expect(moments[0]).toMatchObject({ action: null, done: false });
  expect(moments).toHaveLength(results.episodes[5].steps + 1);
  expect(moments.at(-1)).toMatchObject({ done: true, info: { score: results.episodes[5].score } });
});

test('act, an async act and actAll play the same games', async () => {
  const options = { observation: 'discrete' };
  const act = ({ observation }) => observation % 5;
  const agents = [
    { name: 'a', act },
    { name: 'a', act: async (turn) => act(turn) },
    { name: 'a', act: () => 0, actAll: ({ observations }) => observations.map((state) => state % 5) },
  ];
  const [first, ...others] = await Promise.all(
    agents.map((agent) => evaluate(agent, 'PacMan-Tiny-v0', { options })),
  );
  expect(others).toEqual([first, first]);
  expect(first.episodes).toHaveLength(100);
});

test('progress counts up to the number of episodes', async () => {
  const seen = [];
  await evaluate(random, 'PacMan-Tiny-v0', {
    episodes: 3,
    onProgress: (...counts) => seen.push(counts.join('/')),
  });
  expect(seen).toEqual(['1/3', '2/3', '3/3']);
});

test("random scores as Berkeley's own engine does", async () => {
  const { randomPlay } = JSON.parse(readFileSync('test/fixtures/berkeley/values.json', 'utf8'));
  const { maze, ghosts, score: known } = randomPlay[1];
  const options = { maze: { text: maze }, ghostMinds: ghosts };
  const { score } = await evaluate(random, 'PacMan-Berkeley-v0', { episodes: 500, options });
  expect(Math.abs(score.mean - known.mean)).toBeLessThan(
    3 * Math.hypot(known.standardError, score.std / Math.sqrt(500)),
  );
});

describe('a trained agent', () => {
  const envOptions = { observation: 'grid', numGhosts: 1, rules: { lives: 1 } };
  const trained = {
    ...idle,
    envId: SMALL,
    envOptions,
    observationSpace: make(SMALL, envOptions).observationSpace,
  };

  test('plays the game that it was trained on, but for what is asked', async () => {
    expect(await evaluate(trained, undefined, { episodes: 1 })).toMatchObject({
      envId: SMALL,
      options: envOptions,
    });
    const { options } = await evaluate(trained, SMALL, {
      episodes: 1,
      options: { rules: { startLevel: 5 } },
    });
    expect(options).toEqual({ ...envOptions, rules: { lives: 1, startLevel: 5 } });
  });

  test('takes only its observation to another game', async () => {
    const flexible = { ...trained, observationSpace: undefined };
    expect((await evaluate(flexible, 'PacMan-Tiny-v0', { episodes: 1 })).options).toEqual({
      observation: 'grid',
    });
  });

  test('is refused another size or another observation, with the reason', async () => {
    await expect(evaluate(trained, 'PacMan-Classic-v0')).rejects.toThrow(
      /"idle" cannot play PacMan-Classic-v0.*reads uint8 \[9, 19, \d+\], but this game gives uint8 \[31, 28, \d+\]/,
    );
    expect(() => makeFor(trained, SMALL, { observation: 'features' })).toThrow(/this game gives float32/);
  });

  test('is refused a space of the same shape that holds other things', () => {
    const space = make(SMALL).observationSpace;
    const agent = { ...idle, observationSpace: { ...space, names: space.names.with(3, 'luck') } };
    expect(() => makeFor(agent)).toThrow(`reads "luck" where this game gives "${space.names[3]}"`);
  });
});

test('what is not an agent, or not an action, is refused', async () => {
  await expect(evaluate('greedy')).rejects.toThrow('use loadAgent');
  await expect(evaluate({ name: 'lost', act: () => 'up' })).rejects.toThrow('Bad action "up"');
  await expect(evaluate(Promise.resolve(idle))).rejects.toThrow('await it');
  await expect(evaluate(idle, { episodes: 5 })).rejects.toThrow("takes a game's id and then its settings");
  expect(() => makeFor('greedy')).toThrow('use loadAgent');
  await expect(playEpisode(idle, SMALL).next()).rejects.toThrow('makeFor(agent, id) makes one');
  expect(() => builtInAgent('gredy')).toThrow('Did you mean "greedy"?');
});

test('playing, planning, evaluating and solving need nothing of Node', () => {
  const entryPoints = ['play', 'built-in', 'evaluate', 'solve/solve'].map((name) => `agents/${name}.ts`);
  const { outputFiles } = buildSync({
    entryPoints,
    bundle: true,
    platform: 'browser',
    write: false,
    outdir: 'unused',
  });
  expect(outputFiles).toHaveLength(4);
});

test('importing the agents loads neither TF.js nor ONNX Runtime', () => {
  const script = `
    await import('pacman-gym/agents');
    const { cache } = (await import('node:module')).createRequire(process.cwd() + '/');
    console.log(Object.keys(cache).join('\\n'));`;
  const loaded = execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
  expect(loaded).toContain('seedrandom');
  expect(loaded).not.toMatch(/tensorflow|onnxruntime|zeromq/);
});

test('an option that is asked for goes over the variants that an agent was trained on', async () => {
  const envOptions = { variants: [{ maxSteps: 9 }, { maxSteps: 7 }] };
  const agent = { name: 'still', envId: 'PacMan-Small-v0', envOptions, act: () => 0 };
  expect((await evaluate(agent, undefined, { episodes: 4, options: { maxSteps: 3 } })).meanSteps).toBe(3);
});

test('results that cannot be saved or read are an error that names the file', async () => {
  const results = await evaluate({ name: 'still', act: () => 0 }, 'PacMan-Tiny-v0', { episodes: 1 });
  const path = `${__filename}/results.json`;
  await expect(saveResults(results, path)).rejects.toThrow(`Cannot write ${path}`);
  await expect(loadResults(path)).rejects.toThrow(`Cannot read ${path}`);
});

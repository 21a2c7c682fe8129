import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import stringifySorted from 'safe-stable-stringify';
import { evaluate } from '../../agents/evaluate.js';
import { loadAgent } from '../../agents/load.js';
import { formatAgentFile, parseAgentFile } from '../../agents/training/agent-file.js';
import { ALGORITHM_NAMES } from '../../agents/training/algorithms.js';
import { train } from '../../agents/training/train.js';
import { useTemporaryFolder } from './temporary-folder.js';

const path = useTemporaryFolder();
let good: string;

beforeAll(async () => {
  await train({
    env: 'PacMan-Small-v0',
    steps: 1,
    backend: 'wasm',
    hyperparameters: { games: 4 },
    out: path('run'),
  });
  good = readFileSync(path('run', 'agent.json'), 'utf8');
});

test.each(ALGORITHM_NAMES)(
  'a %s agent plays the same from its folder and from its file alone',
  async (algo) => {
    const { agent } = await train({
      algo,
      env: 'PacMan-Tiny-v0',
      steps: 3000,
      out: path(algo),
    });
    copyFileSync(path(algo, 'agent.json'), path(`my ${algo}.json`));
    const loaded = [
      await loadAgent(path(algo)),
      await loadAgent(path(algo, 'agent.json')),
      await loadAgent(path(`my ${algo}.json`)),
    ];
    expect(loaded.map(({ name }) => name)).toEqual([algo, algo, `my ${algo}`]);
    const { episodes } = await evaluate(agent, undefined, { episodes: 10 });
    for (const other of loaded)
      expect((await evaluate(other, undefined, { episodes: 10 })).episodes).toEqual(episodes);
  },
);

test('built-in agents load by name', async () => {
  expect((await loadAgent('greedy')).name).toBe('greedy');
  await expect(loadAgent('gready')).rejects.toThrow(
    'no agent, file or folder called "gready". Did you mean "greedy"?',
  );
});

test('a file that an editor has reformatted still loads', async () => {
  writeFileSync(
    path('pretty.json'),
    `\uFEFF${JSON.stringify(JSON.parse(good), null, 2).replaceAll('\n', '\r\n')}`,
  );
  expect((await loadAgent(path('pretty.json'))).envId).toBe('PacMan-Small-v0');
});

const sortKeys = (text: string) => stringifySorted(JSON.parse(text), null, 4)!;

test.each(['new', 'ppo', 'ppo-cnn', 'dqn', 'q', 'linear-q'])(
  'an agent (%s) that a tool has saved with sorted keys plays as before',
  async (name) => {
    const folder = name === 'new' ? path('run') : `test/release/fixtures/0.1.0/training/${name}`;
    writeFileSync(path('sorted.json'), sortKeys(readFileSync(`${folder}/agent.json`, 'utf8')));
    const play = async (source: string) =>
      (await evaluate(await loadAgent(source), undefined, { episodes: 2, options: { maxSteps: 30 } }))
        .episodes;
    expect(await play(path('sorted.json'))).toEqual(await play(folder));
  },
);

/** An edit with a correct checksum, as another program might write. */
function rewritten(edit: (file) => void) {
  const file = parseAgentFile(good);
  edit(file);
  return formatAgentFile(file);
}

test.each([
  ['empty', () => '', 'not valid JSON'],
  ['cut short', () => good.slice(0, -100), 'not valid JSON'],
  [
    'with one weight changed',
    () => good.replace(/"weightData":"..../, '"weightData":"AAAA'),
    'checksum does not match',
  ],
  [
    'with sorted keys and one weight changed',
    () => sortKeys(good.replace(/"weightData":"..../, '"weightData":"AAAA')),
    'checksum does not match',
  ],
  [
    'of version 1 with one weight changed',
    () => readFileSync('test/release/fixtures/0.1.0/training/q/agent.json', 'utf8').replace('-0.5,', '-0.6,'),
    'checksum does not match',
  ],
  ['of a newer format', () => good.replace('"version":2', '"version":3'), 'newer format 3'],
  ['of other JSON', () => 'null', 'not a pacman-gym agent'],
  [
    'of an unknown algorithm',
    () => rewritten((file) => (file.algo = 'a2c')),
    'Bad agent field "algo": "a2c"',
  ],
  ['with no model', () => rewritten((file) => delete file.policy.model), 'Missing policy field "model"'],
  [
    'with too few weights',
    () => rewritten((file) => (file.policy.model.weightData = 'AAAAAA==')),
    'TF.js cannot load its model',
  ],
  [
    'with a layer that is not registered',
    () => rewritten((file) => (file.policy.model.modelTopology.config.layers[1].class_name = 'Mine')),
    'registerClass(Mine)',
  ],
  [
    'whose model reads another size',
    () => rewritten((file) => (file.observationSpace.shape = [7])),
    'It must map [7] to [5] and [1]',
  ],
])('a file %s is refused with the reason', async (_, text, reason) => {
  writeFileSync(path('bad.json'), text());
  const error = await loadAgent(path('bad.json')).catch((caught) => caught);
  expect(error.name).toBe('PacmanGymError');
  expect(error.message).toContain(`Cannot load the agent in ${path('bad.json')}.`);
  expect(error.message).toContain(reason);
});

test('a folder with no agent is refused', async () => {
  mkdirSync(path('empty'));
  await expect(loadAgent(path('empty'))).rejects.toThrow('holds no agent.json');
});

test('an agent is refused a game with another observation or size', async () => {
  const { agent } = await train({
    env: 'PacMan-Small-v0',
    envOptions: { observation: 'vector' },
    steps: 1,
    backend: 'wasm',
    hyperparameters: { games: 1 },
  });
  await expect(evaluate(agent, 'PacMan-Classic-v0')).rejects.toThrow('cannot play PacMan-Classic-v0');
  await expect(evaluate(agent, undefined, { options: { observation: 'grid' } })).rejects.toThrow(
    'but this game gives uint8',
  );
});

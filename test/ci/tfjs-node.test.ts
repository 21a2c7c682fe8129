import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { useTemporaryFolder } from '../agents/temporary-folder.js';

const path = useTemporaryFolder();

function run(args: string[], env = process.env) {
  return spawnSync(process.execPath, args, { encoding: 'utf8', env });
}

function json(args: string[], env?) {
  const { status, stdout, stderr } = run(args, env);
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

const TRAIN = [
  'dist/cli/main.js',
  'train',
  '--env',
  'PacMan-Small-v0',
  '--hyper',
  'games=16',
  '--steps',
  '3000',
  '--json',
];
const CNN = ['--observation', 'local', '--hyper', 'network=cnn'];
const WITHOUT_TFJS_NODE = { ...process.env, NODE_PATH: '' };

/** The value and probabilities that an agent gives at each step of one fixed game. */
const VIEWS = `
import * as tf from '@tensorflow/tfjs';
import { make } from 'pacman-gym';
import { loadAgent } from 'pacman-gym/agents';
import { useBackend } from 'pacman-gym/agents/tfjs';
const [backend, folder] = process.argv.slice(1);
await useBackend(backend);
const agent = await loadAgent(folder);
const env = make(agent.envId, agent.envOptions);
env.reset({ seed: 0 });
const views = [3, 3, 3, 1, 1, 2, 2, 4].flatMap((action) => {
  const { value, probabilities } = agent.explain({ observation: env.step(action).observation, actionMask: env.actionMask() });
  return [value, ...probabilities];
});
console.log(JSON.stringify({ backend: tf.getBackend(), views }));
`;

test.each([
  ['native', 'ppo'],
  ['wasm', 'ppo'],
  ['native', 'dqn'],
])('a CNN trained on %s by %s thinks the same on both backends', (backend, algo) => {
  const out = path(`${backend}-${algo}`);
  expect(json([...TRAIN, ...CNN, '--backend', backend, '--algo', algo, '--out', out])).toMatchObject({
    backend,
  });
  const [native, wasm] = ['native', 'wasm'].map((name) =>
    json(['--input-type=module', '-e', VIEWS, name, out]),
  );
  expect([native.backend, wasm.backend]).toEqual(['tensorflow', 'wasm']);
  expect(new Set(wasm.views).size).toBeGreaterThan(5);
  expect(native.views).toEqual(wasm.views.map((value) => expect.closeTo(value, 3)));
});

test('for a CNN auto takes tfjs-node, whose runs repeat, load with file://, and resume where it is missing', () => {
  for (const name of ['one', 'two'])
    expect(json([...TRAIN, ...CNN, '--out', path(name)]).backend).toBe('native');
  expect(readFileSync(path('one', 'weights.bin')).equals(readFileSync(path('two', 'weights.bin')))).toBe(
    true,
  );

  const load = `require('@tensorflow/tfjs-node').loadLayersModel('file://' + process.argv[1]).then((model) => console.log(JSON.stringify(model.outputNames)))`;
  expect(json(['-e', load, path('one', 'model.json')])).toEqual(['logits', 'value']);

  const resume = ['dist/cli/main.js', 'train', '--resume', '--steps', '4096', '--json', '--out', path('one')];
  expect(json(resume, WITHOUT_TFJS_NODE)).toMatchObject({ backend: 'wasm', steps: 4096 });
});

test('for an MLP auto takes the kernels, unless it is wide', () => {
  const wide = [...TRAIN, '--hyper', 'hidden=[512,256]', '--overwrite', '--out', path('wide')];
  expect([process.env, WITHOUT_TFJS_NODE].map((env) => json(wide, env).backend)).toEqual([
    'native',
    'kernels',
  ]);
  expect(json([...TRAIN, '--out', path('mlp')]).backend).toBe('kernels');
});

test('tfjs-node works without the two helpers that Node 23 removed', () => {
  const remove =
    'data:text/javascript,import util from "node:util"; delete util.isNullOrUndefined; delete util.isArray;';
  expect(json(['--import', remove, ...TRAIN, ...CNN, '--out', path('new-node')]).backend).toBe('native');
});

test('asking for tfjs-node where it is missing is a short error', () => {
  const { status, stderr } = run(
    [...TRAIN, '--backend', 'native', '--out', path('missing')],
    WITHOUT_TFJS_NODE,
  );
  expect(status).toBe(1);
  expect(stderr).toMatch(
    /^error: The native backend needs @tensorflow\/tfjs-node.*choose the wasm backend\.\n$/,
  );
});

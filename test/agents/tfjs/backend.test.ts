// A backend belongs to the whole process, so each case has one of its own.
import { spawnSync } from 'node:child_process';

const IMPORTS = `import * as tf from '@tensorflow/tfjs'; import { evaluate, loadAgent, train } from 'pacman-gym/agents';`;
const train = (network: string) =>
  `await train({ steps: 1, evalEpisodes: 0, envOptions: { observation: 'local' }, hyperparameters: { games: 2, rolloutSteps: 2, network: '${network}' } });`;

function run(code: string, limit = 'unlimited') {
  const script = `ulimit -v ${limit}; exec "$0" --input-type=module -e "$1"`;
  return spawnSync('bash', ['-c', script, process.execPath, IMPORTS + code], { encoding: 'utf8' });
}

test("loading and training leave TF.js on the user's backend", () => {
  const code = `await tf.setBackend('cpu'); await loadAgent('ppo-classic'); ${train('mlp')} ${train('cnn')} console.log(tf.getBackend());`;
  expect(run(code).stdout).toBe('cpu\n');
});

test('with no room for WebAssembly, an agent still plays, and training says what to raise', () => {
  const play = `console.log((await evaluate(await loadAgent('ppo-classic'), undefined, { episodes: 1 })).clearRate);`;
  const { stdout, stderr } = run(play + train('mlp'), '8000000');
  expect(stdout).toBe('1\n');
  expect(stderr).toMatch(/^PacmanGymError: .* raise `ulimit -v`/m);
});

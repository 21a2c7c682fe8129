import { existsSync } from 'node:fs';
import { openTrainedAgent } from '../../../agents/load.js';
import { train } from '../../../agents/training/train.js';
import { useTemporaryFolder } from '../temporary-folder.js';
import { abortAfter, agentText } from './runs.js';

const path = useTemporaryFolder();
const sample = (name: string) => `test/release/fixtures/0.1.0/training/${name}`;

/** The agent that a run saves before it has learned anything. */
async function firstAgent(name: string, options) {
  await train({ ...options, out: path(name), overwrite: true, signal: abortAfter(0) });
  return JSON.parse(agentText(path(name)));
}
const weightsOf = ({ policy }) => policy.model?.weightData ?? policy.rows ?? policy;

test.each(['ppo', 'ppo-cnn', 'dqn', 'q', 'linear-q'])(
  'a run starts with the weights, game and hyperparameters of a %s agent of release 0.1.0',
  async (name) => {
    const source = openTrainedAgent(sample(name));
    const first = await firstAgent(name, { from: sample(name) });
    expect(weightsOf(first)).toEqual(weightsOf(source));
    expect(first).toMatchObject({
      algo: source.algo,
      envId: source.envId,
      envOptions: source.envOptions,
      training: { from: name, steps: 0, hyperparameters: source.training.hyperparameters },
    });
  },
);

test('what is asked for replaces what the agent had, and another game brings its own options', async () => {
  const linear = { algo: 'linear-q', episodes: 1, evalEpisodes: 0 } as const;
  const envOptions = { mazeCount: 3, maxSteps: 5, observation: 'vector', rules: { lives: 1 } } as const;
  await train({ ...linear, env: 'PacMan-Procedural-v0', envOptions, out: path('source') });
  const from = path('source');
  const asked = {
    envOptions: { maze: 'small', rules: { ghostSpeed: 0.5 } },
    hyperparameters: { epsilon: 1 },
  };
  const first = await firstAgent('asked', { from, ...asked });
  expect(first.training.hyperparameters).toMatchObject({ epsilon: 1, discount: 0.8 });
  expect(first.envOptions).toEqual({
    maze: 'small',
    maxSteps: 5,
    observation: 'vector',
    rules: { lives: 1, ghostSpeed: 0.5 },
  });
  // The very same options resume it.
  expect(await train({ from, ...asked, out: path('asked'), resume: true, episodes: 1 })).toMatchObject({
    episodes: 1,
  });
  await expect(train({ from: sample('q'), out: path('asked'), resume: true })).rejects.toThrow(
    'began with the weights of "source"',
  );
  await expect(train({ from, out: from, resume: true })).rejects.toThrow('began with random weights');
  expect((await firstAgent('other', { from, env: 'PacMan-Tiny-v0' })).envOptions).toEqual({
    observation: 'vector',
  });
});

test.each([
  [
    { from: 'ppo-classic', envOptions: { observation: 'grid' } },
    /reads float32 \[62\], but this game gives uint8 \[/,
  ],
  [{ from: 'ppo-classic', algo: 'dqn' }, "its weights are ppo's, which dqn cannot use"],
  [
    { from: sample('q'), envOptions: { numGhosts: 0 } },
    /reads one of \d+ states, but this game gives one of/,
  ],
  [{ from: 'ppo-clasic' }, 'Did you mean "ppo-classic"?'],
  [{ from: 'ppo-classic', hyperparameters: { hidden: [9] } }, "and this run's are 62x9"],
  [{ from: 'greedy' }, 'has no weights that training can take'],
  [{ from: 'test/release/fixtures/0.1.0/onnx/masked.onnx' }, 'has no weights that training can take'],
  [{ from: sample('q'), threads: 2 }, 'q learns on one thread'],
])('refuses %j, and leaves no folder', async (options, message) => {
  await expect(train({ ...options, out: path('refused') } as never)).rejects.toThrow(message);
  expect(existsSync(path('refused'))).toBe(false);
});

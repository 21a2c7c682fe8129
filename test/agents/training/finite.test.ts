import { readFileSync, writeFileSync } from 'node:fs';
import { loadAgent } from '../../../agents/load.js';
import { formatAgentFile, parseAgentFile } from '../../../agents/training/agent-file.js';
import { ALGORITHM_NAMES, ALGORITHMS } from '../../../agents/training/algorithms.js';
import { decodeCheckpoint, encodeCheckpoint } from '../../../agents/training/checkpoint.js';
import { train, trainWith } from '../../../agents/training/train.js';
import { useTemporaryFolder } from '../temporary-folder.js';

const path = useTemporaryFolder();
const GAME = { env: 'PacMan-Tiny-v0', envOptions: { maxSteps: 10 }, steps: 1, evalEpisodes: 0 };
const NETWORK = { hyperparameters: { games: 4, hidden: [4] } };

/** For each algorithm, how to put a number among the weights of a checkpoint's learner, and of a policy. */
const network = {
  options: NETWORK,
  state: (state, bad) => (state.weights[0][0] = bad),
  policy({ model }, bad) {
    const bytes = Buffer.from(model.weightData, 'base64');
    bytes.writeFloatLE(bad, bytes.length - 4);
    model.weightData = bytes.toString('base64');
  },
};
const table = (policy) => ({ options: {}, policy, state: ({ saved }, bad) => policy(saved, bad) });
const SPOIL = {
  ppo: network,
  dqn: { ...network, options: { hyperparameters: { games: 4, hidden: [4], bufferSize: 400 } } },
  q: table(({ rows }, bad) => rows.push([1, [0, 0, bad, 0, 0]])),
  'linear-q': table((weights, bad) => (weights.bias = bad)),
};

describe.each(ALGORITHM_NAMES)('%s', (algo) => {
  const { options, ...spoil } = SPOIL[algo];

  test.each([NaN, -Infinity])('an agent or a checkpoint with a weight of %d does not load', async (bad) => {
    const out = path(`${algo}${bad}`);
    await train({ ...GAME, ...options, algo, out });
    const agent = parseAgentFile(readFileSync(`${out}/agent.json`, 'utf8'));
    spoil.policy(agent.policy, bad);
    writeFileSync(`${out}/agent.json`, formatAgentFile(agent));
    await expect(loadAgent(out)).rejects.toThrow('weights are not finite');

    const checkpoint = decodeCheckpoint(readFileSync(`${out}/checkpoint.bin`), '');
    spoil.state(checkpoint.state.learner, bad);
    writeFileSync(`${out}/checkpoint.bin`, encodeCheckpoint(checkpoint));
    await expect(train({ out, resume: true })).rejects.toThrow('not finite');
  });

  test('weights that the very last update spoils are not saved, and the last checkpoint stays', async () => {
    const algorithm = await ALGORITHMS[algo].load();
    const createLearner = (task) => {
      const learner = algorithm.createLearner(task);
      const learn = learner.learn.bind(learner);
      learner.learn = (progress) => {
        const round = learn(progress);
        const state = learner.saveState();
        spoil.state(state, Infinity);
        learner.loadState(state);
        return round;
      };
      return learner;
    };
    const out = path(algo);
    await expect(
      trainWith({ ...GAME, ...options, algo, out }, { algorithm: { ...algorithm, createLearner } }),
    ).rejects.toThrow('some weights are not finite');
    expect(parseAgentFile(readFileSync(`${out}/agent.json`, 'utf8')).training.steps).toBe(0);
    expect(await train({ out, resume: true })).toMatchObject({ progress: 1 });
  });
});

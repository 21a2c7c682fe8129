import { cpSync, readFileSync } from 'node:fs';
import * as tf from '@tensorflow/tfjs';
import { loadAgent } from '../../../agents/load.js';
import { dqn, ppo } from '../../../agents/tfjs/algorithms.js';
import { trainDqn, trainPpo, useBackend } from '../../../agents/tfjs/index.js';
import { make } from '../../../env/index.js';
import { useTemporaryFolder } from '../temporary-folder.js';
import { backend } from './backend-under-test.js';

const path = useTemporaryFolder();
const SMALL = 'PacMan-Small-v0';

const dense = (units: number, input, activation?: 'tanh') =>
  tf.layers
    .dense({ units, activation, kernelInitializer: tf.initializers.heUniform({ seed: units }) })
    .apply(input);

function modelWith(...outputs: number[]) {
  return (shape: number[]) => {
    const inputs = tf.input({ shape });
    const hidden = dense(16, inputs, 'tanh');
    return tf.model({ inputs, outputs: outputs.map((units) => dense(units, hidden) as tf.SymbolicTensor) });
  };
}

function firstTurn(agent) {
  const env = make(agent.envId, agent.envOptions);
  return { observation: env.reset({ seed: 0 }).observation, actionMask: env.actionMask() } as never;
}

const LEARNERS = [
  {
    name: 'ppo',
    algorithm: ppo,
    train: trainPpo,
    model: modelWith(5, 1),
    quick: { games: 16, rolloutSteps: 16, batchSize: 128, hidden: [16] },
    changes: {
      games: 15,
      rolloutSteps: 8,
      epochs: 3,
      batchSize: 64,
      learningRate: 0.01,
      discount: 0.5,
      gaeLambda: 0.5,
      clipRange: 0.0001,
      entropyWeight: 1,
      valueWeight: 2,
      maxGradientNorm: 0.001,
      memory: 4,
      hidden: [8],
    },
  },
  {
    name: 'dqn',
    algorithm: dqn,
    train: trainDqn,
    model: (inputShape) =>
      tf.sequential({
        layers: [
          tf.layers.dense({ inputShape, units: 16, activation: 'tanh' }),
          tf.layers.dense({ units: 5 }),
        ],
      }),
    quick: { games: 8, warmUpSteps: 64, batchSize: 32, bufferSize: 400, targetInterval: 20, hidden: [16] },
    changes: {
      games: 7,
      bufferSize: 100,
      warmUpSteps: 200,
      batchSize: 16,
      returnSteps: 1,
      targetInterval: 5,
      learningRate: 0.01,
      discount: 0.5,
      finalEpsilon: 0.9,
      explorationFraction: 1,
      maxGradientNorm: 0.001,
      hidden: [8],
    },
  },
];

beforeAll(() => useBackend(backend));

describe.each(LEARNERS)('$name', ({ name, algorithm, train, model, quick, changes }) => {
  const create = (more = {}) =>
    algorithm().createLearner({
      envId: SMALL,
      envOptions: {},
      seed: 'train/0',
      hyperparameters: quick,
      ...more,
    });

  function policyAfter(rounds: number, learner) {
    for (let round = 0; round < rounds; round++) learner.learn(0.5);
    const policy = learner.savePolicy();
    learner.dispose();
    return policy;
  }

  test('one seed gives one agent, and another seed another', () => {
    const first = policyAfter(2, create());
    expect(policyAfter(2, create())).toEqual(first);
    expect(policyAfter(2, create({ seed: 'train/1' }))).not.toEqual(first);
  });

  test('every hyperparameter has an effect', () => {
    const plain = JSON.stringify(policyAfter(2, create()));
    const idle = Object.entries(changes).filter(([key, value]) => {
      return (
        JSON.stringify(policyAfter(2, create({ hyperparameters: { ...quick, [key]: value } }))) === plain
      );
    });
    expect(idle).toEqual([]);
    expect(Object.keys(create().hyperparameters).sort()).toEqual(
      [...Object.keys(changes), 'network', 'convolutions'].sort(),
    );
  });

  test.each([['kernels', {}], [backend, {}], ...(name === 'ppo' ? [['kernels', { memory: 6 }]] : [])])(
    'on %s with %j, goes on from a saved state as if it had never stopped',
    (backend, more) => {
      // The first round ends on a step that ends episodes.
      const envOptions = { maxSteps: 10, frameStack: 2, stickyActions: 0.25 };
      const task = { envOptions, compute: { backend }, hyperparameters: { ...quick, ...more } };
      const original = create(task);
      original.learn(0.5);
      const state = original.saveState();
      const expected = policyAfter(2, original);
      const resumed = create(task);
      resumed.loadState(state);
      expect(policyAfter(2, resumed)).toEqual(expected);
    },
  );

  test.each([{}, ...(name === 'ppo' ? [{ memory: 6 }] : [])])(
    'with %j, the kernels learn what TF.js does',
    (more) => {
      // Updates are of several shards, and some episodes are cut short.
      const hyperparameters = { ...quick, batchSize: 256, ...more };
      const [ours, theirs] = ['kernels', backend].map((backend) => {
        const learner = create({ envOptions: { maxSteps: 10 }, compute: { backend }, hyperparameters });
        const [, { losses }] = [learner.learn(0.5), learner.learn(0.5)];
        return [...Object.values(losses), ...learner.saveState().weights.flatMap((weights) => [...weights])];
      });
      expect(ours).toEqual(theirs.map((value) => expect.closeTo(value, 3)));
    },
  );

  test('starts from the weights and reward scale of an agent, or says how they differ', async () => {
    const policy = policyAfter(2, create());
    const learner = create({ seed: 'train/1' });
    await learner.startFrom({ policy });
    expect(learner.savePolicy()).toMatchObject({
      model: { weightData: policy.model.weightData },
      rewardScale: expect.closeTo(policy.rewardScale, 9),
    });
    await expect(
      create({ hyperparameters: { ...quick, hidden: [8] } }).startFrom({ policy }),
    ).rejects.toThrow(/has layers of 62x16, 16x5.*, and this run's are 62x8, 8x5/);
  });

  test.each([
    ['vector', {}, 'mlp'],
    ['local', {}, 'mlp'],
    ['grid', {}, 'centered'],
    ['grid', { network: 'mlp' }, 'mlp'],
    [{ type: 'grid', channels: 'first' }, { network: 'cnn' }, 'cnn'],
    ['local', { convolutions: [{ filters: 2, size: 3, stride: 2 }] }, 'cnn'],
    [{ type: 'pixels', width: 36, height: 36 }, {}, 'cnn'],
    ['discrete', {}, 'mlp'],
  ])('trains on %j and %j with an %s, and frees every tensor', async (observation, more, network) => {
    const count = () => [tf.memory().numTensors, tf.backend().numDataIds()];
    const atStart = count();
    const maze = { text: '%%%%%\n%P .%\n% % %\n%  G%\n%%%%%' };
    const learner = create({
      envId: 'PacMan-Tiny-v0',
      envOptions: { maze, observation, maxSteps: 5 },
      hyperparameters: { ...quick, ...more },
    });
    expect(learner.hyperparameters.network).toBe(network);
    const afterCreation = count();
    expect(learner.learn(0).losses.gradientNorm).toBeGreaterThan(0);
    expect(count()).toEqual(afterCreation);

    const policy = await algorithm().readPolicy(policyAfter(0, learner), learner.observationSpace);
    const turn = firstTurn({ envId: 'PacMan-Tiny-v0', envOptions: learner.envOptions });
    expect(turn.actionMask[policy.act(turn) as number]).toBe(1);
    policy.dispose!();
    expect(count()).toEqual(atStart);
  });

  test("trains, saves and resumes a user's own model", async () => {
    const out = path(name);
    const options = { env: SMALL, out, backend, hyperparameters: { ...quick, hidden: [] } };
    const { agent } = await train({ ...options, model, steps: 500 });
    const turn = firstTurn(agent);
    const explanation = agent.explain!(turn);
    const probabilities = Array.from(explanation.probabilities);
    expect(probabilities.reduce((sum, p) => sum + p)).toBeCloseTo(1);
    expect(probabilities.filter((p, action) => p > 0 && !turn.actionMask[action])).toEqual([]);
    expect(probabilities.indexOf(Math.max(...probabilities))).toBe(agent.act(turn));
    expect(readFileSync(path(name, 'model.json'), 'utf8')).toContain('tanh');
    expect((await loadAgent(out)).explain!(turn)).toEqual(explanation);

    await expect(train({ out, resume: true, steps: 1000 })).rejects.toThrow(
      'This run uses a model of your own',
    );
    const resumed = await train({ out, resume: true, steps: 1000, model });
    expect(resumed.agent.explain!(turn)).not.toEqual(explanation);
  });

  test('a reward function that restates the weights trains the same agent, resumed or not', async () => {
    const options = { env: SMALL, hyperparameters: quick, steps: 2000 };
    const rewards = { dot: 1, powerPellet: 0, ghost: 0, fruit: 0, death: -8, clear: 0, step: -0.25 };
    const weighted = await train({ ...options, envOptions: { maxSteps: 40, rewards } });

    const reward = ({ info }) => info.dotsEaten - 8 * info.deaths - 0.25;
    const out = path(`${name}-reward`);
    const stopping = new AbortController();
    const begun = { ...options, envOptions: { maxSteps: 40 }, out, signal: stopping.signal };
    const rewardThenStop = (step) => (step.truncated && stopping.abort(), reward(step));
    expect(await train({ ...begun, reward: rewardThenStop })).toMatchObject({ interrupted: true });
    await expect(train({ out, resume: true })).rejects.toThrow('This run uses a reward of your own');
    const own = await train({ out, resume: true, reward });

    expect(own.episodes).toBeGreaterThan(20);
    expect(own.meanReward).toBe(weighted.meanReward);
    const turn = firstTurn(own.agent);
    expect(own.agent.explain!(turn)).toEqual(weighted.agent.explain!(turn));
  });

  test('a reward function is shown the steps that one env gives', () => {
    const envOptions = { maxSteps: 6 };
    const seen = [];
    const reward = (step) => seen.push(structuredClone(step));
    const hyperparameters = { ...quick, games: 1 };
    policyAfter(
      1,
      algorithm({ reward }).createLearner({ envId: SMALL, envOptions, seed: 's', hyperparameters }),
    );

    const env = make(SMALL, envOptions);
    let { observation } = env.reset({ seed: 's/0' });
    expect(seen.length).toBeGreaterThan(12);
    for (const { previousObservation, action, ...outcome } of seen) {
      expect([...previousObservation]).toEqual([...observation]);
      const step = env.step(action);
      expect({ ...outcome, observation: [...outcome.observation] }).toEqual({
        ...step,
        observation: [...step.observation],
      });
      ({ observation } = step.truncated ? env.reset() : step);
    }
  });

  test('a run with no reward function cannot resume with one', async () => {
    const out = path(`${name}-plain`);
    const { agent } = await train({ env: SMALL, backend, hyperparameters: quick, steps: 1, out });
    await expect(train({ out, resume: true, reward: () => 1 })).rejects.toThrow('began with no `reward`');
    expect(() => agent.act(new Float32Array(62))).toThrow('act() takes a turn');
  });

  test('refuses what it cannot train', async () => {
    const refusal = (options) => expect(train({ env: SMALL, steps: 1, backend, ...options })).rejects;
    await refusal({ model: modelWith(4) }).toThrow(
      /The model maps \[\d+\] to \[4\]\. It must map \[\d+\] to \[5\]/,
    );
    await refusal({ reward: ({ info }) => 2 * info.dots }).toThrow('`reward` function returned NaN');
    await refusal({ reward: async () => 1 }).toThrow('returned a promise');
    await refusal({ reward: { dot: 1 } }).toThrow('Expected a function');
    await refusal({ model: model([62]) }).toThrow('Expected a function, such as (inputShape)');
    await refusal({ model: async (shape) => model(shape) }).toThrow('must return a new tf.model');
    await refusal({ model, hyperparameters: { hidden: [8] } }).toThrow('would do nothing');
    const endingIn = (last) => (inputShape) =>
      tf.sequential({ layers: [tf.layers.dense({ inputShape, units: 5 }), last] });
    await refusal({ model: endingIn(tf.layers.softmax()) }).toThrow('ends in a softmax');
    await refusal({ model: endingIn(tf.layers.dense({ units: 5, activation: 'softmax' })) }).toThrow(
      'ends in a softmax',
    );
    class Mine extends tf.layers.Layer {
      static className = 'Mine';
    }
    await refusal({ model: endingIn(new Mine({})) }).toThrow('registerClass(Mine)');
    await expect(train(SMALL)).rejects.toThrow('one object of options');
    await refusal({ hyperparameters: { network: 'cnn' } }).toThrow(
      'A CNN needs the "grid", "local" or "pixels"',
    );
    await refusal({ model, backend: 'kernels' }).toThrow('The kernels compute only our own MLP');
    await refusal({ threads: 2 }).toThrow('only the kernels can use 2 threads');
    const convolutions = [{ filters: 2, size: 3, stride: 1 }];
    await refusal({ hyperparameters: { network: 'mlp', convolutions } }).toThrow(
      'An MLP has no "convolutions"',
    );
    await refusal({ hyperparameters: { memory: 'lstm' } }).toThrow(
      name === 'ppo' ? 'Expected the width of an LSTM' : 'Unknown hyperparameter "memory"',
    );
    await refusal({ hyperparameters: { network: 'centered' } }).toThrow('needs the "grid" observation');
    await refusal({ hyperparameters: { learningrate: 1 } }).toThrow('Did you mean "learningRate"?');
    await refusal({ hyperparameters: { discount: 1.5 } }).toThrow('Bad hyperparameter "discount": 1.5');
    await refusal({
      hyperparameters: {
        games: 60_000,
        ...(name === 'ppo' ? { rolloutSteps: 60_000 } : { bufferSize: 1e10 }),
      },
    }).toThrow(/would take [\d,]+ MB/);
  });

  test('refuses at once a network or a batch that could not be allocated', () => {
    const observation = { type: 'pixels', width: 512, height: 512 };
    const pixels = (more) => () =>
      create({ envOptions: { observation }, hyperparameters: { ...quick, ...more } });
    expect(pixels({ network: 'mlp', hidden: [4096] })).toThrow(/would have [\d,]+ weights/);
    const convolutions = [{ filters: 4096, size: 1, stride: 1 }];
    expect(pixels({ convolutions, hidden: [] })).toThrow(/would have [\d,]+ activations/);
  });

  test('stops when the loss is no longer a number, and keeps the last good checkpoint', async () => {
    const out = path(`${name}-nan`);
    const hyperparameters = { ...quick, learningRate: 1e30 };
    await expect(
      train({ env: SMALL, steps: 5000, out, hyperparameters, checkpointSeconds: 0 }),
    ).rejects.toThrow(/Training stopped at step \d+: \w+ became (NaN|Infinity)\. Try a lower learningRate/);
    const agent = await loadAgent(out);
    expect(Number.isFinite(agent.explain!(firstTurn(agent)).value)).toBe(true);
  });
});

test('DQN refuses one model as both its networks', async () => {
  const only = modelWith(5)([62]);
  await expect(trainDqn({ env: SMALL, steps: 1, backend, model: () => only })).rejects.toThrow(
    'at each call',
  );
});

test('PPO refuses memory that it could not train', async () => {
  const refusal = (hyperparameters) => expect(trainPpo({ steps: 1, hyperparameters })).rejects;
  await refusal({ memory: 8, hidden: [] }).toThrow('Give "hidden" at least one');
  await refusal({ memory: 8, batchSize: 16 }).toThrow('needs at least rolloutSteps');
  await refusal({ epochs: 5e9 }).toThrow('Bad hyperparameter "epochs"');
});

// Sticky actions have since added a digit to the state number. The figures are those of release 0.1.0's own resuming.
test.each(['wasm', 'kernels'] as const)(
  'on %s, a checkpoint goes on with the state numbers that it began with',
  async (backend) => {
    const out = path(`sticky-${backend}`);
    cpSync('test/fixtures/networks/sticky-discrete-0.1.0.bin', `${out}/checkpoint.bin`);
    expect(await trainPpo({ out, resume: true, steps: 160, backend })).toMatchObject({
      agent: { observationSpace: { n: 6 } },
      episodes: 35,
      losses: { valueLoss: expect.closeTo(2.25709, 4), entropy: expect.closeTo(0.81966, 4) },
    });
  },
);

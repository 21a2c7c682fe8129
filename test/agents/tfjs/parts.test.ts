import * as tf from '@tensorflow/tfjs';
import { bestAction, drawAction, softmaxInto } from '../../../agents/tfjs/actions.js';
import { Adam } from '../../../agents/tfjs/adam.js';
import { inputShapeOf, toTensor, useBackend } from '../../../agents/tfjs/index.js';
import { getWeights } from '../../../agents/tfjs/networks.js';
import { ReplayBuffer } from '../../../agents/tfjs/replay-buffer.js';
import { Rollout } from '../../../agents/tfjs/rollout.js';
import { createRandom } from '../../../env/core/seed.js';
import { backend } from './backend-under-test.js';

const STATES = { type: 'discrete', n: 100 } as const;
const box = (shape: number[], more = {}) =>
  ({ type: 'box', dtype: 'uint8', low: 0, high: 1, shape, ...more }) as const;
const closeTo = (values: ArrayLike<number>) => Array.from(values, (value) => expect.closeTo(value, 4));

beforeAll(() => useBackend(backend));

describe('toTensor', () => {
  test('makes a state number one-hot', () => {
    expect(toTensor(2, { type: 'discrete', n: 3 }).arraySync()).toEqual([[0, 0, 1]]);
    expect(toTensor(Int32Array.of(1, 0), { type: 'discrete', n: 2 }).arraySync()).toEqual([
      [0, 1],
      [1, 0],
    ]);
  });

  test('scales pixels, and leaves planes alone', () => {
    expect([...toTensor(Uint8Array.of(0, 51), box([1, 1, 2], { high: 255 })).dataSync()]).toEqual(
      closeTo([0, 0.2]),
    );
    expect([...toTensor(Uint8Array.of(0, 1), box([1, 1, 2])).dataSync()]).toEqual([0, 1]);
  });

  test('moves channels last', () => {
    const space = box([2, 1, 3], { channels: 'first' });
    expect(inputShapeOf(space)).toEqual([1, 3, 2]);
    expect(toTensor(Uint8Array.of(1, 1, 0, 0, 1, 1), space).arraySync()).toEqual([
      [
        [
          [1, 0],
          [1, 1],
          [0, 1],
        ],
      ],
    ]);
  });

  test("does not share the env's buffer", () => {
    const observations = Float32Array.of(0.5, 0.25);
    const tensor = toTensor(observations, box([1], { dtype: 'float32' }));
    observations.fill(0);
    expect(tensor.arraySync()).toEqual([[0.5], [0.25]]);
  });

  test('refuses what does not fit', () => {
    expect(() => toTensor(new Uint8Array(5), box([2]))).toThrow(
      'Got 5 numbers, but each observation of this space has 2',
    );
    expect(() => toTensor(0, { type: 'discrete', n: 1e6 })).toThrow('1000000 states');
  });
});

test('illegal actions are never chosen, whatever their scores', () => {
  const scores = [0, 0, 0, 0, 0, 1, 900, 1 + Math.log(3), 800, 700];
  const masks = [1, 1, 1, 1, 1, 1, 0, 1, 0, 0];
  const probabilities = softmaxInto(new Float64Array(5), scores, masks, 5);
  expect(bestAction(scores, masks, 5)).toBe(2);
  expect([...probabilities]).toEqual(closeTo([0.25, 0, 0.75, 0, 0]));
  expect([0, 0.74, 0.76, 1 - 2 ** -53].map((random) => drawAction(probabilities, 0, random))).toEqual([
    2, 2, 0, 0,
  ]);
});

describe('Adam', () => {
  const createModel = (more = {}) => {
    const kernelInitializer = tf.initializers.randomUniform({ seed: 1 });
    return tf.sequential({
      layers: [tf.layers.dense({ inputShape: [2], units: 3, kernelInitializer, ...more })],
    });
  };
  const lossOf = (model) => () =>
    tf.sum<tf.Scalar>(tf.square(tf.sub(model.apply(tf.tensor([[1, 2]])), [3, -1, 2])));

  test("takes the same steps as TF.js's own", () => {
    const [ours, theirs] = [createModel(), createModel()];
    const adam = new Adam(ours, Infinity);
    const reference = tf.train.adam(0.1, 0.9, 0.999, 1e-5);
    for (let step = 0; step < 20; step++) {
      adam.minimize(lossOf(ours), 0.1);
      reference.minimize(lossOf(theirs));
    }
    expect(getWeights(ours).map((weights) => [...weights])).toEqual(getWeights(theirs).map(closeTo));
  });

  test('clips the whole gradient to its norm', () => {
    const model = createModel();
    const adam = new Adam(model, 0.5);
    expect(adam.minimize(lossOf(model), 0.1)).toBeGreaterThan(10);
    expect(Math.hypot(...adam.state.means.flatMap((means) => [...means]))).toBeCloseTo(0.1 * 0.5);
  });

  test("applies the model's regularisers", () => {
    const model = createModel({ kernelRegularizer: tf.regularizers.l2({ l2: 1e4 }) });
    expect(new Adam(model, Infinity).minimize(lossOf(model), 0.1)).toBeGreaterThan(100);
  });
});

describe('Rollout', () => {
  test('returns stop at a death, and go on from the final value at a truncation', () => {
    // Three games of two steps. On the first step game 1 terminates, and game 2 is truncated.
    const rollout = new Rollout(STATES, 3, 2);
    rollout.rewards.set([2, 2, 2, 4, 4, 4]);
    rollout.values.set([1, 1, 1, 3, 3, 3]);
    rollout.ended.set([0, 1, 1]);
    rollout.finalValues.set([0, 0, 20]);
    rollout.estimateAdvantages(Float32Array.of(10, 10, 10), 2, 0.5, 0.25);
    expect([...rollout.returns]).toEqual([1 + 0.5 * (0.75 * 3 + 0.25 * 7), 1, 11, 7, 7, 7]);
  });

  test('batches hold every row once', () => {
    const batches = new Rollout(STATES, 5, 2).shuffledBatches(4, createRandom(0));
    const rows = batches.flatMap((batch) => [...batch]);
    expect(batches.map(({ length }) => length)).toEqual([3, 3, 4]);
    expect(rows).not.toEqual(rows.toSorted());
    expect(rows.toSorted()).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  });
});

test('ReplayBuffer follows moves to the end of their episode, and no further', () => {
  // Observation t comes with reward t. One episode terminates at 4 and the next is truncated at 7. 0 and 1 get overwritten.
  const buffer = new ReplayBuffer(STATES, 1, 9);
  for (let t = 0; t <= 10; t++) {
    const step = {
      observations: [t],
      actionMasks: [1],
      rewards: [t],
      terminated: [t === 4],
      truncated: [t === 7],
    };
    buffer.add(step as never, Uint8Array.of(0));
  }
  const { rows, nextRows, rewards, discounts } = buffer.sample(200, 2, 0.5, createRandom(0));
  const { observations } = buffer.state;
  const moves = Array.from(rows, (row, i) => [
    observations[row],
    [observations[nextRows[i]], rewards[i], discounts[i]],
  ]);
  expect(Object.fromEntries(moves)).toEqual({
    2: [4, 3 + 2, 0],
    3: [4, 4, 0],
    5: [7, 6 + 3.5, 0.25],
    6: [7, 7, 0.5],
    8: [10, 9 + 5, 0.25],
  });
});

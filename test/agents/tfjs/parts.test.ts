import * as tf from '@tensorflow/tfjs';
import { inputShapeOf, toTensor, useBackend } from '../../../agents/tfjs/index.js';
import { TfjsNetwork } from '../../../agents/tfjs/tfjs-network.js';
import { allocatePlain } from '../../../env/core/buffers.js';
import { backend } from './backend-under-test.js';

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

test("a model's regularisers add to its gradient", () => {
  const kernelRegularizer = tf.regularizers.l2({ l2: 10 });
  const layer = tf.layers.dense({ inputShape: [1], units: 2, kernelInitializer: 'ones', kernelRegularizer });
  const layout = { space: box([1]), heads: [{ name: 'out', units: 2, gain: 1 }] };
  const network = new TfjsNetwork(tf.sequential({ layers: [layer] }), layout, allocatePlain);
  const gradient = new Float32Array(4);
  const inputs = { observations: Uint8Array.of(1), rows: Int32Array.of(0) };
  network.backward(inputs, (_, [slopes]) => slopes.set([1, 2]), gradient);
  expect([...gradient]).toEqual([21, 22, 1, 2]);
});

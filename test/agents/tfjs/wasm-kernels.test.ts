import * as tf from '@tensorflow/tfjs';
import { useBackend } from '../../../agents/tfjs/backend.js';

const noise = (shape: number[], seed: number) => tf.randomUniform(shape, -1, 1, 'float32', seed);

/** Runs the same computation on plain JS and on tuned WASM, and compares every number. */
async function expectSameAsPlainJs(compute: () => tf.Tensor[]) {
  const run = () =>
    tf.tidy(() => compute().map((tensor) => ({ shape: tensor.shape, values: tensor.dataSync() })));
  await tf.setBackend('cpu');
  const expected = run();
  await useBackend('wasm');
  const before = [tf.memory().numTensors, tf.backend().numDataIds()];
  const actual = run();
  expect([tf.memory().numTensors, tf.backend().numDataIds()]).toEqual(before);

  expect(actual.map(({ shape }) => shape)).toEqual(expected.map(({ shape }) => shape));
  expected.forEach(({ values }, index) => {
    const errors = Array.from(values, (value, i) => Math.abs(value - actual[index].values[i]));
    expect(Math.max(...values.map(Math.abs))).toBeGreaterThan(0.1);
    expect(Math.max(...errors)).toBeLessThan(1e-4);
  });
}

/** The gradients of a sum with uneven weights, so that a misplaced number shows. */
function gradients(f: (...inputs) => tf.Tensor, shapes: number[][]) {
  const inputs = shapes.map((shape, index) => noise(shape, index + 1));
  return tf.grads(f)(inputs, noise(f(...inputs).shape, 99));
}

beforeAll(() => tf.env().set('PROD', true));

test.each([
  { image: [3, 7, 7, 4], filter: [3, 3, 4, 5], strides: 1, pad: 'valid' },
  { image: [3, 7, 6, 4], filter: [3, 3, 4, 5], strides: 1, pad: 'same' },
  { image: [2, 9, 9, 3], filter: [3, 3, 3, 2], strides: 2, pad: 'valid' },
  { image: [2, 10, 8, 3], filter: [3, 3, 3, 2], strides: 2, pad: 'valid' },
  { image: [2, 10, 7, 3], filter: [3, 3, 3, 2], strides: 2, pad: 'same' },
  { image: [2, 21, 18, 1], filter: [8, 8, 1, 3], strides: 4, pad: 'valid' },
  { image: [2, 8, 9, 2], filter: [4, 2, 2, 3], strides: [1, 3], pad: 'same' },
  { image: [1, 5, 5, 2], filter: [1, 1, 2, 1], strides: 1, pad: 'valid' },
  { image: [2, 6, 6, 2], filter: [1, 1, 2, 3], strides: 2, pad: 'same' },
  { image: [2, 3, 3, 2], filter: [3, 3, 2, 4], strides: 2, pad: 'valid' },
  { image: [2, 2, 1, 2], filter: [3, 3, 2, 4], strides: 2, pad: 'same' },
  { image: [2, 5, 5, 2], filter: [3, 3, 2, 4], strides: 1, pad: 2 },
])(
  'convolution gradients: $image by $filter, strides $strides, $pad',
  async ({ image, filter, strides, pad }) => {
    await expectSameAsPlainJs(() => gradients((x, w) => tf.conv2d(x, w, strides, pad), [image, filter]));
  },
);

test.each([
  { a: [70, 33], b: [33, 5], transposeA: false, transposeB: false },
  { a: [33, 70], b: [33, 5], transposeA: true, transposeB: false },
  { a: [70, 33], b: [5, 33], transposeA: false, transposeB: true },
  { a: [1, 33, 70], b: [1, 5, 33], transposeA: true, transposeB: true },
  { a: [3, 4, 6], b: [3, 5, 4], transposeA: true, transposeB: true },
])(
  'product gradients: $a by $b, transposed $transposeA and $transposeB',
  async ({ a, b, transposeA, transposeB }) => {
    await expectSameAsPlainJs(() => gradients((x, w) => tf.matMul(x, w, transposeA, transposeB), [a, b]));
  },
);

test('the gradients of a whole CNN', async () => {
  const network = (x, filter1, bias1, filter2, bias2, dense) => {
    const first = tf.fused.conv2d({
      x,
      filter: filter1,
      bias: bias1,
      strides: 1,
      pad: 'same',
      activation: 'relu',
    });
    const second = tf.fused.conv2d({ x: first, filter: filter2, bias: bias2, strides: 2, pad: 'valid' });
    return tf.logSoftmax(tf.fused.matMul({ a: tf.reshape(second, [3, -1]), b: tf.mul(dense, 0.1) }));
  };
  const shapes = [[3, 7, 7, 2], [3, 3, 2, 4], [4], [3, 3, 4, 2], [2], [18, 5]];
  await expectSameAsPlainJs(() => gradients(network, shapes));
});

// The kernels against TF.js. The sizes are odd, so that every kernel meets rows and columns that fill no tile.
import * as tf from '@tensorflow/tfjs';
import { range } from '../../../agents/deep/arrays.js';
import { KernelNetwork, scratchBytes } from '../../../agents/deep/kernel-network.js';
import { Optimizer } from '../../../agents/deep/optimizer.js';
import { PPO } from '../../../agents/deep/ppo.js';
import { Threads } from '../../../agents/deep/threads.js';
import { activationKernel } from '../../../agents/kernels/elementwise.js';
import { useBackend } from '../../../agents/tfjs/index.js';
import { createModel, getWeights, weightSpecsOf } from '../../../agents/tfjs/models.js';
import { TfjsNetwork } from '../../../agents/tfjs/tfjs-network.js';
import { allocateObservations } from '../../../env/core/buffers.js';
import { createRandom } from '../../../env/core/seed.js';
import { createMemory, Heap } from '../../../env/wasm/heap.js';

const rng = createRandom(0);
const signed = () => 2 * rng() - 1;
const box = (dtype: string, high: number, shape: number[], more = {}) => ({
  type: 'box',
  dtype,
  low: 0,
  high,
  shape,
  ...more,
});
const largestGap = (a: Float32Array, b: Float32Array) =>
  b.reduce((gap, value, i) => Math.max(gap, Math.abs(value - a[i])), 0);

const SPACES = {
  floats: [box('float32', 1, [37]), () => (rng() < 0.5 ? 0 : signed())],
  planes: [box('uint8', 1, [5, 5, 3]), () => Number(rng() < 0.2)],
  'planes first': [box('uint8', 1, [2, 4, 8], { channels: 'first' }), () => Number(rng() < 0.2)],
  pixels: [box('uint8', 255, [3, 3, 4], { channels: 'first' }), () => 256 * rng()],
  // Pac-Man is at the first of his plane's ones.
  'a maze': [
    box('uint8', 1, [3, 16, 9], { channels: 'first', names: ['wall', 'pacman', 'dot'] }),
    () => Number(rng() < 0.1),
  ],
  'state numbers': [{ type: 'discrete', n: 9 }, () => 9 * rng()],
};

beforeAll(() => useBackend('wasm'));

test.each([
  ['floats', [64, 64], 0],
  ['floats', [39, 13, 1, 6], 0],
  ['floats', [], 0],
  ['planes', [70, 5], 0],
  ['planes first', [12], 0],
  ['pixels', [12], 0],
  ['state numbers', [12], 0],
  ['a maze', [12], 0],
  ['floats', [9], 7],
  ['planes', [16, 16], 16],
])('on %s through %j with memory %d, outputs and gradients are those of TF.js', (kind, hidden, memory) => {
  const [space, draw] = SPACES[kind];
  const [sequences, steps] = [7, 5];
  const count = sequences * steps;
  const isCentered = kind === 'a maze';
  const network = isCentered ? 'centered' : 'mlp';
  const model = createModel(space, PPO.heads, { network, hidden, convolutions: [], memory }, 'seed');
  const layout = { space, isCentered, heads: PPO.heads, weightSpecs: weightSpecsOf(model) };
  const { memory: wasm, allocate } = new Heap(createMemory(2 ** 22), 0, 2 ** 21);
  const scratch = new Heap(wasm, 2 ** 21, 2 ** 21 + scratchBytes(layout, count));
  const networks = [
    new KernelNetwork(layout, allocate, { memory: wasm, allocate: scratch.allocate, rows: count }),
    new TfjsNetwork(model, layout, allocate),
  ];
  const weights = getWeights(model).map((array) => array.map((weight) => weight + signed() / 5));
  const observations = allocateObservations(space, count, allocate);
  observations.set(observations.map(draw));
  const inputs = {
    observations,
    rows: range(0, count).reverse(),
    states: new Float32Array(2 * memory * sequences).map(signed),
    ended: new Uint8Array(count).map(() => Number(rng() < 0.2)),
  };
  const slopes = [5, 1].map((units) => new Float32Array(units * count).map(signed));

  const [ours, theirs] = networks.map((network) => {
    network.setWeights(weights);
    const gradient = allocate(Float32Array, network.weights.length);
    // Twice, since it adds to what is there.
    for (let i = 0; i < 2; i++)
      network.backward(inputs, (_, heads) => heads.forEach((head, i) => head.set(slopes[i])), gradient);
    return [gradient, ...network.forward(inputs)];
  });
  expect(ours).toHaveLength(theirs.length);
  theirs.forEach((expected, i) => {
    const size = Math.max(...expected.map(Math.abs));
    expect(largestGap(ours[i], expected)).toBeLessThan(1e-5 * size);
  });
});

test.each([
  ['tanh', Math.tanh],
  ['sigmoid', (x: number) => 1 / (1 + Math.exp(-x))],
] as const)('%s is within a millionth', (kind, exact) => {
  const { memory, allocate } = new Heap(createMemory(2 ** 16));
  const floats = allocate(Float32Array, 4003);
  floats.set([...Array.from({ length: 4001 }, (_, i) => i / 100 - 20), 1e30, -1e30]);
  const expected = floats.map(exact);
  activationKernel(memory, kind)(floats.byteOffset, floats.length);
  expect(largestGap(floats, expected)).toBeLessThan(1e-6);
});

describe('Optimizer', () => {
  // More weights than one slice, and three shards of two chunks. Each sample pulls every weight towards a target.
  const SIZE = 2 ** 15 + 7;
  const targets = new Float32Array(SIZE).map(signed);

  function create(maxGradientNorm: number) {
    const { memory, allocate } = new Heap(createMemory(2 ** 21));
    const weights = allocate(Float32Array, SIZE);
    const workspace = {
      allocate,
      threads: new Threads(),
      blueprint: { memory, scales: [], shards: 3, chunkSamples: 1 },
    };
    const optimizer = new Optimizer(
      workspace,
      { weights, refresh() {} },
      maxGradientNorm,
      (_, first, end, gradient) =>
        weights.forEach((weight, i) => (gradient[i] += ((end - first) * (weight - targets[i])) / 3)),
    );
    return { weights, optimizer, step: () => optimizer.step({ first: 0, end: 6 }, 0.1) };
  }

  test("takes the steps of TF.js's Adam", () => {
    const { weights, step } = create(Infinity);
    const variable = tf.variable(tf.zeros([SIZE]));
    const reference = tf.train.adam(0.1, 0.9, 0.999, 1e-5);
    for (let i = 0; i < 10; i++) {
      step();
      reference.minimize(() => tf.sum(tf.squaredDifference(variable, targets)));
    }
    expect(largestGap(weights, variable.dataSync())).toBeLessThan(1e-4);
  });

  test('clips the whole gradient to its norm', () => {
    const { optimizer, step } = create(0.5);
    expect(step().gradientNorm).toBeCloseTo(2 * Math.hypot(...targets), 1);
    expect(Math.hypot(...optimizer.saveState().means[0])).toBeCloseTo(0.1 * 0.5, 4);
  });
});

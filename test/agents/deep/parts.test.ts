import * as tf from '@tensorflow/tfjs';
import { bestAction, drawAction, softmaxInto } from '../../../agents/deep/actions.js';
import { Centering, planeScales } from '../../../agents/deep/planes.js';
import { ppoLoss } from '../../../agents/deep/ppo-loss.js';
import { allocateMoves, ReplayBuffer } from '../../../agents/deep/replay-buffer.js';
import { Rollout } from '../../../agents/deep/rollout.js';
import { useBackend } from '../../../agents/tfjs/index.js';
import { allocatePlain } from '../../../env/core/buffers.js';
import { createRandom } from '../../../env/core/seed.js';

const STATES = { type: 'discrete', n: 100 } as const;
const closeTo = (values: ArrayLike<number>) => Array.from(values, (value) => expect.closeTo(value, 5));

test('illegal actions are never chosen, whatever their scores', () => {
  const scores = [0, 0, 0, 0, 0, 1, 900, 1 + Math.log(3), 800, 700];
  const masks = [1, 1, 1, 1, 1, 1, 0, 1, 0, 0];
  const probabilities = new Float64Array(5);
  expect(softmaxInto(probabilities, scores, 5, masks, 5)).toBeCloseTo(1 + Math.log(4));
  expect(bestAction(scores, 5, masks, 5)).toBe(2);
  expect([...probabilities]).toEqual(closeTo([0.25, 0, 0.75, 0, 0]));
  expect([0, 0.74, 0.76, 1 - 2 ** -53].map((random) => drawAction(probabilities, 0, random))).toEqual([
    2, 2, 0, 0,
  ]);
});

describe('Rollout', () => {
  test('returns stop at a death, and go on from the final value at a truncation', () => {
    // Three games of two steps. On the first step game 1 terminates, and game 2 is truncated.
    const rollout = new Rollout(STATES, 3, 2, 0, allocatePlain);
    rollout.rewards.set([2, 2, 2, 4, 4, 4]);
    rollout.values.set([1, 1, 1, 3, 3, 3]);
    rollout.ended.set([0, 1, 1]);
    rollout.finalValues.set([0, 0, 20]);
    rollout.nextValues.fill(10);
    rollout.estimateAdvantages(2, 0.5, 0.25);
    expect([...rollout.returns]).toEqual([1 + 0.5 * (0.75 * 3 + 0.25 * 7), 1, 11, 7, 7, 7]);
  });

  test("a team's returns follow each ghost's own moves, discounted by their steps, and leave out empty rows", () => {
    // One ghost has rows 0 and 2, and another row 1.
    const rollout = new Rollout(STATES, 1, 4, 0, allocatePlain);
    rollout.isEmpty[3] = 1;
    rollout.skippedRows[0] = 1;
    rollout.extraSteps.set([1, 0, 2]);
    rollout.rewards.set([1, 2, 3, 1000]);
    rollout.ended.set([0, 1, 1]);
    rollout.finalValues.set([0, 0, 8]);
    rollout.estimateAdvantages(1, 0.5, 1);
    expect([...rollout.returns]).toEqual([1 + (3 + 8 / 8) / 4, 2, 3 + 8 / 8, 0]);
    expect([...rollout.advantages]).toEqual(closeTo([-Math.SQRT1_2, -Math.SQRT1_2, Math.SQRT2, 0]));
  });

  test("lists some games' rows step by step", () => {
    expect([...new Rollout(STATES, 4, 3, 0, allocatePlain).rowsOf(Int32Array.of(3, 1))]).toEqual([
      3, 1, 7, 5, 11, 9,
    ]);
  });
});

test("PPO's loss and its gradient are those that TF.js works out from the formula", async () => {
  await useBackend('wasm');
  const rng = createRandom(0);
  const random = (length: number) => Float32Array.from({ length }, () => 2 * rng() - 1);
  const count = 60;
  const rollout = new Rollout(STATES, count, 1, 0, allocatePlain);
  const { masks, actions, logProbabilities, advantages, returns } = rollout;
  actions.set(actions.map(() => 5 * rng()));
  masks.set(masks.map((_, i) => Number(i % 5 === 0 || i % 5 === actions[Math.floor(i / 5)] || rng() < 0.5)));
  logProbabilities.set(random(count).map((x) => x / 2 - 1.2));
  advantages.set(random(count));
  returns.set(random(count));
  const outputs = [random(5 * count), random(count)];

  const gradients = outputs.map(({ length }) => new Float32Array(length));
  const settings = { clipRange: 0.2, valueWeight: 0.7, entropyWeight: 0.3, rowWeight: 1 / count };
  const rows = Int32Array.from(actions.keys());
  const { policyLoss, valueLoss, entropy } = ppoLoss(rollout, rows, outputs, gradients, settings);

  const reference = tf.valueAndGrads((logits, values) => {
    const penalties = tf.tensor(
      Float32Array.from(masks, (legal) => (legal ? 0 : -1e9)),
      [count, 5],
    );
    const logPolicy = tf.logSoftmax(tf.add(logits, penalties));
    const chosen = tf.sum(tf.mul(logPolicy, tf.cast(tf.oneHot([...actions], 5), 'float32')), 1);
    const ratio = tf.exp(tf.sub(chosen, logProbabilities));
    const gain = tf.minimum(tf.mul(ratio, advantages), tf.mul(tf.clipByValue(ratio, 0.8, 1.2), advantages));
    const negativeEntropy = tf.sum(tf.mul(tf.exp(logPolicy), logPolicy), 1);
    const squaredError = tf.squaredDifference(values, returns);
    return tf.mean(tf.addN([tf.neg(gain), tf.mul(squaredError, 0.7), tf.mul(negativeEntropy, 0.3)]));
  })([tf.tensor(outputs[0], [count, 5]), tf.tensor(outputs[1])]);
  expect(policyLoss + 0.7 * valueLoss - 0.3 * entropy).toBeCloseTo(reference.value.dataSync()[0], 5);
  expect(gradients.map((part) => [...part])).toEqual(reference.grads.map((part) => closeTo(part.dataSync())));
});

test('ReplayBuffer follows moves to the end of their episode, and no further', () => {
  // Observation t comes with reward t. One episode terminates at 4 and the next is truncated at 7. 0 and 1 get overwritten.
  const buffer = new ReplayBuffer(STATES, 1, 9, allocatePlain);
  for (let t = 0; t <= 10; t++) {
    const step = {
      observations: [t],
      actionMasks: [1],
      rewards: [t],
      terminated: [t === 4],
      truncated: [t === 7],
    };
    buffer.add(step as never);
  }
  const drawn = allocateMoves(200, allocatePlain);
  for (const seed of [0, 1]) buffer.sample(drawn, 2, 0.5, createRandom(seed));
  const { rows, nextRows, rewards, discounts } = drawn;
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

test('centering keeps what is near Pac-Man, and draws far dots once on the edge', () => {
  const names = ['wall', 'pacman', 'dot'];
  const placeIn =
    (width: number) =>
    ([x, y, name]) =>
      (y * width + x) * 3 + names.indexOf(name);
  const maze = [
    [0, 0, 'wall'],
    [9, 0, 'wall'],
    [0, 1, 'dot'],
    [1, 1, 'dot'],
    [10, 2, 'pacman'],
    [15, 2, 'dot'],
    [19, 19, 'dot'],
  ];
  const square = [
    [5, 4, 'wall'],
    [0, 5, 'dot'],
    [6, 6, 'pacman'],
    [11, 6, 'dot'],
    [12, 12, 'dot'],
  ];
  const list = Int32Array.from(maze, placeIn(20));
  const end = new Centering([20, 20, 3], names).apply(list, 0, list.length, 1);
  expect([...list.subarray(0, end)]).toEqual(square.map(placeIn(13)));
});

test("a stacked frame's planes are scaled as the present one's", () => {
  const names = ['wall[-1]', 'ghost[-1]', 'wall', 'dot'];
  expect(planeScales({ type: 'box', dtype: 'uint8', low: 0, high: 1, shape: [2, 2, 4], names })).toEqual([
    0.3, 3, 0.3, 1,
  ]);
});

import * as tf from '@tensorflow/tfjs';
import { allocateObservations, allocatePlain } from '../../env/core/buffers.js';
import { PacmanGymError } from '../../env/core/errors.js';
import { bytesOf, type ObservationArray, sizeOf, type Space } from '../../env/core/spaces.js';

const MAX_ONE_HOT = 16_384;
const MAX_STORE_BYTES = 2 ** 30;
/** Roughly what a step's mask, action, reward and values take. */
const BYTES_BESIDE_EACH = 32;

/** The shape of one observation as a network sees it. Images have channels last, and a state number is one-hot. */
export function inputShapeOf(space: Space): number[] {
  if (space.type === 'box') {
    const [first, ...rest] = space.shape;
    return space.channels === 'first' ? [...rest, first] : [first, ...rest];
  }
  if (space.n > MAX_ONE_HOT) {
    throw new PacmanGymError(
      `This game has ${space.n} states, and a network can tell at most ${MAX_ONE_HOT} apart by number. ` +
        'Use the "features" or "vector" observation, or tabular Q.',
    );
  }
  return [space.n];
}

/**
 * Turns one observation, or a batch in one flat array, into a float32 tensor of shape
 * `[count, ...inputShapeOf(space)]`. Bytes are scaled to [0, 1]. The tensor owns a copy, and the caller disposes it.
 */
export function toTensor(observations: ObservationArray | number, space: Space): tf.Tensor {
  const values = typeof observations === 'number' ? [observations] : observations;
  const count = values.length / sizeOf(space);
  if (!Number.isInteger(count)) {
    throw new PacmanGymError(
      `Got ${values.length} numbers, but each observation of this space has ${sizeOf(space)}. ` +
        'Pass the observationSpace of the env that made them.',
    );
  }
  if (space.type === 'discrete') {
    const [states] = inputShapeOf(space);
    const oneHot = new Float32Array(count * states);
    for (let row = 0; row < count; row++) oneHot[row * states + values[row]] = 1;
    return tf.tensor(oneHot, [count, states]);
  }
  return tf.tidy(() => {
    const raw = tf.tensor(new Float32Array(values), [count, ...space.shape]);
    const scaled = space.dtype === 'uint8' && space.high !== 1 ? tf.mul(raw, 1 / space.high) : raw;
    return space.channels === 'first' ? tf.transpose(scaled, [0, 2, 3, 1]) : scaled;
  });
}

/** Refuses, before it is allocated, a store of observations that is past reason. */
export function checkStoreSize(space: Space, count: number, hyperparameters: string): void {
  const bytes = count * (bytesOf(space) + BYTES_BESIDE_EACH);
  if (bytes <= MAX_STORE_BYTES) return;
  const megabytes = (size: number): string => `${Math.ceil(size / 2 ** 20).toLocaleString('en')} MB`;
  throw new PacmanGymError(
    `Storing ${count.toLocaleString('en')} steps would take ${megabytes(bytes)}, and the limit is ` +
      `${megabytes(MAX_STORE_BYTES)}. Lower ${hyperparameters}, or use a smaller observation.`,
  );
}

/** The chosen rows of a flat array of observations, as a tensor. */
export function rowsToTensor(
  observations: ObservationArray,
  rows: ArrayLike<number>,
  space: Space,
): tf.Tensor {
  const size = sizeOf(space);
  const chosen = allocateObservations(space, rows.length, allocatePlain);
  for (let i = 0; i < rows.length; i++) {
    chosen.set(observations.subarray(rows[i] * size, (rows[i] + 1) * size), i * size);
  }
  return toTensor(chosen, space);
}

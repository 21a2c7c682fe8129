import * as tf from '@tensorflow/tfjs';
import { PacmanGymError } from '../../env/core/errors.js';
import { type ObservationArray, sizeOf, type Space } from '../../env/core/spaces.js';
import { inputShapeOf } from '../deep/architecture.js';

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

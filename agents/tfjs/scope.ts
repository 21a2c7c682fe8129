import * as tf from '@tensorflow/tfjs';

/**
 * Computes tensors, reads their numbers, and frees every tensor that was made on the way.
 * Returning the arrays from `tf.tidy` has it search each number for tensors, which took a sixth of PPO's time.
 */
export function readTensors(compute: () => tf.Tensor[]): Float32Array[] {
  let arrays: Float32Array[] = [];
  tf.tidy(() => {
    arrays = compute().map((tensor) => tensor.dataSync<'float32'>());
  });
  return arrays;
}

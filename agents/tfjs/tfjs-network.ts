// Any TF.js model as a learner's network, on whichever backend TF.js is using.
import * as tf from '@tensorflow/tfjs';
import type { Allocate } from '../../env/core/buffers.js';
import { PacmanGymError } from '../../env/core/errors.js';
import { sizeOf } from '../../env/core/spaces.js';
import { joinInto, pickRows } from '../deep/arrays.js';
import type { Inputs, Layout, Loss, Network } from '../deep/network.js';
import { getWeights, setWeights, stateSizeOf } from './models.js';
import { toTensor } from './observations.js';

export class TfjsNetwork implements Network {
  readonly weights: Float32Array;
  private readonly variables: tf.Variable[];

  constructor(
    private readonly model: tf.LayersModel,
    private readonly layout: Pick<Layout, 'space' | 'heads'>,
    allocate: Allocate,
  ) {
    this.variables = model.trainableWeights.map((weight) => weight.read() as tf.Variable);
    this.weights = allocate(
      Float32Array,
      this.variables.reduce((count, { size }) => count + size, 0),
    );
  }

  forward(inputs: Inputs): Float32Array[] {
    return readTensors(() => this.apply(inputs, false));
  }

  /** TF.js is given the sum of each output times the loss's gradient there, which has the same gradient as the loss. */
  backward(inputs: Inputs, loss: Loss, gradient: Float32Array): void {
    const surrogate = (): tf.Scalar => {
      const outputs = this.apply(inputs, true).slice(0, this.layout.heads.length);
      const gradients = outputs.map(({ size }) => new Float32Array(size));
      loss(
        outputs.map((output) => output.dataSync<'float32'>()),
        gradients,
      );
      const terms = outputs.map((output, i) =>
        tf.sum<tf.Scalar>(tf.mul(output, tf.tensor(gradients[i], output.shape))),
      );
      return tf.addN([...terms, ...this.model.calculateLosses()]);
    };
    let at = 0;
    for (const part of this.gradientsOf(surrogate)) {
      for (let i = 0; i < part.length; i++) gradient[at++] += part[i];
    }
  }

  refresh(): void {
    let end = 0;
    tf.tidy(() => {
      for (const variable of this.variables)
        variable.assign(tf.tensor(this.weights.slice(end, (end += variable.size)), variable.shape));
    });
  }

  getWeights(): Float32Array[] {
    return getWeights(this.model);
  }

  setWeights(arrays: readonly Float32Array[]): void {
    setWeights(this.model, arrays);
    joinInto(
      this.weights,
      this.variables.map((variable) => variable.dataSync<'float32'>()),
    );
  }

  private apply({ observations, rows, states, ended }: Inputs, training: boolean): tf.Tensor[] {
    const { space } = this.layout;
    const run = (some: Int32Array, memory: tf.Tensor[] = []): tf.Tensor[] => {
      const picked = pickRows(observations, some, sizeOf(space));
      const input = toTensor(
        space.type === 'discrete' ? picked.map((state) => state % space.n) : picked,
        space,
      );
      return [this.model.apply([input, ...memory], { training }) as tf.Tensor].flat();
    };
    const stateSize = stateSizeOf(this.model);
    if (!states || stateSize === 0) return run(rows);

    const sequences = states.length / stateSize;
    let memory = tf.split(tf.tensor(states.slice(), [sequences, stateSize]), 2, 1);
    const steps: tf.Tensor[][] = [];
    for (let first = 0; first < rows.length; first += sequences) {
      const some = rows.subarray(first, first + sequences);
      const outputs = run(some, memory);
      const goesOn = tf.tensor(
        Float32Array.from(some, (row) => (ended?.[row] ? 0 : 1)),
        [sequences, 1],
      );
      memory = outputs.splice(-2).map((state) => tf.mul(state, goesOn));
      steps.push(outputs);
    }
    return [
      ...steps[0].map((_, head) => tf.concat(steps.map((outputs) => outputs[head]))),
      tf.concat(memory, 1),
    ];
  }

  private gradientsOf(loss: () => tf.Scalar): Float32Array[] {
    return readTensors(() => {
      const { grads } = tf.variableGrads(loss, this.variables);
      return this.variables.map(({ name }) => grads[name]);
    });
  }
}

/**
 * Computes tensors, reads their numbers, and frees every tensor that was made on the way.
 * Returning the arrays from `tf.tidy` has it search each number for tensors, which took a sixth of PPO's time.
 */
function readTensors(compute: () => tf.Tensor[]): Float32Array[] {
  let arrays: Float32Array[] = [];
  try {
    tf.tidy(() => {
      arrays = compute().map((tensor) => tensor.dataSync<'float32'>());
    });
  } catch (error) {
    throw explain(error as Error);
  }
  return arrays;
}

function explain(error: Error): Error {
  const missing = /Kernel '(\w+)' not registered/.exec(error.message);
  if (missing) {
    return new PacmanGymError(
      `This model needs the ${missing[1]} kernel, which the ${tf.getBackend()} backend lacks. ` +
        'Choose another backend, or leave out the layer that uses it.',
    );
  }
  // The WASM backend does not check what it allocates, so it fails at the first use.
  if (!/out of bounds|allocation failed|Invalid typed array length/.test(error.message)) return error;
  return new PacmanGymError(
    `TF.js's ${tf.getBackend()} backend ran out of memory (${error.message}). ` +
      'Use a lower batchSize or games, a smaller network or observation, or the native backend.',
  );
}

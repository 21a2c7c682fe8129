import * as tf from '@tensorflow/tfjs';
import { PacmanGymError } from '../../env/core/errors.js';
import { readTensors } from './scope.js';

const BETA_1 = 0.9;
const BETA_2 = 0.999;
const EPSILON = 1e-5;

export interface AdamState {
  steps: number;
  means: Float32Array[];
  squares: Float32Array[];
}

/**
 * Adam with gradient clipping, as one loop over each weight array.
 * `tf.train.adam` makes over a dozen kernel calls for each, and cannot clip or change its learning rate.
 */
export class Adam {
  state: AdamState;
  private readonly variables: tf.Variable[];

  constructor(
    private readonly model: tf.LayersModel,
    private readonly maxGradientNorm: number,
  ) {
    this.variables = model.trainableWeights.map((weight) => weight.read() as tf.Variable);
    const zeros = (): Float32Array[] => this.variables.map(({ size }) => new Float32Array(size));
    this.state = { steps: 0, means: zeros(), squares: zeros() };
  }

  /** Takes one step down the loss, with the model's regularisers added. Returns the gradient's norm. */
  minimize(loss: () => tf.Scalar, learningRate: number): number {
    const gradients = this.gradientsOf(() => tf.addN([loss(), ...this.model.calculateLosses()]));
    const norm = Math.sqrt(gradients.reduce((sum, gradient) => sum + sumOfSquares(gradient), 0));
    const clip = Math.min(1, this.maxGradientNorm / norm);
    this.state.steps++;
    this.variables.forEach((variable, index) => {
      const weights = variable.dataSync<'float32'>().slice();
      this.descend(weights, gradients[index], index, clip, learningRate);
      tf.tidy(() => variable.assign(tf.tensor(weights, variable.shape)));
    });
    return norm;
  }

  private descend(
    weights: Float32Array,
    gradient: Float32Array,
    index: number,
    clip: number,
    rate: number,
  ): void {
    const means = this.state.means[index];
    const squares = this.state.squares[index];
    const stepSize = rate / (1 - BETA_1 ** this.state.steps);
    const squareCorrection = 1 / (1 - BETA_2 ** this.state.steps);
    for (let i = 0; i < weights.length; i++) {
      const grad = gradient[i] * clip;
      const mean = BETA_1 * means[i] + (1 - BETA_1) * grad;
      const square = BETA_2 * squares[i] + (1 - BETA_2) * grad * grad;
      weights[i] -= (stepSize * mean) / (Math.sqrt(square * squareCorrection) + EPSILON);
      means[i] = mean;
      squares[i] = square;
    }
  }

  private gradientsOf(loss: () => tf.Scalar): Float32Array[] {
    try {
      return readTensors(() => {
        const { grads } = tf.variableGrads(loss, this.variables);
        return this.variables.map(({ name }) => grads[name]);
      });
    } catch (error) {
      const missing = /Kernel '(\w+)' not registered/.exec((error as Error).message);
      if (!missing) throw error;
      throw new PacmanGymError(
        `Training this model needs the ${missing[1]} kernel, which the ${tf.getBackend()} backend lacks. ` +
          'Choose another backend, or leave out the layer that uses it.',
      );
    }
  }
}

function sumOfSquares(values: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i] * values[i];
  return sum;
}

import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { createRandom } from '../../env/core/seed.js';
import type { Space } from '../../env/core/spaces.js';
import { record } from '../../env/core/validate.js';
import { inputShapeOf } from './observations.js';
import { makeOwnModel, type ModelFactory } from './own-code.js';
import { readTensors } from './scope.js';

/** One output of a network. A small `gain` starts it near zero. */
export interface Head {
  readonly name: string;
  readonly units: number;
  readonly gain: number;
}

const width = z.int().min(1).max(4096);
const convolution = record({ filters: width, size: z.int().min(1).max(16), stride: z.int().min(1).max(16) });

const TILE_CONVOLUTIONS = [
  { filters: 16, size: 3, stride: 1 },
  { filters: 32, size: 3, stride: 2 },
];
const PIXEL_CONVOLUTIONS = [
  { filters: 16, size: 8, stride: 4 },
  { filters: 32, size: 4, stride: 2 },
];

export interface NetworkSettings {
  /** 'custom' is set for you when a `model` is given. */
  network: 'mlp' | 'cnn' | 'custom';
  /** The widths of the dense layers. */
  hidden: readonly number[];
  convolutions: readonly { filters: number; size: number; stride: number }[];
}

/** The hyperparameters that describe a network, for a learner's schema. */
export const NETWORK_FIELDS = {
  network: z.enum(['mlp', 'cnn', 'custom']),
  hidden: z.array(width).max(16),
  convolutions: z.array(convolution).max(16),
};

export function isImage(space: Space): boolean {
  return space.type === 'box' && space.shape.length === 3;
}

/** A CNN for planes and pictures, and an MLP for anything else. */
export function defaultNetwork(space: Space, custom?: ModelFactory): NetworkSettings {
  if (custom) return { network: 'custom', hidden: [], convolutions: [] };
  if (!isImage(space)) return { network: 'mlp', hidden: [64, 64], convolutions: [] };
  const isPicture = space.type === 'box' && space.high > 1;
  return { network: 'cnn', hidden: [128], convolutions: isPicture ? PIXEL_CONVOLUTIONS : TILE_CONVOLUTIONS };
}

const MAX_WEIGHTS = 2 ** 26;
const MAX_ACTIVATIONS = 2 ** 27;

/** Refuses, before it is allocated, a network that is past reason, or too large for this many rows at once. */
export function checkNetworkSize(
  space: Space,
  { network, hidden, convolutions }: NetworkSettings,
  rows: number,
): void {
  const sizeOf = (shape: number[]): number => shape.reduce((size, side) => size * side);
  let shape = inputShapeOf(space);
  let weights = 0;
  let activations = sizeOf(shape);
  for (const { filters, size, stride } of network === 'cnn' && isImage(space) ? convolutions : []) {
    const [height, width, channels] = shape;
    const margin = Math.min(height, width) < size ? 0 : size - 1;
    shape = [Math.ceil((height - margin) / stride), Math.ceil((width - margin) / stride), filters];
    weights += size * size * channels * filters;
    activations += sizeOf(shape);
  }
  for (const units of hidden) {
    weights += sizeOf(shape) * units;
    activations += units;
    shape = [units];
  }
  const check = (count: number, limit: number, what: string, fix: string): void => {
    if (count <= limit) return;
    throw new PacmanGymError(
      `This network would have ${count.toLocaleString('en')} ${what}, and the limit is ` +
        `${limit.toLocaleString('en')}. Use ${fix}, or a smaller observation.`,
    );
  };
  check(weights, MAX_WEIGHTS, 'weights', 'narrower layers');
  check(rows * activations, MAX_ACTIVATIONS, 'activations at once', 'a lower batchSize or games');
}

export function createNetwork(
  space: Space,
  heads: readonly Head[],
  settings: NetworkSettings,
  seed: string,
  custom?: ModelFactory,
): tf.LayersModel {
  if ((settings.network === 'custom') !== (custom !== undefined)) {
    throw new PacmanGymError(
      custom
        ? `A model was given, but the "network" hyperparameter is "${settings.network}". Leave one of them out.`
        : 'This run uses a model of your own. Pass it as `model` to trainPpo or trainDqn.',
    );
  }
  if (custom && settings.hidden.length + settings.convolutions.length > 0) {
    throw new PacmanGymError(
      'A model was given, so "hidden" and "convolutions" would do nothing. Leave out them or the model.',
    );
  }
  if (settings.network === 'cnn' && !isImage(space)) {
    throw new PacmanGymError('A CNN needs the "grid", "local" or "pixels" observation. Use one, or an MLP.');
  }
  const model = custom
    ? makeOwnModel(custom, inputShapeOf(space))
    : buildNetwork(space, heads, settings, seed);
  checkShapes(model, space, heads);
  return model;
}

/** Every layer is named and seeded, so that one seed gives one file, byte for byte. */
function buildNetwork(
  space: Space,
  heads: readonly Head[],
  { network, hidden, convolutions }: NetworkSettings,
  seed: string,
): tf.LayersModel {
  const random = createRandom(`${seed}/weights`);
  const weights = (gain: number): ReturnType<typeof tf.initializers.varianceScaling> =>
    tf.initializers.varianceScaling({
      scale: gain ** 2,
      mode: 'fanIn',
      distribution: 'uniform',
      // TF.js takes seed 0 to mean no seed.
      seed: 1 + Math.floor(random() * 2 ** 30),
    });
  const relu = (name: string) =>
    ({ name, activation: 'relu', kernelInitializer: weights(Math.SQRT2) }) as const;

  const input = tf.input({ name: 'observation', shape: inputShapeOf(space) });
  let top = input;
  const stack = (layer: tf.layers.Layer): void => {
    top = layer.apply(top) as tf.SymbolicTensor;
  };
  if (network === 'cnn') {
    convolutions.forEach(({ filters, size, stride }, index) => {
      const [, height, width] = top.shape as number[];
      const padding = Math.min(height, width) < size ? 'same' : 'valid';
      stack(
        tf.layers.conv2d({ ...relu(`conv${index}`), filters, kernelSize: size, strides: stride, padding }),
      );
    });
  }
  if (top.shape.length > 2) stack(tf.layers.flatten({ name: 'flatten' }));
  hidden.forEach((units, index) => stack(tf.layers.dense({ ...relu(`hidden${index}`), units })));

  const outputs = heads.map(
    ({ name, units, gain }) =>
      tf.layers.dense({ name, units, kernelInitializer: weights(gain) }).apply(top) as tf.SymbolicTensor,
  );
  return tf.model({ name: 'pacman', inputs: input, outputs });
}

/** Refuses, and frees, a model that does not fit the game or the algorithm. */
export function checkShapes(model: tf.LayersModel, space: Space, heads: readonly Head[]): void {
  const shapes = (ends: tf.SymbolicTensor[]): string =>
    ends.map(({ shape }) => show(shape.slice(1))).join(' and ');
  const input = show(inputShapeOf(space));
  const outputs = heads.map(({ units }) => show([units])).join(' and ');
  if (shapes(model.inputs) === input && shapes(model.outputs) === outputs) return;
  const message =
    `The model maps ${shapes(model.inputs)} to ${shapes(model.outputs)}. ` +
    `It must map ${input} to ${outputs}: the ${heads.map(({ name }) => name).join(' and the ')}.`;
  model.dispose();
  throw new PacmanGymError(message);
}

/** The model's outputs for a batch, as plain numbers. `input` runs in the same scope, so its tensor is freed. */
export function predict(model: tf.LayersModel, input: () => tf.Tensor): Float32Array[] {
  return readTensors(() => [model.apply(input()) as tf.Tensor].flat());
}

export function getWeights(model: tf.LayersModel): Float32Array[] {
  return model.weights.map((weight) => weight.read().dataSync<'float32'>().slice());
}

export function setWeights(model: tf.LayersModel, values: readonly Float32Array[]): void {
  const { weights } = model;
  if (
    values.length !== weights.length ||
    weights.some((weight, i) => weight.read().size !== values[i].length)
  ) {
    throw new PacmanGymError(
      'The saved weights do not fit this model. Use the model that the run began with.',
    );
  }
  tf.tidy(() => {
    weights.forEach((weight, i) => weight.write(tf.tensor(new Float32Array(values[i]), weight.read().shape)));
  });
}

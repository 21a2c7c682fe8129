// Our networks as TF.js models, which is how they begin and how they are saved, whatever computes them.
import * as tf from '@tensorflow/tfjs';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { createRandom } from '../../env/core/seed.js';
import type { Space } from '../../env/core/spaces.js';
import { type Architecture, inputShapeOf } from '../deep/architecture.js';
import type { Head } from '../deep/network.js';
import { planeNamesOf } from '../deep/planes.js';
import { GATES } from '../kernels/lstm.js';
import type { SavedModel } from '../training/saved-model.js';
import { CenterOnPacman } from './center-layer.js';
import { makeOwnModel, type ModelFactory } from './own-code.js';

type Initializer = ReturnType<typeof tf.initializers.varianceScaling>;

export function createModel(
  space: Space,
  heads: readonly Head[],
  architecture: Architecture,
  seed: string,
  custom?: ModelFactory,
): tf.LayersModel {
  const model = custom
    ? makeOwnModel(custom, inputShapeOf(space))
    : buildModel(space, heads, architecture, seed);
  checkShapes(model, space, heads, architecture.memory);
  return model;
}

/** Every layer is named and seeded, so that one seed gives one file, byte for byte. */
function buildModel(
  space: Space,
  heads: readonly Head[],
  { network, hidden, convolutions, memory }: Architecture,
  seed: string,
): tf.LayersModel {
  const rng = createRandom(`${seed}/weights`);
  const weights = (gain: number): Initializer =>
    tf.initializers.varianceScaling({
      scale: gain ** 2,
      mode: 'fanIn',
      distribution: 'uniform',
      // TF.js takes seed 0 to mean no seed.
      seed: 1 + Math.floor(rng() * 2 ** 30),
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
  if (network === 'centered')
    stack(new CenterOnPacman({ name: 'center', planeNames: [...planeNamesOf(space)] }));
  if (top.shape.length > 2) stack(tf.layers.flatten({ name: 'flatten' }));
  hidden.forEach((units, index) => stack(tf.layers.dense({ ...relu(`hidden${index}`), units })));
  const lstm = memory ? addLstm(top, memory, weights) : { output: top, before: [], after: [] };

  const outputs = heads.map(
    ({ name, units, gain }) =>
      tf.layers
        .dense({ name, units, kernelInitializer: weights(gain) })
        .apply(lstm.output) as tf.SymbolicTensor,
  );
  return tf.model({ name: 'pacman', inputs: [input, ...lstm.before], outputs: [...outputs, ...lstm.after] });
}

/**
 * One step of an LSTM, from the hidden and cell states `before` it to those `after`. Its output is its input beside the
 * new hidden state. It is made of plain layers, since a model cannot give `tf.layers.lstm` its state as an input.
 */
function addLstm(
  input: tf.SymbolicTensor,
  units: number,
  weights: (gain: number) => Initializer,
): { output: tf.SymbolicTensor; before: tf.SymbolicTensor[]; after: tf.SymbolicTensor[] } {
  const { activation, add, concatenate, dense, multiply } = tf.layers;
  const apply = (layer: tf.layers.Layer, ...inputs: tf.SymbolicTensor[]): tf.SymbolicTensor =>
    layer.apply(inputs) as tf.SymbolicTensor;
  const [hidden, cell] = ['hidden_state', 'cell_state'].map((name) => tf.input({ name, shape: [units] }));
  const joined = apply(concatenate({ name: 'gate_inputs' }), input, hidden);
  const [inputGate, forgetGate, candidate, outputGate] = GATES.map((name) => {
    const squash = name === 'candidate' ? 'tanh' : 'sigmoid';
    // It starts by keeping most of what it holds.
    const biasInitializer = name === 'forget_gate' ? 'ones' : 'zeros';
    return apply(
      dense({ name, units, activation: squash, kernelInitializer: weights(1), biasInitializer }),
      joined,
    );
  });
  const kept = apply(multiply({ name: 'kept' }), forgetGate, cell);
  const added = apply(multiply({ name: 'added' }), inputGate, candidate);
  const nextCell = apply(add({ name: 'next_cell_state' }), kept, added);
  const cellTanh = apply(activation({ name: 'cell_tanh', activation: 'tanh' }), nextCell);
  const nextHidden = apply(multiply({ name: 'next_hidden_state' }), outputGate, cellTanh);
  const output = apply(concatenate({ name: 'with_memory' }), input, nextHidden);
  return { output, before: [hidden, cell], after: [nextHidden, nextCell] };
}

/** Refuses, and frees, a model that does not fit the game or the algorithm. */
export function checkShapes(model: tf.LayersModel, space: Space, heads: readonly Head[], memory = 0): void {
  const list = (shapes: unknown[][]): string => shapes.map((shape) => show(shape)).join(' and ');
  const shapesOf = (ends: tf.SymbolicTensor[]): string => list(ends.map(({ shape }) => shape.slice(1)));
  const states = memory > 0 ? [[memory], [memory]] : [];
  const inputs = list([inputShapeOf(space), ...states]);
  const outputs = list([...heads.map(({ units }) => [units]), ...states]);
  if (shapesOf(model.inputs) === inputs && shapesOf(model.outputs) === outputs) return;
  const names = [...heads.map(({ name }) => name), ...(memory > 0 ? ['two states of its memory'] : [])];
  const message =
    `The model maps ${shapesOf(model.inputs)} to ${shapesOf(model.outputs)}. ` +
    `It must map ${inputs} to ${outputs}: the ${names.join(' and the ')}.`;
  model.dispose();
  throw new PacmanGymError(message);
}

/** How many numbers the model remembers from one step to the next. */
export const stateSizeOf = ({ inputs }: tf.LayersModel): number => 2 * (inputs[1]?.shape[1] ?? 0);

export const weightSpecsOf = ({ weights }: tf.LayersModel): SavedModel['weightSpecs'] =>
  weights.map((weight) => ({ name: weight.originalName, shape: weight.read().shape, dtype: 'float32' }));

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

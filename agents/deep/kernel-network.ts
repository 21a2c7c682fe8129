// One of our own dense networks, computed by the kernels. Its weights are named and ordered as its TF.js model's.
import type { Allocate } from '../../env/core/buffers.js';
import { sizeOf as observationSize } from '../../env/core/spaces.js';
import {
  type Activations,
  Dense,
  type Layer,
  type Parameters,
  type Scratch,
  SparseDense,
} from '../kernels/dense.js';
import { GATES, Lstm } from '../kernels/lstm.js';
import { ENTRY_BYTES } from '../kernels/sparse.js';
import { joinInto } from './arrays.js';
import { createReader, type InputReader } from './kernel-inputs.js';
import type { Inputs, Layout, Loss, Network } from './network.js';

const sizeOf = (shape: readonly number[]): number => shape.reduce((size, side) => size * side, 1);

export const countWeights = (specs: Layout['weightSpecs']): number =>
  specs.reduce((count, { shape }) => count + sizeOf(shape), 0);

/** An upper bound on the `Scratch` that a network takes for this many rows. */
export function scratchBytes({ space, weightSpecs }: Layout, rows: number): number {
  // The first layer lists its inputs. No other keeps more than two floats for each input and three for each output.
  const widths = weightSpecs.slice(1).reduce((sum, { shape }) => sum + shape[0], 0);
  return rows * (ENTRY_BYTES * observationSize(space) + 12 * widths) + 1024 * weightSpecs.length;
}

export class KernelNetwork implements Network {
  readonly weights: Float32Array;
  private readonly arrays = new Map<string, Float32Array>();
  private readonly parameters: Parameters[] = [];
  private readonly reader: InputReader;
  private readonly trunk: Layer[] = [];
  private readonly lstm?: Lstm;
  private readonly heads: Layer[];
  private readonly outputs: Float32Array[];
  private readonly gradients: Float32Array[];

  /** Each thread makes the network for itself. They `allocate` the same weights, and have their own `scratch`. */
  constructor({ space, isCentered, heads, weightSpecs }: Layout, allocate: Allocate, scratch: Scratch) {
    this.weights = allocate(Float32Array, countWeights(weightSpecs));
    let end = 0;
    for (const { name, shape } of weightSpecs)
      this.arrays.set(name, this.weights.subarray(end, (end += sizeOf(shape))));

    const parametersOf = (name: string): Parameters => {
      const [kernel, bias] = ['kernel', 'bias'].map(
        (part) => this.arrays.get(`${name}/${part}`) as Float32Array,
      );
      const transposed = allocate(Float32Array, this.trunk.length > 0 ? kernel.length : 0);
      this.parameters.push({ kernel, bias, transposed });
      return { kernel, bias, transposed };
    };
    const dense = (name: string, settings: { isRelu?: boolean; adding?: boolean }): Layer => {
      const input = this.trunk.at(-1)?.output;
      return input
        ? new Dense(scratch, parametersOf(name), input, settings)
        : new SparseDense(scratch, parametersOf(name), this.reader, settings);
    };

    this.reader = createReader(scratch, space, isCentered);
    for (let index = 0; this.arrays.has(`hidden${index}/bias`); index++)
      this.trunk.push(dense(`hidden${index}`, { isRelu: true }));
    if (this.arrays.has(`${GATES[0]}/bias`)) {
      this.lstm = new Lstm(scratch, GATES.map(parametersOf), this.trunk.at(-1)?.output as Activations);
      this.trunk.push(this.lstm);
    }
    this.heads = heads.map(({ name }, index) => dense(name, { adding: index > 0 }));
    this.outputs = [
      ...this.heads.map(({ output }) => output.values),
      ...(this.lstm ? [this.lstm.states] : []),
    ];
    this.gradients = this.heads.map(({ output }) => output.gradient);
  }

  forward(inputs: Inputs): Float32Array[] {
    const { lstm } = this;
    const { rows, states, ended } = inputs;
    this.reader.read(inputs);
    if (lstm && states) {
      lstm.start(states);
      rows.forEach((row, i) => (lstm.goesOn[i] = ended?.[row] ? 0 : 1));
    }
    for (const layer of this.trunk) layer.forward(rows.length);
    for (const head of this.heads) head.forward(rows.length);
    return this.outputs;
  }

  backward(inputs: Inputs, loss: Loss, gradient: Float32Array): void {
    const shift = gradient.byteOffset - this.weights.byteOffset;
    loss(this.forward(inputs), this.gradients);
    for (const head of this.heads) head.backward(inputs.rows.length, shift);
    for (const layer of this.trunk.toReversed()) layer.backward(inputs.rows.length, shift);
  }

  refresh(): void {
    for (const { kernel, bias, transposed } of this.parameters) {
      if (transposed.length > 0) transpose(kernel, bias.length, transposed);
    }
  }

  getWeights(): Float32Array[] {
    return [...this.arrays.values()].map((array) => array.slice());
  }

  setWeights(arrays: readonly Float32Array[]): void {
    joinInto(this.weights, arrays);
    this.refresh();
  }
}

function transpose(matrix: Float32Array, columns: number, out: Float32Array): void {
  for (let column = 0, to = 0; column < columns; column++) {
    for (let from = column; from < matrix.length; from += columns) out[to++] = matrix[from];
  }
}

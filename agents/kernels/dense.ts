// Dense layers, forwards and backwards. Nothing is allocated after they are made.
import type { Allocate } from '../../env/core/buffers.js';
import type { Kernel } from './assembler.js';
import { matMulKernel } from './matmul.js';
import { gatherKernel, scatterKernel } from './sparse.js';

/** One thread's memory for the rows that go through a network together. */
export interface Scratch {
  readonly memory: WebAssembly.Memory;
  readonly allocate: Allocate;
  readonly rows: number;
}

/** A matrix with a row for each observation. */
export interface Activations {
  readonly width: number;
  readonly values: Float32Array;
  /** The loss's gradient at these values, or before the ReLU that gave them. */
  readonly gradient: Float32Array;
  readonly isRelu: boolean;
}

/** Row r's inputs that are not 0 are listed from the address `bounds[r]` up to `bounds[r + 1]`. */
export interface SparseRows {
  readonly bounds: Uint32Array;
  readonly isBinary: boolean;
}

/** A layer's weights, which all threads share. */
export interface Parameters {
  /** [inputs, units] */
  readonly kernel: Float32Array;
  readonly bias: Float32Array;
  /** [units, inputs]. It passes the gradient back, so it is empty in a first layer. */
  readonly transposed: Float32Array;
}

export interface Layer {
  readonly output: Activations;
  forward(rows: number): void;
  /** Adds to the weights' gradient, which lies `shift` bytes after them, and passes the gradient back. */
  backward(rows: number, shift: number): void;
}

export function createActivations({ allocate, rows }: Scratch, width: number, isRelu = false): Activations {
  const [values, gradient] = [0, 1].map(() => allocate(Float32Array, rows * width));
  return { width, values, gradient, isRelu };
}

abstract class DenseLayer {
  readonly output: Activations;
  private readonly one: Float32Array;
  private readonly sumRows: Kernel;

  constructor(
    scratch: Scratch,
    protected readonly parameters: Parameters,
    isRelu: boolean,
  ) {
    const columns = parameters.bias.length;
    this.output = createActivations(scratch, columns, isRelu);
    this.one = scratch.allocate(Float32Array, 1).fill(1);
    this.sumRows = matMulKernel(scratch.memory, { columns, strides: [0, 0], start: 'out' });
  }

  protected addBiasGradient(rows: number, shift: number): void {
    const { one, output, parameters } = this;
    this.sumRows(one.byteOffset, output.gradient.byteOffset, parameters.bias.byteOffset + shift, 0, 1, rows);
  }
}

export class Dense extends DenseLayer implements Layer {
  private readonly toOutput: Kernel;
  private readonly toKernelGradient: Kernel;
  private readonly toInputGradient: Kernel;

  /** Of several layers on one input, the first to go backwards sets its gradient, and the others are `adding`. */
  constructor(
    scratch: Scratch,
    parameters: Parameters,
    private readonly input: Activations,
    { isRelu = false, adding = false } = {},
  ) {
    super(scratch, parameters, isRelu);
    const { memory } = scratch;
    const [inputs, units] = [input.width, this.output.width];
    this.toOutput = matMulKernel(memory, {
      columns: units,
      strides: [inputs, 1],
      start: 'bias',
      finish: isRelu ? 'relu' : undefined,
    });
    this.toKernelGradient = matMulKernel(memory, { columns: units, strides: [1, inputs], start: 'out' });
    this.toInputGradient = matMulKernel(memory, {
      columns: inputs,
      strides: [units, 1],
      start: adding ? 'out' : 'zero',
      finish: input.isRelu ? 'reluGradient' : undefined,
    });
  }

  forward(rows: number, first = 0): void {
    const { input, output } = this;
    const { kernel, bias } = this.parameters;
    const from = input.values.byteOffset + 4 * first * input.width;
    const to = output.values.byteOffset + 4 * first * output.width;
    this.toOutput(from, kernel.byteOffset, to, bias.byteOffset, rows, input.width);
  }

  backward(rows: number, shift: number): void {
    this.addGradient(rows, shift);
    this.passBack(rows);
  }

  addGradient(rows: number, shift: number): void {
    const { input, output } = this;
    const to = this.parameters.kernel.byteOffset + shift;
    this.toKernelGradient(input.values.byteOffset, output.gradient.byteOffset, to, 0, input.width, rows);
    this.addBiasGradient(rows, shift);
  }

  passBack(rows: number, first = 0): void {
    const { input, output } = this;
    const { transposed } = this.parameters;
    const from = output.gradient.byteOffset + 4 * first * output.width;
    const skip = 4 * first * input.width;
    this.toInputGradient(
      from,
      transposed.byteOffset,
      input.gradient.byteOffset + skip,
      input.values.byteOffset + skip,
      rows,
      output.width,
    );
  }
}

/** The same layer, as a network's first. */
export class SparseDense extends DenseLayer implements Layer {
  private readonly gather: Kernel;
  private readonly scatter: Kernel;

  constructor(
    scratch: Scratch,
    parameters: Parameters,
    private readonly input: SparseRows,
    { isRelu = false } = {},
  ) {
    super(scratch, parameters, isRelu);
    const product = { columns: this.output.width, isBinary: input.isBinary };
    this.gather = gatherKernel(scratch.memory, product, isRelu);
    this.scatter = scatterKernel(scratch.memory, product);
  }

  forward(rows: number): void {
    const { bounds } = this.input;
    const { values, width } = this.output;
    const [kernel, bias, to] = [this.parameters.kernel, this.parameters.bias, values].map(
      (array) => array.byteOffset,
    );
    for (let row = 0; row < rows; row++)
      this.gather(bounds[row], bounds[row + 1], kernel, to + 4 * row * width, bias);
  }

  backward(rows: number, shift: number): void {
    const { bounds } = this.input;
    const { gradient, width } = this.output;
    const [from, to] = [gradient.byteOffset, this.parameters.kernel.byteOffset + shift];
    for (let row = 0; row < rows; row++)
      this.scatter(bounds[row], bounds[row + 1], to, from + 4 * row * width, 0);
    this.addBiasGradient(rows, shift);
  }
}

// A long short-term memory (Hochreiter and Schmidhuber, 1997), trained by backpropagation through time.
import type { Kernel } from './assembler.js';
import {
  type Activations,
  createActivations,
  Dense,
  type Layer,
  type Parameters,
  type Scratch,
} from './dense.js';
import { activationKernel } from './elementwise.js';

export const GATES = ['input_gate', 'forget_gate', 'candidate', 'output_gate'] as const;

/** Row `step * sequences + s` is a step of sequence s. Each output row is the input row, then the new hidden state. */
export class Lstm implements Layer {
  readonly output: Activations;
  /** Each sequence's hidden state and then its cell state. `forward` advances them through all its steps. */
  readonly states: Float32Array;
  /** For each row, 0 if its episode ends there, which wipes the state, and else 1. */
  readonly goesOn: Uint8Array;
  private sequences = 1;
  private readonly units: number;
  /** What the gates read: each input row, then the hidden state before it. */
  private readonly joined: Activations;
  private readonly gates: Dense[];
  private readonly nonlinearities: Kernel[];
  private readonly cellsBefore: Float32Array;
  private readonly cellTanhs: Float32Array;
  private readonly stateGradients: Float32Array;

  constructor(
    scratch: Scratch,
    gates: Parameters[],
    private readonly input: Activations,
  ) {
    const { allocate, memory, rows } = scratch;
    const units = (this.units = gates[0].bias.length);
    this.joined = createActivations(scratch, input.width + units);
    this.output = createActivations(scratch, input.width + units);
    this.gates = gates.map((gate, index) => new Dense(scratch, gate, this.joined, { adding: index > 0 }));
    this.nonlinearities = GATES.map((gate) =>
      activationKernel(memory, gate === 'candidate' ? 'tanh' : 'sigmoid'),
    );
    this.cellsBefore = allocate(Float32Array, rows * units);
    this.cellTanhs = allocate(Float32Array, rows * units);
    this.states = allocate(Float32Array, 2 * rows * units);
    this.stateGradients = allocate(Float32Array, 2 * rows * units);
    this.goesOn = allocate(Uint8Array, rows);
  }

  /** Begins as many sequences as there are states. */
  start(states: Float32Array): void {
    this.states.set(states);
    this.sequences = states.length / (2 * this.units);
  }

  forward(rows: number): void {
    const { units, sequences, states, goesOn, cellsBefore, cellTanhs } = this;
    const { width: inputs, values: x } = this.input;
    const [joined, output] = [this.joined.values, this.output.values];
    const [inputGate, forgetGate, candidate, outputGate] = this.gates.map((gate) => gate.output.values);
    const width = inputs + units;
    const tanh = this.nonlinearities[GATES.indexOf('candidate')];
    const activate = (kernel: Kernel, array: Float32Array, first: number): void =>
      void kernel(array.byteOffset + 4 * first * units, sequences * units);

    for (let first = 0; first < rows; first += sequences) {
      for (let row = first, state = 0; row < first + sequences; row++, state += 2 * units) {
        for (let i = 0; i < inputs; i++)
          joined[row * width + i] = output[row * width + i] = x[row * inputs + i];
        for (let i = 0; i < units; i++) joined[row * width + inputs + i] = states[state + i];
      }
      this.gates.forEach((gate, index) => {
        gate.forward(sequences, first);
        activate(this.nonlinearities[index], gate.output.values, first);
      });
      for (let row = first, cell = units; row < first + sequences; row++, cell += 2 * units) {
        for (let i = 0, at = row * units; i < units; i++, at++) {
          cellsBefore[at] = states[cell + i];
          cellTanhs[at] = forgetGate[at] * cellsBefore[at] + inputGate[at] * candidate[at];
          states[cell + i] = goesOn[row] * cellTanhs[at];
        }
      }
      activate(tanh, cellTanhs, first);
      for (let row = first, state = 0; row < first + sequences; row++, state += 2 * units) {
        for (let i = 0, at = row * units; i < units; i++, at++) {
          states[state + i] =
            goesOn[row] * (output[row * width + inputs + i] = outputGate[at] * cellTanhs[at]);
        }
      }
    }
  }

  backward(rows: number, shift: number): void {
    const { units, sequences, goesOn, cellsBefore, cellTanhs, stateGradients: dStates } = this;
    const { width: inputs, values: x, gradient: dX } = this.input;
    const [dJoined, dOutput] = [this.joined.gradient, this.output.gradient];
    const [inputGate, forgetGate, candidate, outputGate] = this.gates.map((gate) => gate.output.values);
    const [dInputGate, dForgetGate, dCandidate, dOutputGate] = this.gates.map((gate) => gate.output.gradient);
    const width = inputs + units;

    dStates.fill(0, 0, 2 * sequences * units);
    for (let first = rows - sequences; first >= 0; first -= sequences) {
      for (let row = first, state = 0; row < first + sequences; row++, state += 2 * units) {
        for (let i = 0, at = row * units; i < units; i++, at++) {
          const dHidden = dOutput[row * width + inputs + i] + goesOn[row] * dStates[state + i];
          const dCell =
            dHidden * outputGate[at] * (1 - cellTanhs[at] ** 2) + goesOn[row] * dStates[state + units + i];
          dInputGate[at] = dCell * candidate[at] * inputGate[at] * (1 - inputGate[at]);
          dForgetGate[at] = dCell * cellsBefore[at] * forgetGate[at] * (1 - forgetGate[at]);
          dCandidate[at] = dCell * inputGate[at] * (1 - candidate[at] ** 2);
          dOutputGate[at] = dHidden * cellTanhs[at] * outputGate[at] * (1 - outputGate[at]);
          dStates[state + units + i] = dCell * forgetGate[at];
        }
      }
      for (const gate of this.gates) gate.passBack(sequences, first);
      for (let row = first, state = 0; row < first + sequences; row++, state += 2 * units) {
        for (let i = 0; i < units; i++) dStates[state + i] = dJoined[row * width + inputs + i];
        // The input comes from a ReLU.
        for (let i = 0, at = row * inputs; i < inputs; i++, at++)
          dX[at] = Number(x[at] > 0) * (dOutput[row * width + i] + dJoined[row * width + i]);
      }
    }
    for (const gate of this.gates) gate.addGradient(rows, shift);
  }
}

// Kernels that make one pass over their arrays.
import {
  assemble,
  type Code,
  f32x4,
  forRange,
  i32,
  increase,
  type Kernel,
  type Lanes,
  lanesOf,
  type Operand,
  type Variable,
  whileTrue,
} from './assembler.js';

const { add, sub, mul, div, of } = f32x4;

const BETA_1 = 0.9;
const BETA_2 = 0.999;
const EPSILON = 1e-5;
/** Adam's moments are cut to 0 below this. They would decay to subnormal floats, which are very slow on some processors. */
const TINY = 1e-30;

/** Runs `body` over `count` floats from each of `addresses`, four at a time and then one at a time. */
function overFloats(count: Variable, addresses: Variable[], body: (lanes: Lanes) => Code): Code {
  return [4, 1].map((width) =>
    whileTrue(
      i32.below(width - 1, count),
      body(lanesOf(width)[0]),
      addresses.map((address) => increase(address, 4 * width)),
      increase(count, -width),
    ),
  );
}

/** Makes `(floats, count)`, which replaces each with its tanh or its sigmoid, to within 1e-6. */
export function activationKernel(memory: WebAssembly.Memory, kind: 'tanh' | 'sigmoid'): Kernel {
  // Lambert's fraction, tanh x = x / (1 + x² / (3 + x² / (5 + ...))), as a ratio of two polynomials in x².
  let [top, bottom] = [[1], [25]];
  for (let odd = 23; odd > 0; odd -= 2) {
    const shifted = [0, ...top];
    [top, bottom] = [bottom, shifted.map((term, power) => term + odd * (bottom[power] ?? 0))];
  }
  return assemble(memory, { parameters: ['i32', 'i32'] }, (local, floats, count) => {
    const [x, square] = [local('v128'), local('v128')];
    const polynomial = (terms: number[]): Code =>
      terms.map((term) => of(term / top[0])).reduceRight((sum, term) => add(mul(sum, square), term));
    const tanh = (input: Code): Code => [
      x.set(f32x4.min(f32x4.max(input, of(-8)), of(8))),
      square.set(mul(x, x)),
      div(mul(x, polynomial(top)), polynomial(bottom)),
    ];
    const sigmoid = (input: Code): Code => add(mul(tanh(mul(input, of(0.5))), of(0.5)), of(0.5));
    return overFloats(count, [floats], ({ load, store }) =>
      store(floats, { tanh, sigmoid }[kind](load(floats))),
    );
  });
}

/**
 * Makes `(first, count)`, which adds to the first of `arrays` arrays the others, that follow `stride` bytes apart.
 * It returns the sum of the squares of the totals. `count` is a multiple of 4.
 */
export function sumKernel(memory: WebAssembly.Memory, arrays: number, stride: number): Kernel {
  return assemble(memory, { parameters: ['i32', 'i32'], result: 'f32' }, (local, first, count) => {
    const [at, total, squares] = [local('i32'), local('v128'), local('v128')];
    const [{ load, store }] = lanesOf(4);
    const end: Operand = i32.add(first, i32.mul(count, 4));
    const terms = Array.from({ length: arrays }, (_, array) => load(at, array * stride));
    return [
      forRange(
        at,
        first,
        end,
        16,
        total.set(terms.reduce((sum, term) => add(sum, term))),
        store(at, total),
        squares.set(add(squares, mul(total, total))),
      ),
      f32x4.sum(squares),
    ];
  });
}

export interface AdamStep {
  /** It counts from 1. */
  readonly step: number;
  readonly learningRate: number;
  /** Gradients are multiplied by it. */
  readonly clip: number;
}

/** Adam (Kingma and Ba, 2015), on `count` floats from each address. `rates` multiply each weight's learning rate. */
export function adamKernel(
  memory: WebAssembly.Memory,
): (
  addresses: [weights: number, gradient: number, means: number, squares: number, rates: number],
  count: number,
  settings: AdamStep,
) => void {
  const kernel = assemble(
    memory,
    { parameters: ['i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'f32', 'f32', 'f32'] },
    (local, weights, gradient, means, squares, rates, count, ...scalars) => {
      const [clip, stepSize, correction] = scalars.map((scalar) => f32x4.splat(scalar));
      const [grad, mean, square] = scalars.map(() => local('v128'));
      return overFloats(count, [weights, gradient, means, squares, rates], ({ load, store }) => [
        grad.set(mul(load(gradient), clip)),
        mean.set(add(mul(load(means), of(BETA_1)), mul(grad, of(1 - BETA_1)))),
        square.set(add(mul(load(squares), of(BETA_2)), mul(mul(grad, grad), of(1 - BETA_2)))),
        store(means, f32x4.where(f32x4.abs(mean), of(TINY), mean)),
        store(squares, f32x4.where(square, of(TINY), square)),
        store(
          weights,
          sub(
            load(weights),
            div(mul(mul(stepSize, load(rates)), mean), add(f32x4.sqrt(mul(square, correction)), of(EPSILON))),
          ),
        ),
      ]);
    },
  );
  return (addresses, count, { step, learningRate, clip }) =>
    void kernel(...addresses, count, clip, learningRate / (1 - BETA_1 ** step), 1 / (1 - BETA_2 ** step));
}

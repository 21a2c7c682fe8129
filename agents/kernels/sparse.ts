// Observations are mostly zeros: two thirds of `features`, and over nine tenths of planes.
// So a first layer lists the inputs that are not, and visits only their rows of its weights.
import {
  assemble,
  type Code,
  f32,
  f32x4,
  forRange,
  i32,
  increase,
  type Kernel,
  type Lanes,
  lanesOf,
  nonZeroBits,
  type Variable,
  whileTrue,
} from './assembler.js';

/** An entry of a list is an input's place, as an integer, and then its value, as a float. */
export const ENTRY_BYTES = 8;
/** This many floats of a row of weights are handled in one pass over the list. */
const BAND = 32;

/**
 * Makes `(observation, list)`, which lists those of its `size` numbers that are not 0, and returns where the list ends.
 * Bytes are multiplied by `scale`.
 */
export function listKernel(
  memory: WebAssembly.Memory,
  size: number,
  dtype: 'uint8' | 'float32',
  scale: number,
): Kernel {
  const bytesEach = dtype === 'uint8' ? 1 : 4;
  return assemble(memory, { parameters: ['i32', 'i32'], result: 'i32' }, (local, observation, list) => {
    const [first, bits, place] = [local('i32'), local('i32'), local('i32')];
    const addressOf = (index: Variable): Code => i32.add(observation, i32.mul(index, bytesEach));
    const vectors = Array.from({ length: 2 * bytesEach }, (_, vector) =>
      i32.shl(nonZeroBits[dtype](addressOf(first), 16 * vector), (16 * vector) / bytesEach),
    );
    const value = dtype === 'uint8' ? f32.loadByte(addressOf(place), scale) : f32.load(addressOf(place));
    const listAmong32 = (mask: number): Code => [
      bits.set(
        i32.and(
          vectors.reduce((all, some) => i32.or(all, some)),
          mask,
        ),
      ),
      whileTrue(
        bits,
        place.set(i32.add(first, i32.ctz(bits))),
        i32.store(list, place),
        f32.store(i32.add(list, 4), value),
        increase(list, ENTRY_BYTES),
        bits.set(i32.and(bits, i32.sub(bits, 1))),
      ),
    ];
    const spare = size % 32;
    return [forRange(first, 0, size - spare, 32, listAmong32(-1)), listAmong32(2 ** spare - 1), list];
  });
}

export interface SparseProduct {
  readonly columns: number;
  /** Whether every listed value is 1, which saves the multiplying. */
  readonly isBinary: boolean;
}

/** Makes `(list, listEnd, weights, out, bias)`, which adds each listed value times its row of weights to the bias. */
export function gatherKernel(memory: WebAssembly.Memory, product: SparseProduct, isRelu: boolean): Kernel {
  return overListedRows(memory, product, ({ load, store }, held, { row, out, bias, timesValue }) => ({
    before: held.set(load(bias)),
    each: held.set(f32x4.add(held, timesValue(load(row)))),
    after: store(out, isRelu ? f32x4.max(held, f32x4.of(0)) : held),
  }));
}

/** Makes `(list, listEnd, gradient, outputGradient)`, which adds each listed value times the last to its row of the gradient. */
export function scatterKernel(memory: WebAssembly.Memory, product: SparseProduct): Kernel {
  return overListedRows(memory, product, ({ load, store }, held, { row, out, timesValue }) => ({
    before: held.set(load(out)),
    each: store(row, f32x4.add(timesValue(held), load(row))),
    after: [],
  }));
}

/** What one vector does before the listed rows, at each of them, and after. */
type Pass = (
  lanes: Lanes,
  held: Variable,
  context: Record<'row' | 'out' | 'bias', Variable> & { timesValue(vector: Code): Code },
) => Record<'before' | 'each' | 'after', Code>;

function overListedRows(
  memory: WebAssembly.Memory,
  { columns, isBinary }: SparseProduct,
  pass: Pass,
): Kernel {
  const parameters = Array<'i32'>(5).fill('i32');
  return assemble(memory, { parameters }, (local, list, listEnd, matrix, out, bias) => {
    const [column, entry, row, value] = [local('i32'), local('i32'), local('i32'), local('v128')];
    const timesValue = (vector: Code): Code => (isBinary ? vector : f32x4.mul(value, vector));
    const readEntry = [
      row.set(i32.add(matrix, i32.mul(i32.load(entry), 4 * columns))),
      isBinary ? [] : value.set(f32x4.broadcast(entry, 4)),
    ];
    const band = (width: number): Code => {
      const parts = lanesOf(width).map((lanes) => pass(lanes, local('v128'), { row, out, bias, timesValue }));
      return [
        parts.map(({ before }) => before),
        forRange(entry, list, listEnd, ENTRY_BYTES, readEntry, ...parts.map(({ each }) => each)),
        parts.map(({ after }) => after),
        [matrix, out, bias].map((address) => increase(address, 4 * width)),
      ];
    };
    const spare = columns % BAND;
    return [forRange(column, 0, columns - spare, BAND, band(BAND)), spare > 0 ? band(spare) : []];
  });
}

// The matrix product behind a dense layer's output and both its gradients.
import {
  assemble,
  type Code,
  f32x4,
  forRange,
  i32,
  increase,
  type Kernel,
  lanesOf,
  whileTrue,
} from './assembler.js';

/** A tile's sums and their inputs just fill the 16 vector registers. With 5 by 8 or 2 by 16, it is half as fast. */
const TILE_ROWS = 4;
const TILE_COLUMNS = 8;

export interface Product {
  /** The width of `b` and of `out`. */
  readonly columns: number;
  /** How many floats apart the rows and the columns of `a` lie. Swapping them transposes it. */
  readonly strides: readonly [row: number, column: number];
  /** What the product is added to: nothing, the row of biases at `extra`, or what `out` holds. */
  readonly start: 'zero' | 'bias' | 'out';
  /** `reluGradient` keeps a result where the matrix at `extra`, which is shaped like `out`, is above 0. */
  readonly finish?: 'relu' | 'reluGradient';
}

/**
 * Makes `(a, b, out, extra, rows, depth)`, where `a` is [rows, depth] and `b` is [depth, columns].
 * Each result is added up in one order, so it does not depend on the rows beside it.
 */
export function matMulKernel(
  memory: WebAssembly.Memory,
  { columns, strides, start, finish }: Product,
): Kernel {
  const [rowBytes, stepBytes] = strides.map((floats) => 4 * floats);
  const lineBytes = 4 * columns;
  const parameters = Array<'i32'>(6).fill('i32');

  return assemble(memory, { parameters }, (local, a, b, out, extra, rows, depth) => {
    const [column, aAt, bAt, bEnd, outAt, extraAt] = parameters.map(local);
    const zero = f32x4.of(0);

    const tile = (height: number, width: number): Code => {
      const lanes = lanesOf(width);
      const sums = Array.from({ length: height }, () => lanes.map(() => local('v128')));
      const fromA = local('v128');
      const fromB = lanes.map(() => local('v128'));
      const eachSum = (write: (row: number, lane: number) => Code): Code =>
        sums.map((_, row) => lanes.map((_, lane) => write(row, lane)));
      const first = (row: number, lane: number): Code =>
        ({ zero, bias: lanes[lane].load(extraAt), out: lanes[lane].load(outAt, row * lineBytes) })[start];
      const last = (row: number, lane: number): Code => {
        if (finish === 'relu') return f32x4.max(sums[row][lane], zero);
        if (!finish) return sums[row][lane];
        return f32x4.where(lanes[lane].load(extraAt, row * lineBytes), zero, sums[row][lane]);
      };
      const step = [
        lanes.map(({ load }, lane) => fromB[lane].set(load(bAt))),
        sums.map((line, row) => [
          fromA.set(f32x4.broadcast(aAt, row * rowBytes)),
          line.map((sum, lane) => sum.set(f32x4.add(sum, f32x4.mul(fromA, fromB[lane])))),
        ]),
      ];
      return [
        outAt.set(i32.add(out, column)),
        extraAt.set(i32.add(extra, column)),
        eachSum((row, lane) => sums[row][lane].set(first(row, lane))),
        aAt.set(a),
        forRange(bAt, i32.add(b, column), bEnd, lineBytes, step, increase(aAt, stepBytes)),
        eachSum((row, lane) => lanes[lane].store(outAt, last(row, lane), row * lineBytes)),
      ];
    };

    const spare = columns % TILE_COLUMNS;
    const bands = (height: number): Code =>
      whileTrue(
        i32.below(height - 1, rows),
        forRange(column, 0, 4 * (columns - spare), 4 * TILE_COLUMNS, tile(height, TILE_COLUMNS)),
        spare > 0 ? tile(height, spare) : [],
        increase(a, height * rowBytes),
        increase(out, height * lineBytes),
        finish === 'reluGradient' ? increase(extra, height * lineBytes) : [],
        increase(rows, -height),
      );
    return [bEnd.set(i32.add(b, i32.mul(depth, lineBytes))), bands(TILE_ROWS), bands(1)];
  });
}

// Brings observations to a network's first layer, as `toTensor` does for TF.js.
import { type BoxSpace, sizeOf, type Space } from '../../env/core/spaces.js';
import type { Scratch, SparseRows } from '../kernels/dense.js';
import { ENTRY_BYTES, listKernel } from '../kernels/sparse.js';
import { isPlanes } from './architecture.js';
import type { Inputs } from './network.js';

export interface InputReader extends SparseRows {
  read(inputs: Inputs): void;
}

export function createReader(scratch: Scratch, space: Space): InputReader {
  return space.type === 'discrete' ? readStateNumbers(scratch) : readBoxes(scratch, space);
}

/** A state number is one-hot, so it is a list of one entry. */
function readStateNumbers({ allocate, rows }: Scratch): InputReader {
  const list = allocate(Int32Array, 2 * rows);
  return {
    bounds: Uint32Array.from({ length: rows + 1 }, (_, row) => list.byteOffset + ENTRY_BYTES * row),
    isBinary: true,
    read: ({ observations, rows }) => rows.forEach((row, i) => (list[2 * i] = observations[row])),
  };
}

function readBoxes({ allocate, memory, rows }: Scratch, space: BoxSpace): InputReader {
  const size = sizeOf(space);
  const list = allocate(Int32Array, 2 * rows * size);
  const bounds = new Uint32Array(rows + 1).fill(list.byteOffset);
  const listRow = listKernel(memory, size, space.dtype, 1 / space.high);
  const [channels, cells] = [space.shape[0], size / space.shape[0]];
  return {
    bounds,
    isBinary: isPlanes(space),
    read({ observations: { byteOffset, BYTES_PER_ELEMENT }, rows }) {
      const rowBytes = size * BYTES_PER_ELEMENT;
      for (let i = 0; i < rows.length; i++)
        bounds[i + 1] = listRow(byteOffset + rows[i] * rowBytes, bounds[i]);
      if (space.channels !== 'first') return;
      // A network's inputs have channels last.
      const end = (bounds[rows.length] - bounds[0]) / 4;
      for (let at = 0; at < end; at += 2)
        list[at] = (list[at] % cells) * channels + Math.floor(list[at] / cells);
    },
  };
}

// Brings observations to a network's first layer, as `toTensor` does for TF.js.
import { type BoxSpace, sizeOf, type Space } from '../../env/core/spaces.js';
import type { Scratch, SparseRows } from '../kernels/dense.js';
import { ENTRY_BYTES, listKernel } from '../kernels/sparse.js';
import { inputShapeOf } from './architecture.js';
import type { Inputs } from './network.js';
import { Centering, isPlanes, planeNamesOf } from './planes.js';

export interface InputReader extends SparseRows {
  read(inputs: Inputs): void;
}

export function createReader(scratch: Scratch, space: Space, isCentered = false): InputReader {
  return space.type === 'discrete'
    ? readStateNumbers(scratch, space.n)
    : readBoxes(scratch, space, isCentered);
}

/** A state number is one-hot, so it is a list of one entry. */
function readStateNumbers({ allocate, rows }: Scratch, states: number): InputReader {
  const list = allocate(Int32Array, 2 * rows);
  return {
    bounds: Uint32Array.from({ length: rows + 1 }, (_, row) => list.byteOffset + ENTRY_BYTES * row),
    isBinary: true,
    read: ({ observations, rows }) => rows.forEach((row, i) => (list[2 * i] = observations[row] % states)),
  };
}

function readBoxes({ allocate, memory, rows }: Scratch, space: BoxSpace, isCentered: boolean): InputReader {
  const size = sizeOf(space);
  const list = allocate(Int32Array, 2 * rows * size);
  const bounds = new Uint32Array(rows + 1).fill(list.byteOffset);
  const listRow = listKernel(memory, size, space.dtype, 1 / space.high);
  const [channels, cells] = [space.shape[0], size / space.shape[0]];
  const centering = isCentered ? new Centering(inputShapeOf(space), planeNamesOf(space)) : undefined;
  const indexOf = (address: number): number => (address - list.byteOffset) / 4;

  /** Moves the listed places to where the network has them, and returns the address where the list now ends. */
  function rearrange(first: number, end: number): number {
    if (space.channels === 'first') {
      for (let at = first; at < end; at += 2)
        list[at] = (list[at] % cells) * channels + Math.floor(list[at] / cells);
    }
    return list.byteOffset + 4 * (centering?.apply(list, first, end, 2) ?? end);
  }

  return {
    bounds,
    isBinary: isPlanes(space),
    read({ observations: { byteOffset, BYTES_PER_ELEMENT }, rows }) {
      const isInPlace = space.channels !== 'first' && !centering;
      for (let i = 0; i < rows.length; i++) {
        const end = listRow(byteOffset + rows[i] * size * BYTES_PER_ELEMENT, bounds[i]);
        bounds[i + 1] = isInPlace ? end : rearrange(indexOf(bounds[i]), indexOf(end));
      }
    },
  };
}

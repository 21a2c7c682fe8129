// Threads share a learner's arrays, so they are copied from and into, and never replaced.
import type { ObservationArray } from '../../env/core/spaces.js';

/** The same fields, with a private copy of each typed array. */
export function copyArrays<Fields extends object>(fields: Fields): Fields {
  const copy = (value: unknown): unknown =>
    ArrayBuffer.isView(value) ? (value as Uint8Array).slice() : value;
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, copy(value)])) as Fields;
}

/** Puts back what `copyArrays` gave. */
export function loadInto<Fields extends object>(fields: Fields, saved: Partial<Fields>): void {
  for (const [name, value] of Object.entries(saved)) {
    if (ArrayBuffer.isView(value)) (Reflect.get(fields, name) as Uint8Array).set(value as Uint8Array);
    else Reflect.set(fields, name, value);
  }
}

/** The numbers from `first` up to `end`. */
export function range(first: number, end: number): Int32Array {
  const numbers = new Int32Array(end - first);
  for (let i = 0; i < numbers.length; i++) numbers[i] = first + i;
  return numbers;
}

/** Writes the arrays into `flat`, one after another. */
export function joinInto(flat: Float32Array, arrays: readonly Float32Array[]): void {
  let at = 0;
  for (const array of arrays) {
    flat.set(array, at);
    at += array.length;
  }
}

/** The chosen rows of a flat array, in a new one. */
export function pickRows<Array extends ObservationArray>(
  array: Array,
  rows: Int32Array,
  width: number,
): Array {
  const picked = new (array.constructor as new (length: number) => Array)(rows.length * width);
  rows.forEach((row, i) => picked.set(array.subarray(row * width, (row + 1) * width), i * width));
  return picked;
}

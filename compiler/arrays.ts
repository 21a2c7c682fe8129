// How the elements of arrays lie in memory, and the methods of typed arrays.
import type ts from 'typescript';
import { FIRST_ADDRESS } from '../env/wasm/heap.js';
import { type Shape, bytesOf, elementOf, isList } from '../env/wasm/program.js';
import type { Checks } from './checks.js';
import { unsupported } from './syntax.js';
import {
  INT32,
  type Range,
  type Value,
  effect,
  integer,
  real,
  realOf,
  truncate,
  wasmType,
} from './values.js';

/** The log of an element's size in bytes, and an integer's range. */
export const TYPED_ARRAYS: Record<Shape, { shift: number; range?: Range }> = {
  Int8Array: { shift: 0, range: [-128, 127] },
  Uint8Array: { shift: 0, range: [0, 255] },
  Int16Array: { shift: 1, range: [-32_768, 32_767] },
  Uint16Array: { shift: 1, range: [0, 65_535] },
  Int32Array: { shift: 2, range: INT32 },
  Uint32Array: { shift: 2, range: [0, 2 ** 32 - 1] },
  Float32Array: { shift: 2 },
  Float64Array: { shift: 3 },
};

const shiftOf = (array: Shape): number => TYPED_ARRAYS[array]?.shift ?? Math.log2(bytesOf(elementOf(array)));

export const lengthOf = ({ code }: Value): Value => integer(`(call $length ${code})`, [0, INT32[1]]);

/** The address of `array[index + step]`. A small step becomes the instruction's own offset, so neighbours share the rest. */
export function addressOf(array: Value, index: string, step = 0): string {
  const shift = shiftOf(array.type);
  if (step < 0 || step * 2 ** shift >= FIRST_ADDRESS)
    return addressOf(array, `(i32.add ${index} (i32.const ${step}))`);
  const base = `(i32.add (i32.wrap_i64 ${array.code}) (i32.shl ${index} (i32.const ${shift})))`;
  return `(i32.add ${base} (i32.const ${step << shift}))`;
}

export function load({ type, origins }: Value, address: string): Value {
  if (isList(type))
    return { type: elementOf(type), code: `(${wasmType(elementOf(type))}.load ${address})`, origins };
  const { shift, range } = TYPED_ARRAYS[type];
  if (!range) return real(shift === 2 ? `(f64.promote_f32 (f32.load ${address}))` : `(f64.load ${address})`);
  const sign = range[0] < 0 ? 's' : 'u';
  if (shift < 2) return integer(`(i32.load${8 << shift}_${sign} ${address})`, range);
  return { ...integer(`(i32.load ${address})`, range), long: `(i64.load32_${sign} ${address})` };
}

/** A number as a typed array stores it, and the type of that. */
function stored(array: Shape, value: Value, node: ts.Node): [code: string, type: string] {
  const { shift, range } = TYPED_ARRAYS[array] ?? unsupported(node, 'a change to a list (use a typed array)');
  if (range) return [truncate(value, node), 'i32'];
  const double = realOf(value, node);
  if (shift === 3) return [double, 'f64'];
  const isWord = double === `(f64.convert_i32_s ${value.code})`;
  return [isWord ? `(f32.convert_i32_s ${value.code})` : `(f32.demote_f64 ${double})`, 'f32'];
}

export function store(array: Shape, address: string, value: Value, node: ts.Node): string {
  const [code, type] = stored(array, value, node);
  return `(${type}.store${['8', '16'][shiftOf(array)] ?? ''} ${address} ${code})`;
}

/** Eight bytes of elements that all hold `value`. */
function pattern(array: Shape, value: Value, node: ts.Node): string {
  const [code, type] = stored(array, value, node);
  return `(i64x2.extract_lane 0 (${type[0]}${8 << shiftOf(array)}x${16 >> shiftOf(array)}.splat ${code}))`;
}

/** A call of a typed array's method. Neither the array nor the arguments may have side effects. */
export function arrayMethod(checks: Checks, array: Value, name: string, args: Value[], node: ts.Node): Value {
  const shift = `(i32.const ${shiftOf(array.type)})`;
  const place = (index: number, otherwise: number): string =>
    index < args.length ? checks.narrow(args[index], node).code : `(i32.const ${otherwise})`;
  const view = (start: string, end: string): string =>
    `(call $subarray ${array.code} ${start} ${end} ${shift})`;
  /** The stretch that the argument at `index` and the one after it give. */
  const stretch = (index: number): string => view(place(index, 0), place(index + 1, INT32[1]));
  if (name === 'subarray') return { ...array, code: stretch(0) };
  if (name === 'fill')
    return effect(`(call $fill ${stretch(1)} ${pattern(array.type, args[0], node)} ${shift})`);
  if (name === 'copyWithin')
    return effect(`(call $copy ${view(place(0, 0), `(i32.const ${INT32[1]})`)} ${stretch(1)} ${shift})`);
  if (name !== 'set') return unsupported(node, 'this method');
  const failure = checks.failure(node, 'a source that does not fit its target');
  const source = checks.convert(args[0], array.type, node);
  return effect(`(call $set ${array.code} ${source} ${place(1, 0)} ${shift} ${failure})`);
}

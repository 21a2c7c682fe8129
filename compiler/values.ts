// What an expression compiles to, and the ways in which one kind of value can serve as another.
import type ts from 'typescript';
import { ABSENT, type Field, type Shape, isArray } from '../env/wasm/program.js';
import { unsupported } from './syntax.js';

/**
 * A `Shape`, or 'void', 'null', 'integer?' or 'boolean?' for one that may be absent,
 * or 'truth' for a mixture of types that can only be tested.
 */
export type Type = Shape;

export type Range = readonly [low: number, high: number];

/** A field, parameter, variable or function from which an array may have come. */
export type Origin = Field | ts.Node;

/**
 * A piece of WebAssembly text. An integer that may outgrow 32 bits comes in up to three forms, and whatever uses it
 * takes the cheapest one that gives JavaScript's result.
 */
export interface Value {
  readonly type: Type;
  /** For an integer, its low 32 bits. */
  readonly code: string;
  /** An integer's bounds, if they are not those of 32 bits. */
  readonly range?: Range;
  /** An integer in 64 bits, where its range passes 32 bits and is safe. */
  readonly long?: string;
  /** An integer as a double, where its range is not safe or it may be -0. */
  readonly real?: string;
  readonly mayBeMinusZero?: boolean;
  readonly origins?: readonly Origin[];
}

export const INT32: Range = [-(2 ** 31), 2 ** 31 - 1];
/** A double holds the sum of any two of these exactly. */
const SAFE: Range = [-(2 ** 52), 2 ** 52];

export const rangeOf = (value: Value): Range => value.range ?? INT32;
const isWithin = ([low, high]: Range, bounds: Range): boolean => low >= bounds[0] && high <= bounds[1];
export const fits = (value: Value): boolean => isWithin(rangeOf(value), INT32);
export const isSafe = (value: Value): boolean => isWithin(rangeOf(value), SAFE);
export const mayBe = (value: Value, number: number): boolean => isWithin([number, number], rangeOf(value));
export const spanOf = (...numbers: number[]): Range => [Math.min(...numbers), Math.max(...numbers)];

export const isOptional = (type: Type): boolean => type.endsWith('?');
export const isNumber = ({ type }: Value): boolean => type === 'integer' || type === 'real';
/** Structs and functions are numbered. */
export const isReference = (type: Type): boolean => isArray(type) || type.includes('#');
export const wasmType = (type: Type): string => (type === 'real' ? 'f64' : isArray(type) ? 'i64' : 'i32');
export const resultOf = (type: Type): string => (type === 'void' ? '' : `(result ${wasmType(type)})`);

export const integer = (code: string, range?: Range): Value => ({ type: 'integer', code, range });
export const real = (code: string): Value => ({ type: 'real', code });
export const boolean = (code: string): Value => ({ type: 'boolean', code });
export const effect = (code: string): Value => ({ type: 'void', code });
export const NULL: Value = { type: 'null', code: '(i32.const 0)' };

/** A value where it is known not to be absent. */
export const withoutAbsence = (value: Value): Value =>
  isOptional(value.type) ? { ...value, type: value.type.slice(0, -1), range: [ABSENT + 1, INT32[1]] } : value;

export function constant(number: number): Value {
  const range: Range = [number, number];
  if (Number.isInteger(number) && !Object.is(number, -0) && isWithin(range, SAFE))
    return { ...integer(`(i32.const ${number | 0})`, range), long: `(i64.const ${number})` };
  const bits = new BigInt64Array(Float64Array.of(number).buffer)[0];
  return real(`(f64.reinterpret_i64 (i64.const ${bits}))`);
}

/** For an integer whose range is safe. */
export const longOf = (value: Value): string => value.long ?? `(i64.extend_i32_s ${value.code})`;

export function realOf(value: Value, node: ts.Node): string {
  if (!isNumber(value)) return unsupported(node, `a ${value.type} as a number`);
  if (value.type === 'real') return value.code;
  return (
    value.real ?? (fits(value) ? `(f64.convert_i32_s ${value.code})` : `(f64.convert_i64_s ${value.long})`)
  );
}

/** An integer that is known only as a double. */
export const fromReal = (code: string, range: Range, mayBeMinusZero?: boolean): Value => ({
  ...integer(`(call $toInt32 ${code})`, range),
  long: `(i64.trunc_sat_f64_s ${code})`,
  real: code,
  mayBeMinusZero,
});

/** JavaScript's `| 0`. */
export const truncate = (value: Value, node: ts.Node): string =>
  value.type === 'integer' && isSafe(value) ? value.code : `(call $toInt32 ${realOf(value, node)})`;

/** Code that gives 0 just if the value is falsy. */
export function test(value: Value, node: ts.Node): string {
  if (value.type === 'void') return unsupported(node, 'no value as a condition');
  if (isOptional(value.type)) return `(i32.and ${value.code} (i32.const ${~ABSENT}))`;
  if (isArray(value.type)) return `(i32.wrap_i64 ${value.code})`;
  const isWord = !isNumber(value) || (value.type === 'integer' && fits(value));
  return isWord ? value.code : `(f64.gt (f64.abs ${realOf(value, node)}) (f64.const 0))`;
}

/** The value after some code with an effect. */
export function sequence(before: string, value: Value): Value {
  const after = (code: string | undefined, result: string): string | undefined =>
    code && `(block ${result} ${before} ${code})`;
  return {
    ...value,
    code: after(value.code, resultOf(value.type)) ?? '',
    long: after(value.long, '(result i64)'),
    real: after(value.real, '(result f64)'),
  };
}

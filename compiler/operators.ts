// JavaScript's operators as WebAssembly text.
import type ts from 'typescript';
import { isArray } from '../env/wasm/program.js';
import type { Checks } from './checks.js';
import { unsupported } from './syntax.js';
import {
  INT32,
  type Range,
  type Type,
  type Value,
  boolean,
  constant,
  fits,
  integer,
  isNumber,
  isOptional,
  isReference,
  isSafe,
  longOf,
  mayBe,
  rangeOf,
  real,
  realOf,
  resultOf,
  spanOf,
  truncate,
} from './values.js';

const BITWISE: Record<string, string> = {
  '&': 'and',
  '|': 'or',
  '^': 'xor',
  '<<': 'shl',
  '>>': 'shr_s',
  '>>>': 'shr_u',
};
const ARITHMETIC: Record<string, string> = { '+': 'add', '-': 'sub', '*': 'mul', '/': 'div' };
const EQUALITY: Record<string, string> = { '===': 'eq', '!==': 'ne' };
const ORDER: Record<string, string> = { '<': 'lt', '<=': 'le', '>': 'gt', '>=': 'ge' };

export const areIntegers = (...values: Value[]): boolean => values.every(({ type }) => type === 'integer');

export function binary(checks: Checks, operator: string, a: Value, b: Value, node: ts.Node): Value {
  if (operator in BITWISE) return bitwise(operator, a, b, node);
  if (operator in EQUALITY || operator in ORDER) return boolean(compare(operator, a, b, node));
  if (operator === '%' && areIntegers(a, b)) return remainder(checks, a, b, node);
  if (!(operator in ARITHMETIC)) return unsupported(node, `the operator ${operator} on a ${a.type}`);
  if (operator !== '/' && areIntegers(a, b)) return arithmetic(checks, operator, a, b, node);
  return real(`(f64.${ARITHMETIC[operator]} ${realOf(a, node)} ${realOf(b, node)})`);
}

function arithmetic(checks: Checks, operator: string, a: Value, b: Value, node: ts.Node): Value {
  const name = ARITHMETIC[operator];
  const [[aLow, aHigh], [bLow, bHigh]] = [rangeOf(a), rangeOf(b)];
  const [range, mayBeMinusZero] = {
    add: [[aLow + bLow, aHigh + bHigh], a.mayBeMinusZero && b.mayBeMinusZero],
    sub: [[aLow - bHigh, aHigh - bLow], a.mayBeMinusZero && mayBe(b, 0)],
    mul: [
      spanOf(aLow * bLow, aLow * bHigh, aHigh * bLow, aHigh * bHigh),
      a.mayBeMinusZero || b.mayBeMinusZero || (mayBe(a, 0) && bLow < 0) || (mayBe(b, 0) && aLow < 0),
    ],
  }[name] as [Range, boolean];
  const value = integer(
    `(i32.${name} ${a.code} ${b.code})`,
    isSafe(a) && isSafe(b) ? range : [-Infinity, Infinity],
  );
  // Two rounded numbers can cancel into a small one whose low bits are not those of the true result.
  const mayCancel = checks.isChecked && name !== 'mul' && !isSafe(a) && !isSafe(b);
  const bReal = mayCancel
    ? `(call $safe ${b.real} ${checks.failure(node, 'an integer beyond 2^52')})`
    : realOf(b, node);
  return {
    ...value,
    mayBeMinusZero,
    long: isSafe(value) && !fits(value) ? `(i64.${name} ${longOf(a)} ${longOf(b)})` : undefined,
    real: mayBeMinusZero || !isSafe(value) ? `(f64.${name} ${realOf(a, node)} ${bReal})` : undefined,
  };
}

function bitwise(operator: string, a: Value, b: Value, node: ts.Node): Value {
  const code = `(i32.${BITWISE[operator]} ${truncate(a, node)} ${truncate(b, node)})`;
  const [[aLow, aHigh], [bLow, bHigh]] = [a, b].map((each) =>
    each.type === 'integer' && fits(each) ? rangeOf(each) : INT32,
  );
  const shift = bLow === bHigh ? bLow & 31 : 0;
  if (operator === '>>') return integer(code, [Math.min(aLow >> shift, 0), Math.max(aHigh >> shift, 0)]);
  if (operator === '>>>')
    return { ...integer(code, [0, (aLow < 0 ? -1 : aHigh) >>> shift]), long: `(i64.extend_i32_u ${code})` };
  const masks = [aLow < 0 ? Infinity : aHigh, bLow < 0 ? Infinity : bHigh];
  return integer(code, operator === '&' && Math.min(...masks) < Infinity ? [0, Math.min(...masks)] : INT32);
}

function compare(operator: string, a: Value, b: Value, node: ts.Node): string {
  const name = EQUALITY[operator] ?? ORDER[operator];
  const signed = operator in ORDER ? `${name}_s` : name;
  if (areIntegers(a, b) && fits(a) && fits(b)) return `(i32.${signed} ${a.code} ${b.code})`;
  if (areIntegers(a, b) && isSafe(a) && isSafe(b)) return `(i64.${signed} ${longOf(a)} ${longOf(b)})`;
  if (operator in ORDER || (isNumber(a) && isNumber(b)))
    return `(f64.${name} ${realOf(a, node)} ${realOf(b, node)})`;
  // Two views or two functions can differ in JavaScript and not here, and so can null and undefined.
  const types = [a.type, b.type].sort().join();
  const isSameStruct = a.type === b.type && isReference(a.type) && !isArray(a.type) && !a.type.includes('()');
  if (isSameStruct || types === 'boolean,boolean' || types === 'boolean,boolean?')
    return `(i32.${name} ${a.code} ${b.code})`;
  const plain = isOptional(a.type) ? b : a;
  if (types === 'integer,integer?' && fits(plain) && !mayBe(plain, INT32[0]))
    return `(i32.${name} ${a.code} ${b.code})`;
  return unsupported(node, `${operator} between a ${a.type} and a ${b.type}`);
}

/** The result takes the sign of the dividend, even when it is zero. */
function remainder(checks: Checks, a: Value, b: Value, node: ts.Node): Value {
  const [dividend, divisor] = [checks.narrow(a, node), checks.narrow(b, node)];
  const failure = checks.failure(node, 'a remainder by zero');
  const operands = `${dividend.code} (call $present.i32 ${divisor.code} (i32.const 0) ${failure})`;
  const most = Math.max(...rangeOf(divisor).map(Math.abs), 1) - 1;
  const mayBeMinusZero = rangeOf(dividend)[0] < 0;
  return {
    ...integer(`(i32.rem_s ${operands})`, [mayBeMinusZero ? -most : 0, most]),
    mayBeMinusZero,
    real: mayBeMinusZero ? `(call $remainder ${operands})` : undefined,
  };
}

/** `(a / b) | 0`, which needs no fraction if both are integers. */
export function quotient(checks: Checks, a: Value, b: Value, node: ts.Node): Value {
  if (!areIntegers(a, b) || !isSafe(a) || !fits(b))
    return bitwise('|', binary(checks, '/', a, b, node), constant(0), node);
  const [low, high] = rangeOf(b);
  if (fits(a) && low > 0) return integer(`(i32.div_s ${a.code} ${b.code})`);
  const divide = low > 0 || high < 0 ? 'i64.div_s' : 'call $quotient';
  return integer(`(i32.wrap_i64 (${divide} ${longOf(a)} ${longOf(b)}))`);
}

function commonType(a: Value, b: Value): Type {
  if (a.type === b.type) return a.type;
  if (isNumber(a) && isNumber(b)) return 'real';
  const kinds = new Set(
    [a.type, b.type].filter((type) => type !== 'null').map((type) => type.replace('?', '')),
  );
  const [kind] = kinds;
  if (kinds.size > 1 || kind === 'real') return 'truth';
  return kind === 'integer' || kind === 'boolean' ? `${kind}?` : kind;
}

/** `condition ? a : b`. */
export function either(checks: Checks, condition: string, a: Value, b: Value, node: ts.Node): Value {
  const type = commonType(a, b);
  const choose = (result: string, form: (value: Value) => string): string =>
    `(if ${result} ${condition} (then ${form(a)}) (else ${form(b)}))`;
  if (type !== 'integer') {
    const code = choose(resultOf(type), (value) => checks.convert(value, type, node));
    return { type, code, origins: [...(a.origins ?? []), ...(b.origins ?? [])] };
  }
  const value = integer(
    choose('(result i32)', ({ code }) => code),
    spanOf(...rangeOf(a), ...rangeOf(b)),
  );
  return {
    ...value,
    mayBeMinusZero: a.mayBeMinusZero || b.mayBeMinusZero,
    long: isSafe(value) && !fits(value) ? choose('(result i64)', longOf) : undefined,
    real: (a.real ?? b.real) && choose('(result f64)', (each) => realOf(each, node)),
  };
}

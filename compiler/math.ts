// The functions of `Math`.
import type ts from 'typescript';
import { areIntegers } from './operators.js';
import { unsupported } from './syntax.js';
import {
  type Range,
  type Value,
  fits,
  fromReal,
  integer,
  isSafe,
  longOf,
  rangeOf,
  real,
  realOf,
  truncate,
} from './values.js';

const ROUNDINGS: Record<string, string> = {
  floor: 'f64.floor',
  ceil: 'f64.ceil',
  trunc: 'f64.trunc',
  round: 'call $round',
};

export function math(name: string, args: Value[], node: ts.Node): Value {
  if (args.length === 0) return unsupported(node, 'this call');
  if (name === 'min' || name === 'max') return args.reduce((a, b) => extreme(name, a, b, node));
  const [x, y] = args;
  if (name === 'imul') return integer(`(i32.mul ${truncate(x, node)} ${truncate(y, node)})`);
  if (name === 'clz32') return integer(`(i32.clz ${truncate(x, node)})`, [0, 32]);
  if (Object.hasOwn(ROUNDINGS, name))
    return areIntegers(x) ? x : real(`(${ROUNDINGS[name]} ${realOf(x, node)})`);
  if (name === 'fround') return real(`(f64.promote_f32 (f32.demote_f64 ${realOf(x, node)}))`);
  if (name === 'sqrt') return real(`(f64.sqrt ${realOf(x, node)})`);
  if (name !== 'abs') return unsupported(node, 'this library function');
  const double = `(f64.abs ${realOf(x, node)})`;
  if (!areIntegers(x)) return real(double);
  const range: Range = [0, Math.max(...rangeOf(x).map(Math.abs))];
  if (!fits(x)) return fromReal(double, range);
  return { ...integer(`(call $abs ${x.code})`, range), long: `(i64.extend_i32_u (call $abs ${x.code}))` };
}

function extreme(name: 'min' | 'max', a: Value, b: Value, node: ts.Node): Value {
  const double = `(f64.${name} ${realOf(a, node)} ${realOf(b, node)})`;
  if (!areIntegers(a, b)) return real(double);
  const range: Range = [Math[name](rangeOf(a)[0], rangeOf(b)[0]), Math[name](rangeOf(a)[1], rangeOf(b)[1])];
  const mayBeMinusZero = a.mayBeMinusZero || b.mayBeMinusZero;
  if (!isSafe(a) || !isSafe(b)) return fromReal(double, range, mayBeMinusZero);
  const forms = { mayBeMinusZero, real: mayBeMinusZero ? double : undefined };
  if (fits(a) && fits(b)) return { ...integer(`(call $${name}.i32 ${a.code} ${b.code})`, range), ...forms };
  const long = `(call $${name}.i64 ${longOf(a)} ${longOf(b)})`;
  return { ...integer(`(i32.wrap_i64 ${long})`, range), long, ...forms };
}

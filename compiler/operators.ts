// JavaScript's operators as WebAssembly text.
import type ts from 'typescript';
import { type Kind, unsupported } from './syntax.js';

/** A piece of WebAssembly text, and what it leaves on the stack. */
export interface Value {
  readonly code: string;
  readonly kind: Kind;
}

export const i32 = (code: string): Value => ({ code, kind: 'i32' });

export function constant(value: number): Value {
  return Number.isInteger(value)
    ? i32(`(i32.const ${value | 0})`)
    : { code: `(f64.const ${value})`, kind: 'f64' };
}

/** An integer widens by itself. A float narrows only where JavaScript would truncate it too. */
export function convert(value: Value, kind: Kind, node: ts.Node): string {
  if (value.kind === kind) return value.code;
  if (kind === 'void') return `(drop ${value.code})`;
  if (value.kind === 'i32') return `(f64.convert_i32_s ${value.code})`;
  return unsupported(node, 'a float as an integer (annotate it `Real`, or add `| 0`)');
}

export const truncate = ({ code, kind }: Value): string =>
  kind === 'f64' ? `(i32.trunc_sat_f64_s ${code})` : code;

export const widest = (a: Value, b: Value): Kind => (a.kind === 'f64' ? a.kind : b.kind);

const BITWISE: Record<string, string> = {
  '&': 'and',
  '|': 'or',
  '^': 'xor',
  '<<': 'shl',
  '>>': 'shr_s',
  '>>>': 'shr_u',
};
const ARITHMETIC: Record<string, string> = { '+': 'add', '-': 'sub', '*': 'mul' };
const EQUALITY: Record<string, string> = { '===': 'eq', '!==': 'ne' };
const ORDER: Record<string, string> = { '<': 'lt', '<=': 'le', '>': 'gt', '>=': 'ge' };

export function binary(operator: string, left: Value, right: Value, node: ts.Node): Value {
  if (operator in BITWISE) return i32(`(i32.${BITWISE[operator]} ${truncate(left)} ${truncate(right)})`);
  const kind = operator === '/' ? 'f64' : widest(left, right);
  const apply = (name: string): string =>
    `(${kind}.${name} ${convert(left, kind, node)} ${convert(right, kind, node)})`;
  if (operator in ARITHMETIC) return { code: apply(ARITHMETIC[operator]), kind };
  if (operator in EQUALITY) return i32(apply(EQUALITY[operator]));
  if (operator in ORDER) return i32(apply(ORDER[operator] + (kind === 'i32' ? '_s' : '')));
  if (operator === '/') return { code: apply('div'), kind };
  if (operator === '%' && kind === 'i32') return i32(apply('rem_s'));
  return unsupported(node, `the operator ${operator}`);
}

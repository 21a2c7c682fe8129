import type ts from 'typescript';
import { ABSENT, isArray } from '../env/wasm/program.js';
import { placeOf, unsupported } from './syntax.js';
import {
  INT32,
  type Range,
  type Type,
  type Value,
  fits,
  integer,
  isOptional,
  isReference,
  mayBe,
  rangeOf,
  realOf,
  test,
  wasmType,
  withoutAbsence,
} from './values.js';

/** The checks that are made as a program runs. Each failure throws an error with the file and line. */
export class Checks {
  readonly failures: string[] = [];

  /** `isChecked` adds those that cost too much for the shipped program. */
  constructor(readonly isChecked: boolean) {}

  /** The argument that tells a support function which failure to report. */
  failure(node: ts.Node, what: string): string {
    const message = `${placeOf(node)}: compiled code met ${what}.`;
    if (!this.failures.includes(message)) this.failures.push(message);
    return `(i32.const ${this.failures.indexOf(message)})`;
  }

  /** A number as the 32-bit integer that it must be. */
  narrow(value: Value, node: ts.Node): Value {
    if (value.type === 'real')
      unsupported(node, 'a fraction as an integer (annotate it `Real`, or add `| 0`)');
    if (value.type !== 'integer') unsupported(node, `a ${value.type} as an integer`);
    const [low, high] = rangeOf(value);
    if (low > INT32[1] || high < INT32[0]) unsupported(node, 'an integer beyond 32 bits (add `| 0`)');
    const range: Range = [Math.max(low, INT32[0]), Math.min(high, INT32[1])];
    if ((fits(value) && !value.real) || !this.isChecked) return integer(value.code, range);
    const failure = this.failure(node, 'a number that is no 32-bit integer');
    const call = value.real ? `$narrow.f64 ${value.real}` : `$narrow.i64 ${value.long}`;
    return integer(`(call ${call} ${failure})`, range);
  }

  /** A value that the types say is neither null nor undefined. */
  present(given: Value, node: ts.Node): Value {
    const value = withoutAbsence(given);
    const { type } = value;
    if (!this.isChecked || isArray(type)) return value;
    const absent = type === 'real' ? '' : `(i32.const ${isReference(type) ? 0 : ABSENT})`;
    const failure = this.failure(node, 'a value that is absent');
    return { ...value, code: `(call $present.${wasmType(type)} ${value.code} ${absent} ${failure})` };
  }

  /** A value as the type of the variable, parameter, field or result that is to hold it. */
  convert(value: Value, type: Type, node: ts.Node): string {
    if (type === 'void') return value.type === 'void' ? value.code : `(drop ${value.code})`;
    if (type === 'integer') return this.narrow(value, node).code;
    if (type === 'real') return realOf(value, node);
    if (type === 'truth') return test(value, node);
    if (value.type === type || (value.type === 'boolean' && type === 'boolean?')) return value.code;
    if (value.type === 'null' && isOptional(type)) return `(i32.const ${ABSENT})`;
    if (value.type === 'null' && isReference(type)) return `(${wasmType(type)}.const 0)`;
    if (value.type === 'integer' && type === 'integer?' && !mayBe(value, ABSENT))
      return this.narrow(value, node).code;
    return unsupported(node, `a ${value.type} as a ${type}`);
  }
}

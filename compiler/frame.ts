// One function's locals, and the places that its code reads and assigns to.
import type ts from 'typescript';
import { isArray, isList, isScalar } from '../env/wasm/program.js';
import { addressOf, lengthOf, load, store } from './arrays.js';
import type { Linker } from './linker.js';
import { unsupported } from './syntax.js';
import { type Type, type Value, fits, fromReal, integer, rangeOf, wasmType } from './values.js';

/** Something that can be read and assigned to. `prepare` works out its address, once. */
export interface Place {
  readonly prepare: string;
  readonly value: Value;
  store(value: Value): string;
}

export const readOnly = (value: Value, node: ts.Node, prepare = ''): Place => ({
  prepare,
  value,
  store: () => unsupported(node, 'an assignment to this'),
});

export class Frame {
  /** The declaration of each local. */
  readonly locals: string[] = [];
  readonly variables = new Map<ts.Node, Place>();

  constructor(readonly linker: Linker) {}

  /** A place that can hold any value of one type. */
  variable(type: Type, declaration: ts.Node, node = declaration): Place {
    const name = this.local(wasmType(type));
    return {
      prepare: '',
      value: { type, code: `(local.get ${name})`, origins: [declaration] },
      store: (value) => `(local.set ${name} ${this.linker.assign(value, type, declaration, node)})`,
    };
  }

  /** Puts a value in a local, so that it is worked out once, and loses nothing of it. */
  keep(value: Value, node: ts.Node): { set: string; get: Value } {
    if (value.type === 'void') unsupported(node, 'no value as a value');
    const isLong = value.type === 'integer' && !fits(value);
    const name = this.local(value.real ? 'f64' : isLong ? 'i64' : wasmType(value.type));
    const kept = `(local.get ${name})`;
    const set = `(local.set ${name} ${value.real ?? (isLong ? value.long : value.code)})`;
    if (value.real) return { set, get: fromReal(kept, rangeOf(value), value.mayBeMinusZero) };
    return {
      set,
      get: { ...value, code: isLong ? `(i32.wrap_i64 ${kept})` : kept, long: isLong ? kept : undefined },
    };
  }

  /** A property of a value, which TypeScript takes to be an `ownerType`. */
  property(owner: Value, ownerType: ts.Type, name: string, node: ts.Node): Place {
    const { layouts, checks } = this.linker;
    if (isArray(owner.type) && name === 'length') return readOnly(lengthOf(owner), node);
    const { field, type, mayBeLacking } = layouts.property(owner.type, ownerType, name, node);
    const { set, get } = this.keep(checks.present(owner, node), node);
    const address = `offset=${field.offset} ${get.code}`;
    const value = { type, code: `(${wasmType(type)}.load ${address})`, origins: [field] };
    if (!isScalar(type)) return readOnly(value, node, set);
    return {
      prepare: set,
      value: mayBeLacking ? checks.present(value, node) : value,
      store(stored) {
        field.isWritten = true;
        return `(${wasmType(type)}.store ${address} ${checks.convert(stored, type, node)})`;
      },
    };
  }

  /** `array[index + step]`. */
  element(wholeArray: Value, index: Value, step: number, node: ts.Node): Place {
    const { checks } = this.linker;
    if (!isArray(wholeArray.type)) unsupported(node, `an index of a ${wholeArray.type}`);
    const { set: setArray, get: array } = this.keep(wholeArray, node);
    let address = addressOf(array, checks.narrow(index, node).code, step);
    if (checks.isChecked) {
      // -0 is as good an index as 0.
      const whole = index.real ? { ...index, real: `(f64.add ${index.real} (f64.const 0))` } : index;
      const sum = `(i32.add ${checks.narrow(whole, node).code} (i32.const ${step}))`;
      address = addressOf(
        array,
        `(call $index ${sum} ${array.code} ${checks.failure(node, 'an index out of range')})`,
      );
    }
    const { set, get } = this.keep(integer(address), node);
    const value = load(array, get.code);
    return {
      prepare: setArray + set,
      value: isList(array.type) && isScalar(value.type) ? checks.present(value, node) : value,
      store: (stored) => {
        this.linker.markWritten(array, node);
        return store(array.type, get.code, stored, node);
      },
    };
  }

  private local(type: string): string {
    const name = `$v${this.locals.length}`;
    this.locals.push(`(local ${name} ${type})`);
    return name;
  }
}

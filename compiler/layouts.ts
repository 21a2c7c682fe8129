// How objects lie in WebAssembly's memory. A struct has only the fields that the compiled code uses.
import ts from 'typescript';
import type { Shape, Struct } from '../env/wasm/program.js';
import { declaredKind, unsupported } from './syntax.js';

/** The instructions that move one element of an array, and the log of its size in bytes. */
export interface Element {
  readonly load: string;
  readonly store: string;
  readonly shift: number;
}

const WORD: Element = { load: 'i32.load', store: 'i32.store', shift: 2 };
const TYPED_ARRAYS: Record<string, Element> = {
  Uint8Array: { load: 'i32.load8_u', store: 'i32.store8', shift: 0 },
  Uint16Array: { load: 'i32.load16_u', store: 'i32.store16', shift: 1 },
  Int32Array: WORD,
  Float32Array: { load: 'f32.load', store: 'f32.store', shift: 2 },
  Float64Array: { load: 'f64.load', store: 'f64.store', shift: 3 },
};

export class Layouts {
  readonly structs: Struct[] = [];
  private readonly numbers = new Map<ts.Symbol, number>();

  constructor(private readonly checker: ts.TypeChecker) {}

  /** Undefined if `node` is not an array. */
  elementOf(node: ts.Node): Element | undefined {
    const type = this.checker.getTypeAtLocation(node);
    return TYPED_ARRAYS[type.symbol?.name] ?? (this.checker.isArrayType(type) ? WORD : undefined);
  }

  /** The place of a property of the object that `owner` gives. */
  property(owner: ts.Node, name: string): Struct['fields'][number] {
    const type = this.checker.getTypeAtLocation(owner).getNonNullableType();
    const symbol = this.checker.getPropertyOfType(this.checker.getApparentType(type), name);
    if (symbol === undefined) return unsupported(owner, `an unknown property "${name}"`);
    const shape = this.shapeOf(this.checker.getTypeOfSymbol(symbol), symbol.valueDeclaration ?? owner);
    const field = this.field(this.structOf(type, owner), name, shape);
    if (JSON.stringify(field.shape) !== JSON.stringify(shape)) unsupported(owner, `two types for "${name}"`);
    return field;
  }

  /** Finds a struct's field, or adds it. */
  field(struct: number, name: string, shape: Shape): Struct['fields'][number] {
    const layout = this.structs[struct];
    let field = layout.fields.find((each) => each.name === name);
    if (field === undefined) {
      const size = shape === 'real' ? 8 : 4;
      field = { name, offset: Math.ceil(layout.size / size) * size, shape };
      layout.fields.push(field);
      layout.size = field.offset + size;
    }
    return field;
  }

  addStruct(): number {
    return this.structs.push({ size: 0, fields: [] }) - 1;
  }

  shapeOf(declared: ts.Type, declaration: ts.Node): Shape {
    const type = declared.getNonNullableType();
    const parts = type.isUnion() ? type.types : [type];
    if (declaredKind(declaration) === 'f64') return 'real';
    if (parts.every(({ flags }) => flags & (ts.TypeFlags.NumberLike | ts.TypeFlags.BooleanLike)))
      return 'integer';
    if (type.getCallSignatures().length > 0) return 'function';
    if (type.symbol?.name in TYPED_ARRAYS) return 'bytes';
    if (this.checker.isArrayType(type)) {
      return { list: this.shapeOf(this.checker.getTypeArguments(type as ts.TypeReference)[0], declaration) };
    }
    return { struct: this.structOf(type, declaration) };
  }

  /** A type shares one struct with all that extend or implement it, so that any of them can stand in for it. */
  private structOf(declared: ts.Type, node: ts.Node): number {
    const type = this.checker.getApparentType(declared);
    const isNamed = type.symbol?.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface);
    const symbol = isNamed ? type.symbol : (type.aliasSymbol ?? type.symbol);
    if (symbol === undefined || !(type.flags & ts.TypeFlags.Object)) {
      return unsupported(node, `the type ${this.checker.typeToString(type)}`);
    }
    const [declaration] = symbol.declarations ?? [];
    const base = (declaration as ts.InterfaceDeclaration).heritageClauses?.[0].types[0];
    if (base) return this.structOf(this.checker.getTypeAtLocation(base), node);
    if (!this.numbers.has(symbol)) this.numbers.set(symbol, this.addStruct());
    return this.numbers.get(symbol) ?? 0;
  }
}

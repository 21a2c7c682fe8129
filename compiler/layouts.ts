// How objects lie in WebAssembly's memory. A struct has only the fields that the compiled code uses.
import ts from 'typescript';
import { CONSTANTS, type Field, type Link, type Shape, type Struct, bytesOf } from '../env/wasm/program.js';
import { TYPED_ARRAYS } from './arrays.js';
import { type Signature, signatureOf } from './implementations.js';
import type { Links } from './links.js';
import { isAnnotatedReal, isInLibrary, unsupported } from './syntax.js';
import { type Type, isOptional } from './values.js';

const { BooleanLike, NumberLike, Null, Undefined, Void } = ts.TypeFlags;

export const partsOf = (type: ts.Type): ts.Type[] => (type.isUnion() ? type.types : [type]);
export const mayBeAbsent = (type: ts.Type): boolean =>
  partsOf(type).some(({ flags }) => flags & (Null | Undefined));

interface Property {
  readonly field: Field;
  readonly type: Type;
  /** Whether only a subtype has it, so that an object which was wrongly cast would not. */
  readonly mayBeLacking: boolean;
}

export class Layouts {
  readonly structs: Record<Shape, Struct> = { [CONSTANTS]: { size: 0, fields: [] } };
  readonly signatures = new Map<Shape, Signature>();
  private readonly shapes = new Map<ts.Symbol | Signature, Shape>();

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly links: Links,
  ) {}

  /** The type of a variable, a parameter or a function's result. A number is an integer unless annotated `Real`. */
  declared(declaration: ts.Declaration): Type {
    const { checker } = this;
    const type = ts.isFunctionLike(declaration)
      ? checker.getSignatureFromDeclaration(declaration)?.getReturnType()
      : checker.getTypeAtLocation(declaration);
    return isAnnotatedReal(declaration) ? 'real' : this.typeOf(type ?? checker.getAnyType(), declaration);
  }

  typeOf(declared: ts.Type, node: ts.Node): Type {
    const { checker } = this;
    if (declared.flags & Void) return 'void';
    const type =
      checker.getBaseConstraintOfType(declared.getNonNullableType()) ?? declared.getNonNullableType();
    const is = (kind: ts.TypeFlags): boolean => partsOf(type).every(({ flags }) => flags & kind);
    if (is(NumberLike) || is(BooleanLike))
      return `${is(NumberLike) ? 'integer' : 'boolean'}${mayBeAbsent(declared) ? '?' : ''}`;
    const signature = signatureOf(type);
    if (signature && !isInLibrary(signature)) return this.functionShape(signature);
    if (checker.isArrayType(type) || checker.isTupleType(type)) {
      const [element, ...others] = checker
        .getTypeArguments(type as ts.TypeReference)
        .map((each) => this.typeOf(each, node));
      const isList = !isOptional(element) && others.every((other) => other === element);
      return isList ? `${element}[]` : unsupported(node, `the type ${checker.typeToString(type)}`);
    }
    const isNamed = type.symbol?.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface);
    const symbol = isNamed ? type.symbol : (type.aliasSymbol ?? type.symbol);
    const declaration = symbol?.declarations?.[0] as ts.InterfaceDeclaration | undefined;
    const isBuiltIn = isNamed && declaration && isInLibrary(declaration);
    if (isBuiltIn && Object.hasOwn(TYPED_ARRAYS, symbol.name)) return symbol.name;
    if (!declaration || isBuiltIn || !(type.flags & ts.TypeFlags.Object))
      return unsupported(node, `the type ${checker.typeToString(type)}`);
    // A type shares one struct with all that extend or implement it, so that any of them can stand in for it.
    const base = declaration.heritageClauses?.[0].types[0];
    if (base) return this.typeOf(checker.getTypeAtLocation(base), node);
    const shape = this.name(symbol, symbol.name);
    this.structs[shape] ??= { size: 0, fields: [] };
    return shape;
  }

  functionShape(signature: Signature): Shape {
    const name = signature.name ?? (signature.parent as ts.NamedDeclaration).name;
    const shape = this.name(signature, `${name?.getText() ?? 'function'}()`);
    this.signatures.set(shape, signature);
    return shape;
  }

  /** A property of an object of this struct, which TypeScript takes to be an `owner`. */
  property(struct: Shape, owner: ts.Type, name: string, node: ts.Node): Property {
    const { checker } = this;
    const symbol = checker.getPropertyOfType(checker.getApparentType(owner.getNonNullableType()), name);
    if (symbol === undefined || name.startsWith('#') || !(struct in this.structs))
      return unsupported(node, `the property "${name}" of a ${struct}`);
    if (symbol.flags & ts.SymbolFlags.Accessor) unsupported(node, 'a getter or a setter');
    const declaration = symbol.declarations?.[0];
    const type =
      declaration && isAnnotatedReal(declaration) && !ts.isFunctionLike(declaration)
        ? 'real'
        : this.typeOf(checker.getTypeOfSymbol(symbol), node);
    if (type === 'real' && mayBeAbsent(checker.getTypeOfSymbol(symbol)))
      unsupported(node, 'an optional Real');
    const inClass =
      declaration &&
      ts.findAncestor(
        declaration,
        (each) => ts.isClassLike(each) || ts.isTypeNode(each) || ts.isObjectLiteralExpression(each),
      );
    const link = inClass && ts.isClassLike(inClass) ? this.links.to(inClass) : null;
    const mayBeLacking =
      !isOptional(type) && Boolean((declaration?.parent as ts.InterfaceDeclaration)?.heritageClauses);
    return { field: this.field(struct, name, type.replace('?', ''), link, node), type, mayBeLacking };
  }

  /** Finds a struct's field, or adds it. Two classes can give one name different types. */
  field(struct: Shape, name: string, shape: Shape, owner: Link | null, node: ts.Node): Field {
    const layout = this.structs[struct];
    const sameName = layout.fields.filter((each) => each.name === name);
    // A class's method has a type of its own, beside that of the interface's.
    const clash = sameName.find((each) => each.shape !== shape && (owner === null || each.owners === null));
    if (clash && !this.signatures.has(shape))
      unsupported(node, `"${name}" as both a ${clash.shape} and a ${shape}`);
    let field = sameName.find((each) => each.shape === shape);
    if (field === undefined) {
      const offset = Math.ceil(layout.size / bytesOf(shape)) * bytesOf(shape);
      layout.fields.push((field = { name, offset, shape, owners: [], isWritten: false }));
      layout.size = offset + bytesOf(shape);
    }
    field.owners = owner === null ? null : field.owners && [...new Set([...field.owners, owner])];
    return field;
  }

  private name(key: ts.Symbol | Signature, label: string): Shape {
    if (!this.shapes.has(key)) this.shapes.set(key, `${label}#${this.shapes.size}`);
    return this.shapes.get(key) ?? '';
  }
}

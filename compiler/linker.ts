// Gathers the functions, constants and structs that the entry points reach into one module.
import ts from 'typescript';
import type { Shape, Signature } from '../env/wasm/program.js';
import { SUPPORT_FUNCTIONS } from './intrinsics.js';
import { Layouts } from './layouts.js';
import { type Value, constant, i32 } from './operators.js';
import { compileFunction } from './statements.js';
import { type FunctionNode, type Kind, declaredKind, isClassMethod } from './syntax.js';

/** The value that a module's constant has at run time. */
export type Evaluate = (declaration: ts.VariableDeclaration) => unknown;

/** A method whose doc comment has this tag stays in JavaScript, and the compiled code calls out to it. */
const HOST_TAG = 'host';
/** A function with this tag is never inlined, which leaves its caller's registers to the common case. */
export const OUT_OF_LINE = 'outOfLine';

const hasTag = (node: ts.Node, tag: string): boolean =>
  ts.getJSDocTags(node).some(({ tagName }) => tagName.text === tag);

export class Linker {
  readonly layouts: Layouts;
  /** Tables and scratch objects from the tops of modules, as the fields of struct 0. */
  readonly constants: Record<string, unknown> = {};
  /** The names of the methods that stay in JavaScript. They take integers, and return one. */
  readonly hostMethods: string[] = [];
  private readonly names = new Map<FunctionNode, string>();
  private readonly table: FunctionNode[] = [];
  private readonly holders = new Map<string, FunctionNode[]>();
  private readonly calledDirectly = new Set<FunctionNode>();
  private readonly exports: string[] = [];

  constructor(
    readonly checker: ts.TypeChecker,
    private readonly evaluate: Evaluate,
  ) {
    this.layouts = new Layouts(checker);
    this.layouts.addStruct();
  }

  /** Makes a function part of the module, and returns its name there. */
  nameOf(node: FunctionNode): string {
    const label = (node.name ?? (node.parent as ts.VariableDeclaration).name).getText();
    const name =
      this.names.get(node) ??
      `$${label}.${this.names.size}${hasTag(node, OUT_OF_LINE) ? `.${OUT_OF_LINE}` : ''}`;
    this.names.set(node, name);
    return name;
  }

  /** Gives a function a place in the table, so that it can be a value. Numbers start at 1. */
  numberOf(node: FunctionNode): number {
    this.nameOf(node);
    return this.table.indexOf(node) + 1 || this.table.push(node);
  }

  /** Lets objects hold a function in the property `name`. */
  allow(name: string, node: FunctionNode): void {
    this.numberOf(node);
    this.holders.set(name, [...(this.holders.get(name) ?? []), node]);
  }

  /** The functions that a property may hold, for a caller that picks among them. They need no place in the table. */
  holdersOf(name: string): readonly FunctionNode[] {
    const nodes = this.holders.get(name) ?? [];
    for (const node of nodes) this.calledDirectly.add(node);
    return nodes;
  }

  /** Exports a function, and says what its arguments are. */
  export(name: string, node: FunctionNode): Signature {
    this.exports.push(`(export "${name}" (func ${this.nameOf(node)}))`);
    return node.parameters.map((parameter) => this.shapeOf(parameter));
  }

  constant(declaration: ts.VariableDeclaration): Value {
    const value = this.evaluate(declaration);
    if (typeof value === 'number') return constant(value);
    const known = Object.keys(this.constants).find((key) => this.constants[key] === value);
    const name = known ?? `${declaration.name.getText()}_${Object.keys(this.constants).length}`;
    this.constants[name] = value;
    const { offset } = this.layouts.field(0, name, this.shapeOf(declaration));
    return i32(`(i32.load offset=${offset} (global.get $constants))`);
  }

  resultOf(node: ts.SignatureDeclaration): Kind {
    const type = this.checker.getSignatureFromDeclaration(node)?.getReturnType();
    return type && type.flags & ts.TypeFlags.Void ? 'void' : declaredKind(node);
  }

  typeOf(node: ts.SignatureDeclaration, takesThis: boolean): string {
    const result = this.resultOf(node);
    const parameters = [...(takesThis ? ['i32'] : []), ...node.parameters.map(declaredKind)];
    return `(param ${parameters.join(' ')}) ${result === 'void' ? '' : `(result ${result})`}`;
  }

  /** The module's text, but for the import of its memory. */
  link(): string {
    const imports: string[] = [];
    const functions: string[] = [];
    // The map grows as its functions are compiled.
    for (const [node, name] of this.names) {
      if (hasTag(node, HOST_TAG)) {
        const method = node.name?.getText() ?? '';
        this.hostMethods.push(method);
        imports.push(`(import "host" "${method}" (func ${name} ${this.typeOf(node, true)}))`);
      } else functions.push(compileFunction(this, node));
    }
    const entries = this.table.map((node) => {
      if (this.calledDirectly.has(node)) return '$unreachable';
      const args = node.parameters.map((_, index) => `(local.get ${index + 1})`);
      const call = `(call ${this.nameOf(node)} ${isClassMethod(node) ? '(local.get 0)' : ''} ${args.join(' ')})`;
      functions.push(`(func ${this.nameOf(node)}.entry ${this.typeOf(node, true)} ${call})`);
      return `${this.nameOf(node)}.entry`;
    });
    return [
      ...imports,
      '(global $constants (export "constants") (mut i32) (i32.const 0))',
      `(table ${entries.length + 1} ${entries.length + 1} funcref)`,
      `(elem (i32.const 1) ${entries.join(' ')})`,
      ...this.exports,
      '(func $unreachable (unreachable))',
      ...SUPPORT_FUNCTIONS,
      ...functions,
    ].join('\n');
  }

  private shapeOf(declaration: ts.Declaration): Shape {
    return this.layouts.shapeOf(this.checker.getTypeAtLocation(declaration), declaration);
  }
}

// Gathers the functions, constants and structs that the entry points reach into one module.
import ts from 'typescript';
import {
  CONSTANTS,
  type ForeignFunction,
  type Field,
  type Program,
  isArray,
  isScalar,
} from '../env/wasm/program.js';
import type { Checks } from './checks.js';
import type { Implementations, Signature } from './implementations.js';
import { Layouts } from './layouts.js';
import { Links } from './links.js';
import { SUPPORT } from './support.js';
import { type FunctionNode, isClassMethod, tagOf, unsupported } from './syntax.js';
import { type Origin, type Range, type Type, type Value, resultOf, wasmType } from './values.js';

/** The end of the name of a function that is never inlined, which leaves its caller's registers to the common case. */
export const OUT_OF_LINE = '.outOfLine';

export interface CompiledFunction {
  /** Its locals and its code. */
  readonly text: string;
  /** Of an integer result. */
  readonly range?: Range;
}

export class Linker {
  readonly links = new Links();
  readonly layouts: Layouts;
  private readonly functions = new Map<FunctionNode, { name: string; range?: Range }>();
  private readonly imports: string[] = [];
  private readonly definitions: string[] = [];
  private readonly entryPoints: ForeignFunction[] = [];
  private readonly hostFunctions: ForeignFunction[] = [];
  /** A function as a value is its place here, from 1. */
  private readonly table: { target: FunctionNode; signature: Signature }[] = [];
  private readonly calledAsValues = new Set<Signature>();
  /** Where the arrays that each variable, parameter or result holds may have come from. */
  private readonly sources = new Map<Origin, Origin[]>();
  /** The origins of arrays that are written, and a place that writes each. */
  private readonly written = new Map<Origin, ts.Node>();

  constructor(
    readonly checker: ts.TypeChecker,
    readonly implementations: Implementations,
    readonly checks: Checks,
    private readonly compileFunction: (linker: Linker, node: FunctionNode) => CompiledFunction,
  ) {
    this.layouts = new Layouts(checker, this.links);
  }

  export(node: FunctionNode): void {
    const foreign = this.foreignFunctionOf(node);
    this.entryPoints.push(foreign);
    this.definitions.push(`(export "${foreign.link}" (func ${this.include(node).name}))`);
  }

  /** A function's parameters as its own code sees them, after any `this`. */
  parametersOf(node: Signature): Value[] {
    const self = isClassMethod(node) ? [node.parent as ts.ClassDeclaration] : [];
    return [...self, ...node.parameters].map((parameter, index) => ({
      type: this.layouts.declared(parameter),
      code: `(local.get ${index})`,
      origins: [parameter],
    }));
  }

  /** A value as the type of its `holder`. */
  assign(value: Value, type: Type, holder: Origin, node: ts.Node): string {
    if (isArray(type))
      this.sources.set(holder, [...(this.sources.get(holder) ?? []), ...(value.origins ?? [])]);
    return this.checks.convert(value, type, node);
  }

  markWritten(array: Value, node: ts.Node): void {
    for (const origin of array.origins ?? []) this.written.set(origin, node);
  }

  argumentsFor({ parameters }: Signature, args: Value[], node: ts.Node): string {
    if (args.length < parameters.length) unsupported(node, 'optional arguments');
    const convert = (value: Value, index: number): string =>
      index < parameters.length
        ? this.assign(value, this.layouts.declared(parameters[index]), parameters[index], node)
        : '';
    if (args.slice(parameters.length).some(({ code }) => !/^\(local\.get \S+\)$/.test(code)))
      unsupported(node, 'arguments that a function does not take');
    return args.map(convert).join(' ');
  }

  call(target: FunctionNode, self: Value | null, args: Value[], node: ts.Node): Value {
    const { name, range } = this.include(target);
    const selfCode = isClassMethod(target)
      ? this.checks.convert(
          self ?? unsupported(node, 'a method apart from its object'),
          this.parametersOf(target)[0].type,
          node,
        )
      : '';
    const code = `(call ${name} ${selfCode} ${this.argumentsFor(target, args, node)})`;
    return { type: this.layouts.declared(target), code, range, origins: [target] };
  }

  functionValue(target: FunctionNode, signature: Signature): Value {
    return {
      type: this.layouts.functionShape(signature),
      code: `(i32.const ${this.wordOf(target, signature)})`,
    };
  }

  /** The type of a call through the table. */
  tableType(signature: Signature): string {
    if (isClassMethod(signature)) unsupported(signature, 'a method apart from its object');
    this.calledAsValues.add(signature);
    for (const target of this.implementations.of(signature)) this.wordOf(target, signature);
    return this.typeOf(signature);
  }

  constant(declaration: ts.VariableDeclaration): Value {
    const type = this.layouts.declared(declaration);
    const name = String(this.links.to(declaration));
    const field = this.layouts.field(CONSTANTS, name, type.replace('?', ''), null, declaration);
    return {
      type,
      code: `(${wasmType(type)}.load offset=${field.offset} (global.get $constants))`,
      origins: [field],
    };
  }

  /** Code that is reached only if a cast was wrong. */
  unreachable(node: ts.Node, what: string): string {
    const failure = this.checks.failure(node, what);
    return `${this.checks.isChecked ? `(call $fail ${failure})` : ''} (unreachable)`;
  }

  /** The module's text, but for the import of its memory, and what the run time must know of it. */
  link(): { text: string; description: Omit<Program, 'binary' | 'sharedBinary' | 'links'> } {
    const adapters = this.adapt();
    this.findWrittenFields();
    const functions = [...this.layouts.signatures].map(([shape, signature]) => [
      shape,
      this.implementations.of(signature).map((target) => ({
        link: this.links.to(target),
        word: this.wordOf(target, signature),
      })),
    ]);
    const size = adapters.length + 1;
    const text = [
      '(import "host" "fail" (func $fail (param i32)))',
      ...this.imports,
      '(export "fail" (func $fail))',
      '(global $failure (export "failure") (mut i32) (i32.const 0))',
      '(global $constants (export "constants") (mut i32) (i32.const 0))',
      `(table ${size} ${size} funcref) (elem (i32.const 1) ${adapters.join(' ')})`,
      '(func $uncalled (unreachable))',
      SUPPORT,
      ...this.definitions,
    ].join('\n');
    const { entryPoints, hostFunctions, layouts, checks } = this;
    const { failures, isChecked } = checks;
    const { structs } = layouts;
    const description = {
      isChecked,
      entryPoints,
      hostFunctions,
      structs,
      functions: Object.fromEntries(functions),
      failures,
    };
    return { text, description };
  }

  /** Makes a function part of the module. */
  private include(node: FunctionNode): { name: string; range?: Range } {
    let included = this.functions.get(node);
    if (included) return included;
    const label = (node.name ?? (node.parent as ts.NamedDeclaration).name)?.getText().replace(/\W/g, '');
    const name = `$${label}.${this.functions.size}${tagOf(node, 'outOfLine') === undefined ? '' : OUT_OF_LINE}`;
    this.functions.set(node, (included = { name }));
    if (tagOf(node, 'host') === undefined) {
      const { text, range } = this.compileFunction(this, node);
      this.definitions.push(`(func ${name} ${this.typeOf(node)}\n${text})`);
      included.range = range;
    } else {
      const foreign = this.foreignFunctionOf(node);
      this.hostFunctions.push(foreign);
      this.imports.push(`(import "host" "${foreign.link}" (func ${name} ${this.typeOf(node)}))`);
    }
    return included;
  }

  private wordOf(target: FunctionNode, signature: Signature): number {
    const known = this.table.findIndex((entry) => entry.target === target && entry.signature === signature);
    return known + 1 || this.table.push({ target, signature });
  }

  private typeOf(signature: Signature): string {
    const parameters = this.parametersOf(signature).map(({ type }) => wasmType(type));
    return `(param ${parameters.join(' ')}) ${resultOf(this.layouts.declared(signature))}`;
  }

  private foreignFunctionOf(node: FunctionNode): ForeignFunction {
    const parameters = this.parametersOf(node).map(({ type }) => type);
    const result = this.layouts.declared(node);
    const misfit = parameters.find((type) => !isScalar(type) && !(type in this.layouts.structs));
    if (misfit) unsupported(node, `a ${misfit} as an argument between it and JavaScript`);
    if (!isScalar(result) && result !== 'void')
      unsupported(node, `a ${result} as a result between it and JavaScript`);
    return { link: this.links.to(node), parameters, result, isMethod: isClassMethod(node) };
  }

  /** The table's functions. Each takes its signature's parameters, and passes on those that its target takes. */
  private adapt(): string[] {
    const adapters: string[] = [];
    // Compiling one can add to the table, or call another signature.
    for (;;) {
      const index = this.table.findIndex(
        ({ signature }, at) => !adapters[at] && this.calledAsValues.has(signature),
      );
      if (index < 0) return this.table.map((_, at) => adapters[at] ?? '$uncalled');
      const { target, signature } = this.table[index];
      const call = this.call(target, null, this.parametersOf(signature), target);
      const code = this.assign(call, this.layouts.declared(signature), signature, target);
      this.definitions.push(
        `(func ${(adapters[index] = `$adapter.${index}`)} ${this.typeOf(signature)} ${code})`,
      );
    }
  }

  /** Follows each array that is written back to the fields that may hold it. */
  private findWrittenFields(): void {
    for (const [origin, node] of this.written) {
      for (const source of this.sources.get(origin) ?? []) this.written.set(source, node);
      if (this.layouts.structs[CONSTANTS].fields.includes(origin as Field))
        unsupported(node, "a write to a module's own array (take one from `allocate`)");
      if ('isWritten' in origin) origin.isWritten = true;
    }
  }
}

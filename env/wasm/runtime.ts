// Runs a compiled program's functions in place of the JavaScript that they were compiled from.
// Both work on the same arrays, so either can take over from the other at any call.
import { fromBase64 } from '@exodus/bytes/base64.js';
import type { Heap } from './heap.js';
import { Marshaller, NotCompiled, isInteger } from './marshaller.js';
import { CONSTANTS, type ForeignFunction, type Program, type Shape } from './program.js';

type AnyFunction = (...args: unknown[]) => unknown;

/** Copies of objects that are no longer in use are dropped once they may outnumber the others by this factor. */
const GARBAGE_FACTOR = 4;

const modules = new Map<string, WebAssembly.Module>();

function moduleOf(base64: string): WebAssembly.Module {
  const module = modules.get(base64) ?? new WebAssembly.Module(fromBase64(base64));
  modules.set(base64, module);
  return module;
}

export class Runtime {
  /** Why some calls run in JavaScript. */
  readonly refusals: string[] = [];
  private readonly marshaller: Marshaller;
  private readonly exports: WebAssembly.Exports;
  /** Arguments that could not be copied. They are not tried again. */
  private readonly refused = new WeakSet<object>();
  private maxCopies = 0;

  /** Null where the host forbids it: a page's security policy can, and old browsers limit a module's size. */
  static start(program: Program, heap: Heap): Runtime | null {
    try {
      return new Runtime(program, heap);
    } catch (error) {
      // Errors are known by name, since in a sandbox such as jest's they come from another realm.
      if (['CompileError', 'RangeError'].includes((error as Error).name)) return null;
      throw error;
    }
  }

  private constructor(
    private readonly program: Program,
    heap: Heap,
  ) {
    this.marshaller = new Marshaller(heap, program);
    const host: WebAssembly.ModuleImports = {
      memory: heap.memory,
      fail(failure: number) {
        throw new Error(program.failures[failure]);
      },
    };
    for (const foreign of program.hostFunctions) host[foreign.link] = this.hosted(foreign);
    const isShared = String(heap.memory.buffer[Symbol.toStringTag]) === 'SharedArrayBuffer';
    const module = moduleOf(isShared ? program.sharedBinary : program.binary);
    this.exports = new WebAssembly.Instance(module, { host }).exports;
  }

  /** An entry point's compiled form. It calls `source` itself with any arguments that cannot be copied. */
  compiled<Source extends (...args: never[]) => unknown>(source: Source): Source {
    const { program, marshaller } = this;
    const entry = program.entryPoints.find(({ link }) => program.links[link] === source);
    if (entry === undefined) throw new Error(`${source.name} is not an entry point.`);
    const exported = this.exports[entry.link] as AnyFunction;
    const words = entry.parameters.map(() => 0);
    const call = (...args: unknown[]): unknown => {
      if (!this.marshal(args, entry.parameters, words)) return source(...(args as never[]));
      marshaller.sendAssigned();
      if (program.isChecked) marshaller.checkFresh([program.links, ...(args as object[])]);
      const result = exported(...words);
      marshaller.fetchAssigned();
      return entry.result === 'boolean' ? result === 1 : result;
    };
    return call as never;
  }

  /** Whether calls with this argument have had to run in JavaScript. */
  refuses(argument: object): boolean {
    return this.refused.has(argument) || this.refused.has(this.program.links);
  }

  /** Call after JavaScript has changed the fields of an object that compiled code reads, or an element of a list. */
  refresh(object: object, index?: number): void {
    try {
      this.marshaller.refresh(object, index);
      if (this.marshaller.size > this.maxCopies) this.marshaller.clear();
    } catch (error) {
      if (!(error instanceof NotCompiled)) throw error;
      this.marshaller.clear();
    }
  }

  /** Fills `words` with what stands for each argument, and returns whether it could. */
  private marshal(args: unknown[], shapes: readonly Shape[], words: number[]): boolean {
    const { marshaller, program } = this;
    const sizeBefore = marshaller.size;
    let object: object = program.links;
    try {
      if (sizeBefore === 0) {
        if (this.refused.has(object)) return false;
        (this.exports.constants as WebAssembly.Global).value = marshaller.addressOf(object, CONSTANTS);
      }
      for (let index = 0; index < shapes.length; index++) {
        const arg = args[index];
        const shape = shapes[index];
        if (shape === 'integer' ? isInteger(arg) : typeof arg === (shape === 'real' ? 'number' : shape))
          words[index] = Number(arg);
        else if (typeof arg !== 'object' || arg === null || this.refused.has(arg)) return false;
        else words[index] = marshaller.addressOf((object = arg), shape);
      }
    } catch (error) {
      if (!(error instanceof NotCompiled)) throw error;
      marshaller.clear();
      // Old copies may have been in the way.
      if (sizeBefore > 0) return this.marshal(args, shapes, words);
      this.refused.add(object);
      this.refusals.push(error.message);
      return false;
    }
    if (marshaller.size > sizeBefore) this.maxCopies = GARBAGE_FACTOR * marshaller.size;
    return true;
  }

  /** A function tagged `@host`, as compiled code calls it. */
  private hosted({ link, parameters, result, isMethod }: ForeignFunction): (...words: number[]) => unknown {
    const { marshaller } = this;
    const source = this.program.links[link] as AnyFunction;
    const valueOf = (word: number, index: number): unknown => {
      const shape = parameters[index];
      if (shape === 'integer' || shape === 'real') return word;
      return shape === 'boolean' ? word === 1 : marshaller.objectAt(word);
    };
    return (...words) => {
      marshaller.fetchAssigned();
      const args = words.map(valueOf);
      const value = source.apply(isMethod ? args.shift() : undefined, args);
      marshaller.sendAssigned();
      if (result !== 'integer' || isInteger(value)) return value;
      throw new Error(`${source.name} gave compiled code ${value}, which is not a 32-bit integer.`);
    };
  }
}

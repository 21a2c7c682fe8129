// Compiles a test program, and runs it as JavaScript, as the shipped kind of WebAssembly and as the checked kind.
import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { compile } from '../../dist/compiler/compile.js';
import { knownFunction } from '../../dist/compiler/syntax.js';
import { allocatePlain } from '../../dist/env/core/buffers.js';
import { Heap, createMemory } from '../../dist/env/wasm/heap.js';
import { Runtime } from '../../dist/env/wasm/runtime.js';

export const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');

const OPTIONS = { strict: true, target: ts.ScriptTarget.ES2022, lib: ['lib.es2022.d.ts'], types: [] };
const host = ts.createCompilerHost(OPTIONS);
const libraries = new Map();

export class TestProgram {
  /** The world goes last, so that lines keep their numbers. */
  constructor(text) {
    this.text = `${text}\n${read('programs/world.ts')}`;
    const getSourceFile = (name, version) => {
      if (name === 'program.ts') return ts.createSourceFile(name, this.text, version, true);
      if (!libraries.has(name)) libraries.set(name, host.getSourceFile(name, version));
      return libraries.get(name);
    };
    this.source = ts.createProgram(['program.ts'], OPTIONS, { ...host, getSourceFile });
    this.file = this.source.getSourceFile('program.ts');
    this.checker = this.source.getTypeChecker();
    const exported = this.checker.getExportsOfModule(this.checker.getSymbolAtLocation(this.file));
    this.cases = new Map(
      exported
        .filter(({ valueDeclaration }) => valueDeclaration.type?.getText() === 'Case')
        .map(({ name, valueDeclaration }) => [name, knownFunction(this.checker, valueDeclaration.name)]),
    );
  }

  get typeErrors() {
    return this.source.getSemanticDiagnostics(this.file).map(({ messageText }) => messageText);
  }

  compile(isChecked, names = [...this.cases.keys()]) {
    const entryPoints = names.map((name) => this.cases.get(name));
    return compile(this.checker, entryPoints, [this.file], isChecked);
  }

  /** A module of its own with a world, for `kind` 'javascript', 'shipped' or 'checked'. */
  load(kind) {
    const compiled = kind === 'javascript' ? null : this.compile(kind === 'checked');
    const links = `export const $links = [${compiled?.links.map(({ path }) => path) ?? ''}];`;
    const module = {};
    const code = ts.transpile(`${this.text}\n${links}`, { ...OPTIONS, module: ts.ModuleKind.CommonJS });
    new Function('exports', code)(module);
    const heap = new Heap(createMemory(2 ** 18));
    const runtime = compiled && Runtime.start({ ...compiled.program, links: module.$links }, heap);
    const world = module.createWorld(runtime ? heap.allocate : allocatePlain);
    const cases = [...this.cases.keys()].map((name) => [
      name,
      runtime?.compiled(module[name]) ?? module[name],
    ]);
    return { module, runtime, world, cases: Object.fromEntries(cases) };
  }
}

const arraysOf = ({ i8, u8, i16, u16, i32, u32, f32, f64, rows }) => [
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  f32,
  f64,
  ...rows,
];

function areSame(one, other) {
  const otherArrays = arraysOf(other);
  return (
    ['count', 'share', 'flag'].every((name) => Object.is(one[name], other[name])) &&
    arraysOf(one).every((array, index) =>
      array.every((value, at) => Object.is(value, otherArrays[index][at])),
    )
  );
}

function copyWorld(from, to) {
  arraysOf(to).forEach((array, index) => array.set(arraysOf(from)[index]));
  Object.assign(to, { count: from.count, share: from.share, flag: from.flag });
}

/** For each case: on how many inputs all three kinds agreed, the first on which they did not, and any failure. */
export function compareAll(program, inputs) {
  const [javascript, checked, shipped] = ['javascript', 'checked', 'shipped'].map((kind) =>
    program.load(kind),
  );
  const fresh = javascript.module.createWorld(allocatePlain);
  const outcomes = {};
  for (const name of program.cases.keys()) {
    const outcome = (outcomes[name] = { agreed: 0 });
    for (const input of inputs) {
      const run = ({ cases, world }) => (copyWorld(fresh, world), cases[name](world, ...input));
      let results;
      try {
        results = [run(checked)];
      } catch (error) {
        outcome.failure ??= error.message;
        continue;
      }
      results.push(run(shipped));
      const expected = run(javascript);
      const isSame = [checked, shipped].every(
        ({ world }, index) => Object.is(results[index], expected) && areSame(world, javascript.world),
      );
      if (isSame) outcome.agreed++;
      else outcome.difference ??= `(${input}) gave ${results}, and JavaScript ${expected}`;
    }
  }
  return { outcomes, refusals: [...checked.runtime.refusals, ...shipped.runtime.refusals] };
}

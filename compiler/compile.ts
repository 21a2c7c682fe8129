// From type-checked TypeScript to a WebAssembly program.
import binaryen from 'binaryen';
import type ts from 'typescript';
import type { Program } from '../env/wasm/program.js';
import { Checks } from './checks.js';
import { Implementations } from './implementations.js';
import { Linker, OUT_OF_LINE } from './linker.js';
import type { Links } from './links.js';
import { compileFunction } from './statements.js';
import type { FunctionNode } from './syntax.js';

export interface Compiled {
  readonly program: Omit<Program, 'links'>;
  readonly links: Links['all'];
}

/** Compiles some functions, and all that they may call in `files`. A checked program is for tests. */
export function compile(
  checker: ts.TypeChecker,
  entryPoints: readonly FunctionNode[],
  files: readonly ts.SourceFile[],
  isChecked: boolean,
): Compiled {
  const linker = new Linker(
    checker,
    new Implementations(checker, files),
    new Checks(isChecked),
    compileFunction,
  );
  for (const node of entryPoints) linker.export(node);
  const { text, description } = linker.link();
  const whole = `(module (import "host" "memory" (memory $heap 1 65536)) ${text})`;
  const final = (isChecked ? whole : optimise(whole))
    .replace(/\(global\.set \$failure\s+(\([^()]*\))\s*\)/g, '(block (call $$fail $1) (unreachable))')
    .replaceAll('(global.set $failure', '(call $fail');
  const sharedBinary = encode(final.replace('$heap 1 65536', '$& shared'));
  return { program: { ...description, binary: encode(final), sharedBinary }, links: linker.links.all };
}

function parse(text: string): binaryen.Module {
  const module = binaryen.parseText(text);
  const { Atomics, BulkMemory, BulkMemoryOpt, MutableGlobals, NontrappingFPToInt, SIMD128 } =
    binaryen.Features;
  module.setFeatures(Atomics | BulkMemory | BulkMemoryOpt | MutableGlobals | NontrappingFPToInt | SIMD128);
  if (!module.validate()) throw new Error('The compiled program is not valid WebAssembly.');
  return module;
}

const encode = (text: string): string => Buffer.from(parse(text).emitBinary()).toString('base64');

function optimise(text: string): string {
  const module = parse(text);
  // Node 20 inlines no WebAssembly by itself. Names stay, for profiles.
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setFlexibleInlineMaxSize(400);
  binaryen.setAllowInliningFunctionsWithLoops(true);
  binaryen.setLowMemoryUnused(true);
  binaryen.setTrapsNeverHappen(true);
  binaryen.setDebugInfo(true);
  binaryen.setPassArgument('no-inline', `*${OUT_OF_LINE}`);
  module.runPasses(['no-inline']);
  // The first run turns calls of known function values into direct ones, which the second can inline.
  module.optimize();
  module.optimize();
  // Binaryen keeps a float's round trip through a double for the sake of a NaN's bits, which JavaScript leaves open.
  return module
    .emitText()
    .replace(/\(i32\.wrap_i64\s+\(i64\.load(?=\s)/g, '(block (result i32) (i32.load')
    .replace(/\(f32\.demote_f64\s+\(f64\.promote_f32/g, '(block (result f32) (block (result f32)');
}

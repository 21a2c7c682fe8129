// Compiles the step loop from its TypeScript to WebAssembly, into dist/env/wasm/compiled.js.
// It runs after tsc, whose output gives it the values of module constants.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import binaryen from 'binaryen';
import ts from 'typescript';
import type { Program } from '../env/wasm/program.js';
import { writeAtomically } from '../files/write.js';
import { type Evaluate, Linker, OUT_OF_LINE } from './linker.js';
import { isModuleConstant, knownFunction, unsupported, unwrap } from './syntax.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const ENTRY = join(ROOT, 'env/batch/entry.ts');

const builtPath = (source: string): string =>
  join(ROOT, 'dist', relative(ROOT, source)).replace(/\.ts$/, '.js');

/** Loads a copy of each built module that also exports its private constants. */
async function loadConstants(files: readonly ts.SourceFile[]): Promise<Evaluate> {
  const values = new Map<ts.Node, unknown>();
  for (const file of files) {
    const declarations = file.statements
      .filter(ts.isVariableStatement)
      .flatMap(({ declarationList }) => [...declarationList.declarations])
      .filter((declaration) => isModuleConstant(declaration) && ts.isIdentifier(declaration.name));
    const copy = `${builtPath(file.fileName)}.${process.pid}.mjs`;
    const exposed = `export const $values = [${declarations.map(({ name }) => name.getText()).join()}];`;
    writeFileSync(copy, `${readFileSync(builtPath(file.fileName), 'utf8')}\n${exposed}`);
    const { $values } = await import(pathToFileURL(copy).href).finally(() => rmSync(copy));
    declarations.forEach((declaration, index) => values.set(declaration, $values[index]));
  }
  return (declaration) => values.get(declaration);
}

function parse(text: string): binaryen.Module {
  const module = binaryen.parseText(text);
  const { Atomics, BulkMemory, BulkMemoryOpt, MutableGlobals, NontrappingFPToInt, SIMD128 } =
    binaryen.Features;
  module.setFeatures(Atomics | BulkMemory | BulkMemoryOpt | MutableGlobals | NontrappingFPToInt | SIMD128);
  if (!module.validate()) throw new Error('The compiled step loop is not valid WebAssembly.');
  return module;
}

function optimise(text: string): Pick<Program, 'binary' | 'sharedBinary'> {
  const module = parse(`(module (import "host" "memory" (memory $heap 1 65536)) ${text})`);
  // Node 20 inlines no WebAssembly by itself. Names stay, for profiles.
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setFlexibleInlineMaxSize(250);
  binaryen.setAllowInliningFunctionsWithLoops(true);
  binaryen.setLowMemoryUnused(true);
  binaryen.setTrapsNeverHappen(true);
  binaryen.setDebugInfo(true);
  binaryen.setPassArgument('no-inline', `*.${OUT_OF_LINE}`);
  module.runPasses(['no-inline']);
  // The first run turns calls of known function values into direct ones, which the second can inline.
  module.optimize();
  module.optimize();
  // Binaryen keeps a float's round trip through a double, for the sake of NaNs, which we never have.
  const optimised = module
    .emitText()
    .replace(/\(f32\.demote_f64\s+\(f64\.promote_f32/g, '(block (result f32) (block (result f32)');
  const encode = (each: string): string => Buffer.from(parse(each).emitBinary()).toString('base64');
  return { binary: encode(optimised), sharedBinary: encode(optimised.replace('$heap 1 65536', '$& shared')) };
}

/** JSON, but with typed arrays. */
function asSource(value: unknown): string {
  if (ArrayBuffer.isView(value)) return `new ${value.constructor.name}([${(value as Int32Array).join()}])`;
  if (Array.isArray(value)) return `[${value.map(asSource).join()}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, part]) => `${JSON.stringify(key)}:${asSource(part)}`)}}`;
}

const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
const { options } = ts.convertCompilerOptionsFromJson(
  { ...config.compilerOptions, types: [], lib: ['ES2023'] },
  ROOT,
);
const source = ts.createProgram([ENTRY], options);
const checker = source.getTypeChecker();
const ownFiles = source.getSourceFiles().filter((file) => !file.isDeclarationFile);
const linker = new Linker(checker, await loadConstants(ownFiles));

/** The members of one of the entry file's two lists. */
function listed(name: string): readonly ts.Node[] {
  const module = checker.getSymbolAtLocation(source.getSourceFile(ENTRY) as ts.SourceFile) as ts.Symbol;
  const declaration = checker.tryGetMemberInModuleExports(name, module)
    ?.valueDeclaration as ts.VariableDeclaration;
  const list = unwrap(declaration.initializer as ts.Expression);
  return ts.isArrayLiteralExpression(list) ? list.elements : (list as ts.ObjectLiteralExpression).properties;
}

const functionOf = (node: ts.Node) =>
  knownFunction(checker, node) ?? unsupported(node, 'an unknown function');
for (const node of listed('CALLABLE')) linker.allow(node.getText().replace(/.*\./, ''), functionOf(node));
const signatures = listed('ENTRY_POINTS').map((node) => [
  node.getText(),
  linker.export(node.getText(), functionOf(node)),
]);
const text = linker.link();
const program: Program = {
  ...optimise(text),
  signatures: Object.fromEntries(signatures),
  structs: linker.layouts.structs,
  constants: linker.constants,
  hostMethods: linker.hostMethods,
};
writeAtomically(
  builtPath(join(ROOT, 'env/wasm/compiled.ts')),
  `// Made by compiler/main.ts.\nexport const PROGRAM = ${asSource(program)};\n`,
);

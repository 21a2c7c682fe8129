// Compiles the step loop from its TypeScript to WebAssembly, into dist/env/batch/compiled.js.
// It runs after tsc, to whose output it adds an export of what the program refers to in each module.
import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { writeAtomically } from '../files/write.js';
import { type Compiled, compile } from './compile.js';
import { knownFunction, unsupported } from './syntax.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const ENTRY = join(ROOT, 'env/batch/entry.ts');
const OUTPUT = join(ROOT, 'dist/env/batch/compiled.js');
/** For tests. It has the same links. */
const CHECKED_OUTPUT = join(ROOT, 'dist/compiler/checked.json');
const LINKS_EXPORT = '\nexport const $links = ';

const builtPath = (source: string): string =>
  join(ROOT, 'dist', relative(ROOT, source)).replace(/\.ts$/, '.js');

/** Gives each module its export, and returns the source of the module that gathers them. */
function writeLinks({ program, links }: Compiled): string {
  const files = [...new Set(links.map(({ file }) => file))];
  const imports = files.map((file, index) => {
    const own = links.flatMap((link, number) => (link.file === file ? [`${number}: ${link.path}`] : []));
    const [code] = readFileSync(builtPath(file), 'utf8').split(LINKS_EXPORT);
    writeAtomically(builtPath(file), `${code}${LINKS_EXPORT}{ ${own.join(', ')} };\n`);
    const path = relative(dirname(OUTPUT), builtPath(file)).replaceAll('\\', '/');
    return `import { $links as module${index} } from './${path}';`;
  });
  const list = links.map(({ file }, number) => `module${files.indexOf(file)}[${number}]`);
  return `${imports.join('\n')}\nexport const PROGRAM = { ...${JSON.stringify(program)}, links: [${list}] };\n`;
}

const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
const { options } = ts.convertCompilerOptionsFromJson(
  { ...config.compilerOptions, types: [], lib: ['ES2023'] },
  ROOT,
);
const source = ts.createProgram([join(ROOT, 'env/index.ts'), ENTRY], options);
const files = source.getSourceFiles().filter((file) => !file.isDeclarationFile);
const checker = source.getTypeChecker();
const entry = checker.getSymbolAtLocation(source.getSourceFile(ENTRY) as ts.SourceFile) as ts.Symbol;
const list = checker.tryGetMemberInModuleExports('ENTRY_POINTS', entry)
  ?.valueDeclaration as ts.VariableDeclaration;
const entryPoints = (list.initializer as ts.ObjectLiteralExpression).properties.map(
  (member) => knownFunction(checker, member) ?? unsupported(member, 'an unknown function'),
);
const [checked, shipped] = [true, false].map((isChecked) => compile(checker, entryPoints, files, isChecked));
writeAtomically(CHECKED_OUTPUT, JSON.stringify(checked.program));
writeAtomically(OUTPUT, `// Made by compiler/main.ts.\n${writeLinks(shipped)}`);

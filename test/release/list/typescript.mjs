// Prints what each export path of the built package gives, then every declaration that those reach.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const entries = Object.entries(exports)
  .flatMap(([path, target]) =>
    Object.entries(typeof target === 'string' ? { default: target } : target).map(([condition, file]) => ({
      title: `pacman-gym${path.slice(1)}${condition === 'default' ? '' : ` (${condition})`}`,
      file: file.replace(/\.js$/, '.d.ts'),
    })),
  )
  .filter(({ file }) => file.endsWith('.d.ts'));

// Other packages and the standard library are left unread: their types are listed by name.
const options = { noLib: true, types: [] };
const program = ts.createProgram(
  entries.map(({ file }) => file),
  options,
  {
    ...ts.createCompilerHost(options, true),
    resolveModuleNameLiterals: (names, importer) =>
      names.map(({ text }) => ({
        resolvedModule: text.startsWith('.')
          ? { resolvedFileName: join(dirname(importer), text.replace(/\.js$/, '.d.ts')), extension: '.d.ts' }
          : undefined,
      })),
  },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });

const resolve = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);

const isTopLevel = (node) =>
  ts.isVariableDeclaration(node) || (node.parent !== undefined && ts.isSourceFile(node.parent));

/** Users get these classes from functions, and neither construct nor extend them. */
const isHidden = (node) =>
  ts.isClassElement(node) &&
  (ts.isConstructorDeclaration(node) ||
    (node.name !== undefined && ts.isPrivateIdentifier(node.name)) ||
    (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0);

const reached = new Set();

function reach(symbol) {
  for (const declaration of resolve(symbol).declarations ?? []) {
    if (!isTopLevel(declaration) || reached.has(declaration)) continue;
    reached.add(declaration);
    followNames(declaration);
  }
}

function followNames(node) {
  if (isHidden(node)) return;
  const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
  if (symbol) reach(symbol);
  ts.forEachChild(node, followNames);
}

function print(node) {
  const shown = ts.isClassDeclaration(node)
    ? ts.factory.updateClassDeclaration(
        node,
        node.modifiers,
        node.name,
        node.typeParameters,
        node.heritageClauses,
        node.members.filter((member) => !isHidden(member)),
      )
    : node;
  const text = printer.printNode(ts.EmitHint.Unspecified, shown, node.getSourceFile());
  return (ts.isVariableDeclaration(node) ? `const ${text};` : text)
    .replace(/^(export )?(declare )?/, '')
    .replace(/import\("\.[^"]*"\)\./g, '');
}

for (const { title, file } of entries) {
  const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  // A class that is exported as a type alone is no value, which only the module itself can tell.
  const values = checker.getTypeOfSymbol(checker.getSymbolAtLocation(program.getSourceFile(file)));
  const lines = symbols.map(({ name }) => `  ${values.getProperty(name) ? 'value' : 'type'} ${name}`);
  console.log([title, ...lines.sort(), ''].join('\n'));
  symbols.forEach(reach);
}

// By name and not by file, so that moving a declaration changes nothing here.
const declarations = [...reached].map((node) => `${node.name.text}\0${print(node)}`).sort();
console.log(declarations.map((entry) => entry.split('\0')[1]).join('\n\n'));

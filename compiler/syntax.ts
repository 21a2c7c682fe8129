// Questions about the TypeScript source that every part of the compiler asks.
import { relative } from 'node:path';
import ts from 'typescript';

export type FunctionNode = ts.FunctionDeclaration | ts.MethodDeclaration | ts.ArrowFunction;

export function placeOf(node: ts.Node): string {
  const file = node.getSourceFile();
  const { line } = file.getLineAndCharacterOfPosition(node.getStart());
  return `${relative('.', file.fileName)}:${line + 1}`;
}

/** Stops the build at a piece of source that is outside the subset that compiles. */
export function unsupported(node: ts.Node, what: string): never {
  throw new Error(
    `${placeOf(node)}: code that is compiled to WebAssembly cannot use ${what}: ` +
      `${node.getText().slice(0, 60)}\nSee docs/compiler.md.`,
  );
}

/** The text after a doc comment's tag, or undefined if it has no such tag. */
export function tagOf(
  node: ts.Node,
  name: 'host' | 'notCompiled' | 'outOfLine' | 'wasm',
): string | undefined {
  const tag = ts.getJSDocTags(node).find(({ tagName }) => tagName.text === name);
  return tag && (ts.getTextOfJSDocComment(tag.comment) ?? '');
}

export const isAnnotatedReal = (declaration: ts.Node): boolean =>
  (declaration as { type?: ts.TypeNode }).type?.getText() === 'Real';

export const isFunctionNode = (node: ts.Node): node is FunctionNode =>
  ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isArrowFunction(node);

export const isClassMethod = (node: ts.Node): boolean => ts.isClassDeclaration(node.parent);

export const isInLibrary = (node: ts.Node): boolean => node.getSourceFile().isDeclarationFile;

export const isWrapper = (node: ts.Node): node is ts.ParenthesizedExpression =>
  ts.isParenthesizedExpression(node) ||
  ts.isAsExpression(node) ||
  ts.isSatisfiesExpression(node) ||
  ts.isNonNullExpression(node);

/** The expression inside any brackets and type assertions. */
export const unwrap = (node: ts.Expression): ts.Expression =>
  isWrapper(node) ? unwrap(node.expression) : node;

/** The operator of a binary expression, and '' for any other node. */
export const operatorOf = (node: ts.Node): string =>
  ts.isBinaryExpression(node) ? node.operatorToken.getText() : '';

/** Where a name or a property is declared, through any imports. */
export function declarationOf(checker: ts.TypeChecker, node: ts.Node): ts.Declaration | undefined {
  const symbol = ts.isShorthandPropertyAssignment(node)
    ? checker.getShorthandAssignmentValueSymbol(node)
    : checker.getSymbolAtLocation(node);
  return (symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
    ?.valueDeclaration;
}

export const isModuleConstant = (node: ts.Node): node is ts.VariableDeclaration =>
  ts.isVariableDeclaration(node) &&
  ts.isIdentifier(node.name) &&
  ts.isSourceFile(node.parent.parent.parent) &&
  Boolean(node.parent.flags & ts.NodeFlags.Const);

/** The initializer of the module constant that a name stands for. */
function definitionOf(checker: ts.TypeChecker, name: ts.Node): ts.Expression | undefined {
  const declaration = declarationOf(checker, name);
  return declaration && isModuleConstant(declaration)
    ? declaration.initializer && unwrap(declaration.initializer)
    : undefined;
}

export const hasSpread = (literal: ts.Node): boolean =>
  Boolean(literal.forEachChild((part) => ts.isSpreadAssignment(part) || ts.isSpreadElement(part)));

/** The one function that an expression must stand for, if the source alone can tell. A method may be overridden. */
export function knownFunction(checker: ts.TypeChecker, node: ts.Node): FunctionNode | undefined {
  if (isFunctionNode(node)) return node;
  if (ts.isPropertyAssignment(node)) return knownFunction(checker, unwrap(node.initializer));
  if (ts.isPropertyAccessExpression(node)) {
    const literal = definitionOf(checker, node.expression);
    if (!literal || !ts.isObjectLiteralExpression(literal) || hasSpread(literal)) return undefined;
    const member = literal.properties.find(({ name }) => name?.getText() === node.name.text);
    return member && knownFunction(checker, member);
  }
  if (!ts.isIdentifier(node) && !ts.isShorthandPropertyAssignment(node)) return undefined;
  const definition = definitionOf(checker, node);
  if (definition) return knownFunction(checker, definition);
  const declaration = declarationOf(checker, node);
  return declaration && ts.isFunctionDeclaration(declaration) && !isInLibrary(declaration)
    ? declaration
    : undefined;
}

const FOLDS: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '**': (a, b) => a ** b,
  '<<': (a, b) => a << b,
};

/** The number that an expression must stand for, if the source alone can tell. */
export function knownNumber(checker: ts.TypeChecker, wrapped: ts.Expression): number | undefined {
  const node = unwrap(wrapped);
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken) {
    const operand = knownNumber(checker, node.operand);
    return operand === undefined ? undefined : -operand;
  }
  if (ts.isBinaryExpression(node)) {
    const [a, b] = [knownNumber(checker, node.left), knownNumber(checker, node.right)];
    return a === undefined || b === undefined ? undefined : FOLDS[node.operatorToken.getText()]?.(a, b);
  }
  if (!ts.isIdentifier(node) && !ts.isPropertyAccessExpression(node)) return undefined;
  const declaration = declarationOf(checker, node);
  if (declaration && ts.isEnumMember(declaration)) {
    const value = checker.getConstantValue(declaration);
    return typeof value === 'number' ? value : undefined;
  }
  if (declaration && isInLibrary(declaration) && /^(Infinity|NaN)$/.test(node.getText()))
    return Number(node.getText());
  const definition = definitionOf(checker, node);
  return definition && knownNumber(checker, definition);
}

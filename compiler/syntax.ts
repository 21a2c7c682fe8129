// Questions about the TypeScript source that every part of the compiler asks.
import ts from 'typescript';

export type FunctionNode = ts.FunctionDeclaration | ts.MethodDeclaration | ts.ArrowFunction;

/** Integers, booleans, addresses and function numbers are all `i32`. */
export type Kind = 'i32' | 'f64' | 'void';

/** Stops the build at a piece of source that is outside the subset that compiles. */
export function unsupported(node: ts.Node, what: string): never {
  const file = node.getSourceFile();
  const { line } = file.getLineAndCharacterOfPosition(node.getStart());
  throw new Error(
    `${file.fileName}:${line + 1}: the step loop is compiled to WebAssembly, and cannot use ${what}: ` +
      `${node.getText().slice(0, 60)}\nSee "The compiled step loop" in docs/architecture.md.`,
  );
}

/** A declaration holds a float if it is annotated `Real`. Any other number is a 32-bit integer. */
export function declaredKind(declaration: ts.Node): 'i32' | 'f64' {
  return (declaration as { type?: ts.TypeNode }).type?.getText() === 'Real' ? 'f64' : 'i32';
}

const isFunctionNode = (node: ts.Node): node is FunctionNode =>
  ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isArrowFunction(node);

export const isClassMethod = (node: ts.Node): boolean => ts.isClassDeclaration(node.parent);

/** The expression inside any brackets and type assertions. */
export function unwrap(node: ts.Expression): ts.Expression {
  const isWrapped =
    ts.isParenthesizedExpression(node) || ts.isAsExpression(node) || ts.isSatisfiesExpression(node);
  return isWrapped ? unwrap(node.expression) : node;
}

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
  ts.isSourceFile(node.parent.parent.parent) &&
  Boolean(node.parent.flags & ts.NodeFlags.Const);

/** The one function that an expression must stand for, if the source alone can tell. */
export function knownFunction(checker: ts.TypeChecker, node: ts.Node): FunctionNode | undefined {
  if (isFunctionNode(node)) return node;
  if (ts.isPropertyAssignment(node)) return knownFunction(checker, node.initializer);
  if (ts.isPropertyAccessExpression(node)) {
    const owner = declarationOf(checker, node.expression);
    const literal = owner && isModuleConstant(owner) && owner.initializer && unwrap(owner.initializer);
    if (literal && ts.isObjectLiteralExpression(literal)) {
      const member = literal.properties.find(({ name }) => name?.getText() === node.name.text);
      return member && knownFunction(checker, member);
    }
  }
  const declaration = declarationOf(checker, node);
  if (declaration === undefined || declaration.getSourceFile().isDeclarationFile) return undefined;
  if (isModuleConstant(declaration) && declaration.initializer)
    return knownFunction(checker, declaration.initializer);
  return isFunctionNode(declaration) ? declaration : undefined;
}

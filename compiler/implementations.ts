// Finds the functions that a method or a value of a function type may turn out to be.
import ts from 'typescript';
import { pathOf } from './links.js';
import { type FunctionNode, isFunctionNode, knownFunction, tagOf } from './syntax.js';

/** The declaration of a method or of a function type. */
export type Signature = ts.SignatureDeclaration;

export function signatureOf(type: ts.Type | undefined): Signature | undefined {
  const signatures = type?.getNonNullableType().getCallSignatures();
  return signatures?.length === 1 ? (signatures[0].declaration as Signature) : undefined;
}

/** It looks at the classes and constants at the top of each module, but for those tagged `@notCompiled`. */
export class Implementations {
  private readonly bySignature = new Map<Signature, Set<FunctionNode>>();

  constructor(
    private readonly checker: ts.TypeChecker,
    files: readonly ts.SourceFile[],
  ) {
    for (const statement of files.flatMap((file) => [...file.statements])) {
      if (tagOf(statement, 'notCompiled') !== undefined) continue;
      if (ts.isClassDeclaration(statement)) this.addMethods(statement, statement);
      if (ts.isVariableStatement(statement)) this.addHeld(statement);
    }
  }

  of(signature: Signature): FunctionNode[] {
    return [...(this.bySignature.get(signature) ?? [])];
  }

  private add(type: ts.Type | undefined, node: ts.Node | undefined): void {
    const signature = signatureOf(type);
    if (!signature || !node || !isFunctionNode(node) || !node.body || !pathOf(node)) return;
    this.bySignature.set(signature, (this.bySignature.get(signature) ?? new Set()).add(node));
  }

  /** A class's methods stand for those of `ancestor`, and of all that it extends or implements. */
  private addMethods(declaration: ts.ClassDeclaration, ancestor: ts.Node): void {
    const { checker } = this;
    const own = checker.getTypeAtLocation(declaration);
    const type = checker.getTypeAtLocation(ancestor);
    for (const property of type.getProperties()) {
      const method = own.getProperty(property.name)?.valueDeclaration;
      if (method && ts.isMethodDeclaration(method)) this.add(checker.getTypeOfSymbol(property), method);
    }
    for (const each of (type.symbol?.declarations ?? []) as ts.InterfaceDeclaration[])
      for (const base of each.heritageClauses?.flatMap(({ types }) => [...types]) ?? [])
        this.addMethods(declaration, base);
  }

  /** Each function in a constant stands for the type that its place there calls for. */
  private addHeld(node: ts.Node): void {
    const { checker } = this;
    const { parent } = node;
    if (ts.isObjectLiteralExpression(parent)) {
      const name = (node as ts.ObjectLiteralElement).name?.getText() ?? '';
      const owner = (
        checker.getContextualType(parent) ?? checker.getTypeAtLocation(parent)
      ).getNonNullableType();
      const property = owner.getProperty(name);
      this.add(
        property ? checker.getTypeOfSymbol(property) : owner.getStringIndexType(),
        knownFunction(checker, node),
      );
    } else if (ts.isArrayLiteralExpression(parent))
      this.add(checker.getContextualType(node as ts.Expression), knownFunction(checker, node));
    if (!ts.isFunctionLike(node)) node.forEachChild((child) => this.addHeld(child));
  }
}

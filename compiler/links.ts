// The functions, classes and constants of the source that a compiled program must know when it runs.
import ts from 'typescript';
import type { Link } from '../env/wasm/program.js';
import { hasSpread, isModuleConstant, isWrapper, unsupported } from './syntax.js';

/** An expression that gives `node` at the end of its module, if there is one. */
export function pathOf(node: ts.Node): string | undefined {
  const { parent } = node;
  if (isModuleConstant(node)) return node.name.getText();
  if (ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node))
    return ts.isSourceFile(parent) ? node.name?.text : undefined;
  if (isWrapper(parent) || ts.isPropertyAssignment(parent) || isModuleConstant(parent)) return pathOf(parent);
  const { name } = node as ts.NamedDeclaration;
  const key = name && ts.isIdentifier(name) ? `.${name.text}` : undefined;
  const within = (part?: string): string | undefined => {
    const owner = part && !hasSpread(parent) ? pathOf(parent) : undefined;
    return owner && owner + part;
  };
  if (ts.isClassDeclaration(parent)) return within(key && `.prototype${key}`);
  if (ts.isObjectLiteralExpression(parent)) return within(key);
  if (ts.isArrayLiteralExpression(parent))
    return within(`[${parent.elements.indexOf(node as ts.Expression)}]`);
  return undefined;
}

export class Links {
  readonly all: { file: string; path: string }[] = [];
  private readonly nodes: ts.Node[] = [];

  to(node: ts.Node): Link {
    if (!this.nodes.includes(node)) {
      const path = pathOf(node) ?? unsupported(node, 'something that is not declared at the top of a module');
      this.all.push({ file: node.getSourceFile().fileName, path });
      this.nodes.push(node);
    }
    return this.nodes.indexOf(node);
  }
}

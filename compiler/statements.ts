// Compiles the body of one function.
import ts from 'typescript';
import { Expressions } from './expressions.js';
import type { Linker } from './linker.js';
import { type Value, convert } from './operators.js';
import { type FunctionNode, type Kind, declaredKind, isClassMethod, unsupported, unwrap } from './syntax.js';

export function compileFunction(linker: Linker, node: FunctionNode): string {
  const result = linker.resultOf(node);
  const body = new Body(new Expressions(linker), result);
  const parameters = node.parameters.map((parameter, index) => ({
    parameter,
    name: `$p${index}`,
    kind: declaredKind(parameter),
  }));
  const code = [
    ...parameters.map(({ parameter, name, kind }) =>
      body.bind(parameter, { code: `(local.get ${name})`, kind }),
    ),
    body.whole(node.body ?? unsupported(node, 'a function with no body')),
  ];
  return [
    `(func ${linker.nameOf(node)}`,
    isClassMethod(node) ? '(param $this i32)' : '',
    ...parameters.map(({ name, kind }) => `(param ${name} ${kind})`),
    result === 'void' ? '' : `(result ${result})`,
    ...body.expressions.locals.map(({ name, kind }) => `(local ${name} ${kind})`),
    ...code,
    result === 'void' ? ')' : '(unreachable))',
  ].join('\n');
}

class Body {
  private labels = 0;

  constructor(
    readonly expressions: Expressions,
    private readonly result: Kind,
  ) {}

  whole(body: ts.ConciseBody): string {
    return ts.isBlock(body) ? this.statement(body) : this.leave(body);
  }

  /** Gives a value to a name, or its properties to the names of a `{ pattern }`. */
  bind(
    declaration: ts.ParameterDeclaration | ts.VariableDeclaration | ts.BindingElement,
    value: Value,
  ): string {
    const { expressions } = this;
    const { name } = declaration;
    if (ts.isIdentifier(name)) {
      const kind = declaredKind(declaration) === 'f64' ? 'f64' : value.kind;
      return expressions.local(kind, declaration, declaration).store(value);
    }
    if (!ts.isObjectBindingPattern(name)) return unsupported(name, 'an array pattern');
    const owner = (ts.isVariableDeclaration(declaration) && declaration.initializer) || declaration;
    const { set, get } = expressions.keep(value, declaration);
    const parts = name.elements.map((element) => {
      if (element.initializer || element.dotDotDotToken) unsupported(element, 'a default or a rest');
      return this.bind(
        element,
        expressions.property(get.code, owner, (element.propertyName ?? element.name).getText()).value,
      );
    });
    return set + parts.join(' ');
  }

  private statement(node: ts.Statement | undefined): string {
    if (node === undefined) return '';
    if (ts.isBlock(node)) return node.statements.map((each) => this.statement(each)).join('\n');
    if (ts.isVariableStatement(node)) return this.effect(node.declarationList);
    if (ts.isExpressionStatement(node)) return this.effect(node.expression);
    if (ts.isReturnStatement(node)) return node.expression ? this.leave(node.expression) : '(return)';
    if (ts.isBreakStatement(node) && !node.label) return '(br $break)';
    if (ts.isContinueStatement(node) && !node.label) return '(br $continue)';
    if (ts.isWhileStatement(node)) return this.loop(node.expression, node.statement);
    if (ts.isForStatement(node))
      return this.effect(node.initializer) + this.loop(node.condition, node.statement, node.incrementor);
    if (!ts.isIfStatement(node)) return unsupported(node, 'this statement');
    const [otherwise, end] = [`$else${this.labels++}`, `$end${this.labels++}`];
    const then = `${this.jump(node.expression, false, otherwise)} ${this.statement(node.thenStatement)}`;
    return `(block ${end} (block ${otherwise} ${then} (br ${end})) ${this.statement(node.elseStatement)})`;
  }

  /** Jumps to `label` if a condition is `when`. V8 would test a boolean made by `&&` or `||` all over again. */
  private jump(condition: ts.Expression, when: boolean, label: string): string {
    const node = unwrap(condition);
    const operator = ts.isBinaryExpression(node) ? node.operatorToken.getText() : '';
    if (!ts.isBinaryExpression(node) || (operator !== '&&' && operator !== '||')) {
      const test = this.expressions.condition(node);
      return `(br_if ${label} ${when ? test : `(i32.eqz ${test})`})`;
    }
    if ((operator === '||') === when)
      return this.jump(node.left, when, label) + this.jump(node.right, when, label);
    const decided = `$decided${this.labels++}`;
    return `(block ${decided} ${this.jump(node.left, !when, decided)} ${this.jump(node.right, when, label)})`;
  }

  private effect(node: ts.ForInitializer | undefined): string {
    if (node === undefined) return '';
    if (ts.isVariableDeclarationList(node)) {
      const bind = (each: ts.VariableDeclaration): string =>
        this.bind(
          each,
          this.expressions.value(each.initializer ?? unsupported(each, 'a variable with no value')),
        );
      return node.declarations.map(bind).join(' ');
    }
    const isComma = ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.CommaToken;
    return isComma
      ? this.effect(node.left) + this.effect(node.right)
      : convert(this.expressions.value(node), 'void', node);
  }

  private leave(node: ts.Expression): string {
    const value = convert(this.expressions.value(node), this.result, node);
    return this.result === 'void' ? `${value} (return)` : `(return ${value})`;
  }

  /** An inner loop's labels hide those of the loop around it, just as `break` and `continue` need. */
  private loop(condition: ts.Expression | undefined, body: ts.Statement, next?: ts.Expression): string {
    const test = condition ? this.jump(condition, false, '$break') : '';
    return `(block $break (loop $again ${test} (block $continue ${this.statement(body)}) ${this.effect(next)} (br $again)))`;
  }
}

// Compiles the body of one function.
import ts from 'typescript';
import { addressOf, lengthOf } from './arrays.js';
import { Expressions } from './expressions.js';
import { readOnly } from './frame.js';
import type { CompiledFunction, Linker } from './linker.js';
import {
  type FunctionNode,
  isAnnotatedReal,
  isClassMethod,
  operatorOf,
  tagOf,
  unsupported,
  unwrap,
} from './syntax.js';
import { type Type, type Value, integer, rangeOf, real, realOf, sequence, spanOf } from './values.js';

export function compileFunction(linker: Linker, node: FunctionNode): CompiledFunction {
  const { body } = node;
  if (!body || node.asteriskToken || ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Static)
    return unsupported(node, 'this kind of function');
  const statements = new Statements(linker, node);
  const parameters = linker.parametersOf(node);
  if (isClassMethod(node)) statements.self = parameters.shift();
  const code = node.parameters.map((parameter, index) => statements.bind(parameter, parameters[index]));
  code.push(ts.isBlock(body) ? statements.statement(body) : statements.leave(body));
  if (statements.result !== 'void')
    code.push(linker.unreachable(node, 'the end of a function with no result'));
  const range = statements.results.length > 0 ? spanOf(...statements.results) : undefined;
  // The source of an intrinsic is compiled too, which finds its range and what it writes, and checks its indexes.
  const wasm = linker.checks.isChecked ? undefined : tagOf(node, 'wasm');
  return {
    range,
    text: wasm ? expandIntrinsic(wasm, node, parameters) : [...statements.locals, ...code].join('\n'),
  };
}

/** In a `@wasm` tag, a parameter's name is its value, and `array[index]` or `array[4 * index]` is an address. */
function expandIntrinsic(text: string, node: FunctionNode, parameters: Value[]): string {
  const named = new Map(node.parameters.map(({ name }, index) => [name.getText(), parameters[index]]));
  const valueOf = (name: string): Value => named.get(name) ?? unsupported(node, `the unknown name ${name}`);
  return text.replace(
    /(?<=\s)(\w+)(?:\[(?:(\d+) \* )?(\w+)\])?(?=[\s)])/g,
    (word, name, factor = 1, index) =>
      index
        ? addressOf(valueOf(name), `(i32.mul ${valueOf(index).code} (i32.const ${factor}))`)
        : (named.get(name)?.code ?? word),
  );
}

class Statements extends Expressions {
  readonly result: Type;
  /** The bounds of each integer that it returns. */
  readonly results: number[] = [];
  private labels = 0;

  constructor(
    linker: Linker,
    private readonly node: FunctionNode,
  ) {
    super(linker);
    this.result = linker.layouts.declared(node);
  }

  /** Gives a value to a name, or its properties to the names of a `{ pattern }`. */
  bind(
    declaration: ts.ParameterDeclaration | ts.VariableDeclaration | ts.BindingElement,
    given: Value,
  ): string {
    const { name } = declaration;
    if (!ts.isVariableDeclaration(declaration) && (declaration.initializer || declaration.dotDotDotToken))
      unsupported(declaration, 'a default or a rest');
    if (ts.isArrayBindingPattern(name)) return unsupported(name, 'an array pattern');
    const value = isAnnotatedReal(declaration) ? real(realOf(given, declaration)) : given;
    if (ts.isIdentifier(name) && !(ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const)) {
      const type = value.type === 'real' ? 'real' : this.linker.layouts.declared(declaration);
      const variable = this.variable(type, declaration);
      this.variables.set(declaration, variable);
      return variable.store(value);
    }
    const { set, get } = this.keep(
      value.real ? this.linker.checks.narrow(value, declaration) : value,
      declaration,
    );
    if (ts.isIdentifier(name)) {
      this.variables.set(declaration, readOnly(get, declaration));
      return set;
    }
    const ownerType = this.typeAt(name);
    const parts = name.elements.map((element) => {
      const part = this.property(get, ownerType, (element.propertyName ?? element.name).getText(), element);
      return this.bind(element, sequence(part.prepare, part.value));
    });
    return set + parts.join(' ');
  }

  statement(node: ts.Statement | undefined): string {
    if (node === undefined) return '';
    if (ts.isBlock(node)) return node.statements.map((each) => this.statement(each)).join('\n');
    if (ts.isVariableStatement(node)) return this.initialize(node.declarationList);
    if (ts.isExpressionStatement(node)) return this.effect(node.expression);
    if (ts.isReturnStatement(node) && node.expression) return this.leave(node.expression);
    if (ts.isReturnStatement(node) && this.result === 'void') return '(return)';
    if (ts.isBreakStatement(node) && !node.label) return '(br $break)';
    if (ts.isContinueStatement(node) && !node.label) return '(br $continue)';
    if (ts.isWhileStatement(node))
      return loop(this.jump(node.expression, false, '$break'), this.statement(node.statement));
    if (ts.isForOfStatement(node) && !node.awaitModifier) return this.forOf(node);
    if (ts.isForStatement(node)) {
      const start = this.initialize(node.initializer);
      const test = node.condition ? this.jump(node.condition, false, '$break') : '';
      return (
        start + loop(test, this.statement(node.statement), node.incrementor && this.effect(node.incrementor))
      );
    }
    if (!ts.isIfStatement(node)) return unsupported(node, 'this statement');
    const [otherwise, end] = [`$else${this.labels++}`, `$end${this.labels++}`];
    const then = `${this.jump(node.expression, false, otherwise)} ${this.statement(node.thenStatement)}`;
    return `(block ${end} (block ${otherwise} ${then} (br ${end})) ${this.statement(node.elseStatement)})`;
  }

  leave(node: ts.Expression): string {
    const value = this.value(node);
    const code = this.linker.assign(value, this.result, this.node, node);
    if (this.result === 'integer') this.results.push(...rangeOf(this.linker.checks.narrow(value, node)));
    return this.result === 'void' ? `${code} (return)` : `(return ${code})`;
  }

  /** Jumps to `label` if a condition is `when`. V8 would test a boolean made by `&&` or `||` all over again. */
  private jump(condition: ts.Expression, when: boolean, label: string): string {
    const node = unwrap(condition);
    const operator = operatorOf(node);
    if (!ts.isBinaryExpression(node) || (operator !== '&&' && operator !== '||')) {
      const test = this.condition(node);
      return `(br_if ${label} ${when ? test : `(i32.eqz ${test})`})`;
    }
    if ((operator === '||') === when)
      return this.jump(node.left, when, label) + this.jump(node.right, when, label);
    const decided = `$decided${this.labels++}`;
    return `(block ${decided} ${this.jump(node.left, !when, decided)} ${this.jump(node.right, when, label)})`;
  }

  private declarationsOf(node: ts.ForInitializer): readonly ts.VariableDeclaration[] {
    const isScoped = ts.isVariableDeclarationList(node) && /^(const|let)\b/.test(node.getText());
    return isScoped ? node.declarations : unsupported(node, 'a variable that is neither const nor let');
  }

  private initialize(node: ts.ForInitializer | undefined): string {
    if (node === undefined) return '';
    if (!ts.isVariableDeclarationList(node)) return this.effect(node);
    return this.declarationsOf(node)
      .map((each) =>
        this.bind(each, this.value(each.initializer ?? unsupported(each, 'a variable with no value'))),
      )
      .join(' ');
  }

  private forOf(node: ts.ForOfStatement): string {
    const { set, get: array } = this.keep(this.value(node.expression), node);
    const index = this.variable('integer', node);
    const element = this.element(array, index.value, 0, node);
    const first = this.bind(
      this.declarationsOf(node.initializer)[0],
      sequence(element.prepare, element.value),
    );
    const test = `(br_if $break (i32.ge_s ${index.value.code} ${lengthOf(array).code}))`;
    const next = index.store(integer(`(i32.add ${index.value.code} (i32.const 1))`));
    return (
      set + index.store(integer('(i32.const 0)')) + loop(test, first + this.statement(node.statement), next)
    );
  }
}

/** An inner loop's labels hide those of the loop around it, just as `break` and `continue` need. */
const loop = (test: string, body: string, next = ''): string =>
  `(block $break (loop $again ${test} (block $continue ${body}) ${next} (br $again)))`;

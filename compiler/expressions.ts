// Compiles the expressions of one function.
import ts from 'typescript';
import { ABSENT } from '../env/wasm/program.js';
import { compileCall } from './calls.js';
import { Frame, type Place } from './frame.js';
import { signatureOf } from './implementations.js';
import { mayBeAbsent, partsOf } from './layouts.js';
import { binary, either, quotient } from './operators.js';
import {
  declarationOf,
  isModuleConstant,
  knownFunction,
  knownNumber,
  operatorOf,
  unsupported,
  unwrap,
} from './syntax.js';
import {
  NULL,
  type Value,
  boolean,
  constant,
  effect,
  isOptional,
  isReference,
  real,
  realOf,
  sequence,
  test,
  withoutAbsence,
} from './values.js';

const { SyntaxKind, TypeFlags } = ts;

const FALSE = boolean('(i32.const 0)');
const KEYWORDS = new Map([
  [SyntaxKind.TrueKeyword, boolean('(i32.const 1)')],
  [SyntaxKind.FalseKeyword, FALSE],
  [SyntaxKind.NullKeyword, NULL],
]);

const isAssignment = (node: ts.Node): node is ts.BinaryExpression =>
  ts.isBinaryExpression(node) &&
  node.operatorToken.kind >= SyntaxKind.FirstAssignment &&
  node.operatorToken.kind <= SyntaxKind.LastAssignment;

export class Expressions extends Frame {
  /** Undefined outside a class's method. */
  self?: Value;

  value(node: ts.Expression): Value {
    const value = this.unwrapped(unwrap(node));
    const isNarrowed = isOptional(value.type) && !mayBeAbsent(this.typeAt(node));
    return isNarrowed ? this.linker.checks.present(value, node) : value;
  }

  /** Code that gives 0 just if the expression is falsy. */
  condition(node: ts.Expression): string {
    return test(this.value(node), node);
  }

  /** An expression whose value is not used. */
  effect(wrapped: ts.Expression): string {
    const node = unwrap(wrapped);
    if (ts.isBinaryExpression(node) && operatorOf(node) === ',')
      return this.effect(node.left) + this.effect(node.right);
    return this.linker.checks.convert(
      isAssignment(node) ? this.assign(node, false) : this.value(node),
      'void',
      node,
    );
  }

  typeAt(node: ts.Node): ts.Type {
    return this.linker.checker.getTypeAtLocation(node);
  }

  private unwrapped(node: ts.Expression): Value {
    const { linker } = this;
    const { checker, checks } = linker;
    const number = knownNumber(checker, node);
    if (number !== undefined) return constant(number);
    const keyword = KEYWORDS.get(node.kind);
    if (keyword) return keyword;
    if (node.kind === SyntaxKind.ThisKeyword) return this.self ?? unsupported(node, '`this` outside a class');
    if (ts.isOptionalChain(node)) return unsupported(node, 'the operator ?.');
    if (ts.isFunctionLike(node)) return unsupported(node, 'a function inside another');
    const target = knownFunction(checker, node);
    if (target) return linker.functionValue(target, signatureOf(checker.getContextualType(node)) ?? target);
    if (ts.isCallExpression(node)) return compileCall(this, node);
    if (isAssignment(node)) return this.assign(node, true);
    if (ts.isBinaryExpression(node)) return this.binary(node);
    if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) return this.unary(node);
    if (ts.isConditionalExpression(node)) {
      const condition = this.condition(node.condition);
      return either(checks, condition, this.value(node.whenTrue), this.value(node.whenFalse), node);
    }
    if (ts.isIdentifier(node)) {
      const declaration = declarationOf(checker, node);
      if (declaration === undefined && node.text === 'undefined') return NULL;
      if (declaration && isModuleConstant(declaration)) return linker.constant(declaration);
    }
    const { prepare, value } = this.place(node);
    return sequence(prepare, value);
  }

  private place(wrapped: ts.Expression): Place {
    const { checker } = this.linker;
    const node = unwrap(wrapped);
    if (ts.isIdentifier(node)) {
      const variable = this.variables.get(declarationOf(checker, node) ?? node);
      return (
        variable ?? unsupported(node, 'a name that is neither a local, a function nor a module constant')
      );
    }
    if (ts.isPropertyAccessExpression(node))
      return this.property(this.value(node.expression), this.typeAt(node.expression), node.name.text, node);
    if (!ts.isElementAccessExpression(node)) return unsupported(node, 'this expression');
    const array = this.value(node.expression);
    const index = unwrap(node.argumentExpression);
    if (ts.isBinaryExpression(index) && operatorOf(index) === '+') {
      const step = knownNumber(checker, index.right);
      if (step !== undefined && step === (step & 0xffff))
        return this.element(array, this.value(index.left), step, node);
    }
    return this.element(array, this.value(index), 0, node);
  }

  /** Its value is that of the right side, whatever the place makes of it. */
  private assign(node: ts.BinaryExpression, isUsed: boolean): Value {
    const place = this.place(node.left);
    const operator = operatorOf(node).slice(0, -1);
    const right = this.value(node.right);
    const value = operator ? binary(this.linker.checks, operator, place.value, right, node) : right;
    if (!isUsed) return effect(place.prepare + place.store(value));
    const { set, get } = this.keep(value, node);
    return sequence(place.prepare + set + place.store(get), get);
  }

  private binary(node: ts.BinaryExpression): Value {
    const { checker, checks } = this.linker;
    const operator = operatorOf(node);
    if (operator === ',') return sequence(this.effect(node.left), this.value(node.right));
    const inner = unwrap(node.left) as ts.BinaryExpression;
    if (operator === '|' && knownNumber(checker, node.right) === 0 && operatorOf(inner) === '/')
      return quotient(checks, this.value(inner.left), this.value(inner.right), node);
    const [left, right] = [this.value(node.left), this.value(node.right)];
    if (['===', '!=='].includes(operator) && right.type === 'null') return this.compareWithNull(left, node);
    if (!['&&', '||', '??'].includes(operator)) return binary(checks, operator, left, right, node);
    if (operator === '&&' && left.type === 'boolean') return either(checks, left.code, right, FALSE, node);
    const { set, get } = this.keep(left, node);
    const condition = operator === '??' ? this.isPresent(get, node) : test(get, node);
    const [whenTrue, whenFalse] = operator === '&&' ? [right, get] : [withoutAbsence(get), right];
    return sequence(set, either(checks, condition, whenTrue, whenFalse, node));
  }

  private isPresent(value: Value, node: ts.Node): string {
    if (isOptional(value.type)) return `(i32.ne ${value.code} (i32.const ${ABSENT}))`;
    return isReference(value.type)
      ? test(value, node)
      : unsupported(node, `a ${value.type} as if it could be absent`);
  }

  /** Null and undefined are one value here, so the types must leave only one of them possible. */
  private compareWithNull(left: Value, node: ts.BinaryExpression): Value {
    const absences = (side: ts.Node): number =>
      partsOf(this.typeAt(side)).reduce((all, { flags }) => all | flags, 0) &
      (TypeFlags.Null | TypeFlags.Undefined);
    if (absences(node.left) !== absences(node.right) || unwrap(node.right).getChildCount() > 0)
      unsupported(node, 'null or undefined where the type allows the other, or neither');
    const isAbsent = `(i32.eqz ${this.isPresent(left, node)})`;
    return boolean(operatorOf(node) === '===' ? isAbsent : `(i32.eqz ${isAbsent})`);
  }

  private unary(node: ts.PrefixUnaryExpression | ts.PostfixUnaryExpression): Value {
    const { checks } = this.linker;
    const operator = ts.tokenToString(node.operator) ?? '';
    if (operator === '!') return boolean(`(i32.eqz ${this.condition(node.operand)})`);
    if (operator === '~') return binary(checks, '^', this.value(node.operand), constant(-1), node);
    // The negative of 0 is no integer.
    if (operator === '-') return real(`(f64.neg ${realOf(this.value(node.operand), node)})`);
    if (operator === '+') return unsupported(node, 'the unary operator +');
    const place = this.place(node.operand);
    const { set, get: before } = this.keep(place.value, node);
    const after = binary(checks, operator[0], before, constant(1), node);
    return sequence(
      place.prepare + set + place.store(after),
      ts.isPrefixUnaryExpression(node) ? after : before,
    );
  }
}

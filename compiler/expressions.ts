// Compiles the expressions of one function.
import ts from 'typescript';
import { NULL_INTEGER } from '../env/wasm/program.js';
import { INTEGER_INTRINSICS, VOID_INTRINSICS } from './intrinsics.js';
import type { Linker } from './linker.js';
import { type Value, binary, constant, convert, i32, truncate, widest } from './operators.js';
import {
  type FunctionNode,
  type Kind,
  declarationOf,
  declaredKind,
  isClassMethod,
  isModuleConstant,
  knownFunction,
  unsupported,
  unwrap,
} from './syntax.js';

/** Something that can be read and assigned to. `prepare` works out its address, once. */
export interface Place {
  readonly prepare: string;
  readonly value: Value;
  store(value: Value): string;
}

const KEYWORDS = new Map([
  [ts.SyntaxKind.TrueKeyword, constant(1)],
  [ts.SyntaxKind.FalseKeyword, constant(0)],
  [ts.SyntaxKind.NullKeyword, constant(0)],
  [ts.SyntaxKind.ThisKeyword, i32('(local.get $this)')],
]);

const sequence = (before: string, { code, kind }: Value): Value => ({
  code: `(block (result ${kind}) ${before} ${code})`,
  kind,
});

export class Expressions {
  /** Each of the function's locals, in the order that they were made. */
  readonly locals: { name: string; kind: Kind }[] = [];
  private readonly variables = new Map<ts.Node, Place>();
  private readonly checker: ts.TypeChecker;

  constructor(private readonly linker: Linker) {
    this.checker = linker.checker;
  }

  /** A new local, for the variable that `declaration` declares or else for a passing value. */
  local(kind: Kind, node: ts.Node, declaration?: ts.Node): Place {
    const name = `$v${this.locals.length}`;
    this.locals.push({ name, kind });
    const place: Place = {
      prepare: '',
      value: { code: `(local.get ${name})`, kind },
      store: (value) => `(local.set ${name} ${convert(value, kind, node)})`,
    };
    if (declaration) this.variables.set(declaration, place);
    return place;
  }

  /** Anything but 0 is true, in both languages. */
  condition(node: ts.Expression): string {
    return convert(this.value(node), 'i32', node);
  }

  value(wrapped: ts.Expression): Value {
    const node = unwrap(wrapped);
    const keyword = KEYWORDS.get(node.kind);
    if (keyword) return keyword;
    if (ts.isNumericLiteral(node)) return constant(Number(node.text));
    const target =
      ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)
        ? knownFunction(this.checker, node)
        : undefined;
    if (target) return constant(this.linker.numberOf(target));
    if (ts.isIdentifier(node)) return this.named(node);
    if (ts.isCallExpression(node)) return this.call(node);
    if (ts.isBinaryExpression(node)) return this.binary(node);
    if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) return this.unary(node);
    if (ts.isConditionalExpression(node)) {
      return this.either(
        this.condition(node.condition),
        this.value(node.whenTrue),
        this.value(node.whenFalse),
        node,
      );
    }
    const member = declarationOf(this.checker, node);
    if (member && ts.isEnumMember(member)) return constant(Number(this.checker.getConstantValue(member)));
    const { prepare, value } = this.place(node);
    return sequence(prepare, value);
  }

  /** A property of the object at `address`, whose type is that of `owner`. */
  property(address: string, owner: ts.Node, name: string): Place {
    const element = this.linker.layouts.elementOf(owner);
    if (element && name === 'length') {
      // The size in bytes is in the word before the first element.
      const bytes = `(i32.load (i32.sub ${address} (i32.const 4)))`;
      const value = i32(`(i32.shr_u ${bytes} (i32.const ${element.shift}))`);
      return { prepare: '', value, store: () => unsupported(owner, 'a change of length') };
    }
    const { offset, shape } = this.linker.layouts.property(owner, name);
    const kind = shape === 'real' ? 'f64' : 'i32';
    return {
      prepare: '',
      value: { code: `(${kind}.load offset=${offset} ${address})`, kind },
      store: (value) => `(${kind}.store offset=${offset} ${address} ${convert(value, kind, owner)})`,
    };
  }

  /** Puts a value in a local, so that it is worked out once. */
  keep(value: Value, node: ts.Node): { set: string; get: Value } {
    const local = this.local(value.kind, node);
    return { set: local.store(value), get: local.value };
  }

  private named(node: ts.Identifier): Value {
    const declaration = declarationOf(this.checker, node);
    const variable = declaration && this.variables.get(declaration);
    if (variable) return variable.value;
    if (declaration && isModuleConstant(declaration)) return this.linker.constant(declaration);
    return unsupported(node, 'a name that is neither a local, a function nor a module constant');
  }

  private place(wrapped: ts.Expression): Place {
    const node = unwrap(wrapped);
    if (ts.isIdentifier(node)) {
      return (
        this.variables.get(declarationOf(this.checker, node) ?? node) ?? unsupported(node, 'this variable')
      );
    }
    if (ts.isPropertyAccessExpression(node)) {
      const { set, get } = this.keep(this.value(node.expression), node);
      return { ...this.property(get.code, node.expression, node.name.text), prepare: set };
    }
    if (!ts.isElementAccessExpression(node)) return unsupported(node, 'this expression');
    const { load, store, shift } =
      this.linker.layouts.elementOf(node.expression) ?? unsupported(node, 'this index');
    const array = this.value(node.expression).code;
    const [index, step] = this.splitIndex(node.argumentExpression);
    const offset = `(i32.shl ${index} (i32.const ${shift}))`;
    const { set, get } = this.keep(i32(`(i32.add ${array} ${offset})`), node);
    const address = `offset=${step << shift} ${get.code}`;
    const loaded = `(${load} ${address})`;
    const stored = (value: Value): string => {
      if (load.startsWith('i32')) return truncate(value);
      if (load === 'f32.load' && value.kind === 'i32') return `(f32.convert_i32_s ${value.code})`;
      return load === 'f32.load'
        ? `(f32.demote_f64 ${convert(value, 'f64', node)})`
        : convert(value, 'f64', node);
    };
    return {
      prepare: set,
      value: load.startsWith('i32')
        ? i32(loaded)
        : { code: load === 'f32.load' ? `(f64.promote_f32 ${loaded})` : loaded, kind: 'f64' },
      store: (value) => `(${store} ${address} ${stored(value)})`,
    };
  }

  /** `base + Constant` as its two parts, so that neighbouring elements share one address. */
  private splitIndex(node: ts.Expression): [code: string, step: number] {
    if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken) {
      const { value } = this.checker.getTypeAtLocation(node.right) as Partial<ts.NumberLiteralType>;
      if (typeof value === 'number' && value >= 0) return [this.condition(node.left), value];
    }
    return [this.condition(node), 0];
  }

  private either(condition: string, whenTrue: Value, whenFalse: Value, node: ts.Node): Value {
    const kind = widest(whenTrue, whenFalse);
    const [yes, no] = [whenTrue, whenFalse].map((value) => convert(value, kind, node));
    return { code: `(if (result ${kind}) ${condition} (then ${yes}) (else ${no}))`, kind };
  }

  private binary(node: ts.BinaryExpression): Value {
    const operator = node.operatorToken.getText();
    const { kind } = node.operatorToken;
    if (kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment) {
      const place = this.place(node.left);
      const right = this.value(node.right);
      const { set, get } = this.keep(
        operator === '=' ? right : binary(operator.slice(0, -1), place.value, right, node),
        node,
      );
      return sequence(place.prepare + set + place.store(get), get);
    }
    const quotient = unwrap(node.left);
    if (operator === '|' && node.right.getText() === '0' && ts.isBinaryExpression(quotient)) {
      const [dividend, divisor] = [this.value(quotient.left), this.value(quotient.right)];
      const isWhole = quotient.operatorToken.getText() === '/' && widest(dividend, divisor) === 'i32';
      if (isWhole) return i32(`(i32.div_s ${dividend.code} ${divisor.code})`);
    }
    const [left, right] = [this.value(node.left), this.value(node.right)];
    if (operator === '&&') return this.either(convert(left, 'i32', node), right, constant(0), node);
    if (operator !== '||' && operator !== '??') return binary(operator, left, right, node);
    const { set, get } = this.keep(left, node);
    const isPresent = operator === '||' ? get : binary('!==', get, constant(NULL_INTEGER), node);
    return sequence(set, this.either(convert(isPresent, 'i32', node), get, right, node));
  }

  private unary(node: ts.PrefixUnaryExpression | ts.PostfixUnaryExpression): Value {
    const operator = ts.tokenToString(node.operator) ?? '';
    if (operator === '!') return i32(`(i32.eqz ${this.condition(node.operand)})`);
    if (operator === '~') return binary('^', this.value(node.operand), constant(-1), node);
    if (operator.length === 1) return binary(operator, constant(0), this.value(node.operand), node);
    const place = this.place(node.operand);
    const { set, get: before } = this.keep(place.value, node);
    const after = binary(operator[0], before, constant(1), node);
    return sequence(
      place.prepare + set + place.store(after),
      ts.isPrefixUnaryExpression(node) ? after : before,
    );
  }

  private call(node: ts.CallExpression): Value {
    const callee = unwrap(node.expression);
    const method = ts.isPropertyAccessExpression(callee) ? callee : undefined;
    const values = node.arguments.map((argument) => this.value(argument));
    const name = callee.getText();
    const integers = (): string[] => values.map((value) => convert(value, 'i32', node));
    if (Object.hasOwn(INTEGER_INTRINSICS, name)) return i32(INTEGER_INTRINSICS[name](...integers()));
    if (Object.hasOwn(VOID_INTRINSICS, name))
      return { code: VOID_INTRINSICS[name](...integers()), kind: 'void' };
    if (name === 'Math.ceil') return { code: `(f64.ceil ${convert(values[0], 'f64', node)})`, kind: 'f64' };
    if (
      method?.name.text === 'fill' &&
      values.length === 3 &&
      this.linker.layouts.elementOf(method.expression)?.shift === 0
    ) {
      const { set, get: start } = this.keep(values[1], node);
      const address = `(i32.add ${this.value(method.expression).code} ${start.code})`;
      const size = binary('-', values[2], start, node).code;
      return { code: `(block ${set} (memory.fill ${address} ${values[0].code} ${size}))`, kind: 'void' };
    }

    const known = knownFunction(this.checker, callee);
    const signature =
      known ?? (this.checker.getResolvedSignature(node)?.declaration as ts.SignatureDeclaration);
    if (signature.getSourceFile().isDeclarationFile) unsupported(node, 'this library function');
    if (signature.parameters.length !== values.length) unsupported(node, 'optional arguments');
    const args = values.map((value, index) =>
      convert(value, declaredKind(signature.parameters[index]), node),
    );
    const kind = this.linker.resultOf(signature);
    const callOf = (target: FunctionNode, self: () => string): string =>
      `(call ${this.linker.nameOf(target)} ${isClassMethod(target) ? self() : ''} ${args.join(' ')})`;
    if (known) return { code: callOf(known, () => (method ? this.value(method.expression).code : '')), kind };

    const { set, get: self } = this.keep(method ? this.value(method.expression) : constant(0), node);
    const number = method
      ? this.property(self.code, method.expression, method.name.text).value
      : this.value(callee);
    // Direct calls can be inlined, which makes a step 8% quicker. One through the table always passes `this`.
    const [last, ...others] = method ? this.linker.holdersOf(method.name.text) : [];
    const call = last
      ? others.reduce(
          (otherwise, target) =>
            `(if ${kind === 'void' ? '' : `(result ${kind})`} (i32.eq ${number.code} (i32.const ${this.linker.numberOf(target)}))
              (then ${callOf(target, () => self.code)}) (else ${otherwise}))`,
          callOf(last, () => self.code),
        )
      : `(call_indirect ${this.linker.typeOf(signature, true)} ${self.code} ${args.join(' ')} ${number.code})`;
    return kind === 'void' ? { code: `(block ${set} ${call})`, kind } : sequence(set, { code: call, kind });
  }
}

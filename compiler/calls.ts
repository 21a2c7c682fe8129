// Compiles calls: of the library, of known functions, of methods, and of function values.
import ts from 'typescript';
import { TYPED_ARRAYS, arrayMethod } from './arrays.js';
import type { Frame } from './frame.js';
import type { Signature } from './implementations.js';
import { math } from './math.js';
import { declarationOf, isInLibrary, knownFunction, unsupported, unwrap } from './syntax.js';
import { type Value, integer, resultOf, sequence } from './values.js';

interface Caller extends Frame {
  value(node: ts.Expression): Value;
  typeAt(node: ts.Node): ts.Type;
}

export function compileCall(caller: Caller, node: ts.CallExpression): Value {
  const { linker } = caller;
  const callee = unwrap(node.expression);
  const args = (): Value[] => node.arguments.map((argument) => caller.value(argument));
  const isGlobal = (name: ts.Node, text: string): boolean =>
    name.getText() === text && isInLibrary(declarationOf(linker.checker, name) ?? name);

  const known = ts.isFunctionLike(callee) ? undefined : knownFunction(linker.checker, callee);
  if (known) return linker.call(known, null, args(), node);
  if (isGlobal(callee, 'Number')) {
    const [value] = args();
    return value?.type === 'boolean'
      ? integer(value.code, [0, 1])
      : unsupported(node, 'Number but of a boolean');
  }
  if (!ts.isPropertyAccessExpression(callee)) return callValue(caller, caller.value(callee), args(), node);
  if (isGlobal(callee.expression, 'Math')) return math(callee.name.text, args(), node);

  const { set, get: self } = caller.keep(caller.value(callee.expression), node);
  if (!(self.type in TYPED_ARRAYS)) return sequence(set, callMethod(caller, self, callee, args(), node));
  if (callee.name.text !== 'subarray') linker.markWritten(self, node);
  const kept = args().map((argument) => caller.keep(argument, node));
  const call = arrayMethod(
    linker.checks,
    self,
    callee.name.text,
    kept.map(({ get }) => get),
    node,
  );
  return sequence(set + kept.map((each) => each.set).join(''), call);
}

function signatureFor({ linker }: Caller, { type }: Value, node: ts.Node): Signature {
  return linker.layouts.signatures.get(type) ?? unsupported(node, `a call of a ${type}`);
}

/** Picks among direct calls, which can be inlined. That makes a step 8% quicker than a call through the table. */
function callMethod(
  caller: Caller,
  self: Value,
  callee: ts.PropertyAccessExpression,
  args: Value[],
  node: ts.Node,
): Value {
  const { linker } = caller;
  // The field makes the run time refuse an object whose method is none of those that were compiled.
  const method = caller.property(self, caller.typeAt(callee.expression), callee.name.text, callee);
  const signature = signatureFor(caller, method.value, node);
  const targets = linker.implementations.of(signature);
  const prepare = method.prepare + `(drop ${linker.checks.present(method.value, node).code})`;
  if (targets.length === 1) return sequence(prepare, linker.call(targets[0], self, args, node));

  const variables = signature.parameters.map((each) =>
    caller.variable(linker.layouts.declared(each), each, node),
  );
  if (args.length !== variables.length) unsupported(node, 'optional arguments');
  const type = linker.layouts.declared(signature);
  const code = targets.reduceRight(
    (otherwise, target) => {
      const call = linker.call(
        target,
        self,
        variables.map(({ value }) => value),
        node,
      );
      const isTarget = `(i32.eq ${method.value.code} ${linker.functionValue(target, signature).code})`;
      return `(if ${resultOf(type)} ${isTarget} (then ${linker.assign(call, type, signature, node)}) (else ${otherwise}))`;
    },
    linker.unreachable(node, 'a method that was not compiled'),
  );
  const sets = variables.map((variable, index) => variable.store(args[index]));
  return sequence(prepare + sets.join(''), { type, code, origins: [signature] });
}

function callValue(caller: Caller, callee: Value, args: Value[], node: ts.Node): Value {
  const { linker } = caller;
  const signature = signatureFor(caller, callee, node);
  const { set, get } = caller.keep(linker.checks.present(callee, node), node);
  const code = `(call_indirect ${linker.tableType(signature)} ${linker.argumentsFor(signature, args, node)} ${get.code})`;
  return sequence(set, { type: linker.layouts.declared(signature), code, origins: [signature] });
}

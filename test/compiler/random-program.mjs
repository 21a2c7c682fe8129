// Seeded random functions over integers, fractions and arrays, with side effects inside expressions.
import { createRandom } from '../../dist/env/index.js';

const LITERALS = [
  0,
  1,
  -1,
  2,
  3,
  -7,
  31,
  32,
  255,
  65_536,
  68_400,
  2 ** 31 - 1,
  -(2 ** 31),
  0x9e3779b9,
  2 ** 40,
];
const INTEGER_ARRAYS = ['i8', 'u8', 'i16', 'u16', 'i32', 'u32'];

export function randomProgram(seed, count) {
  const random = createRandom(seed);
  const pick = (...items) => items[Math.floor(random() * items.length)];
  const oneOf = (...makers) => pick(...makers)();

  const element = (depth, arrays) => `w.${pick(...arrays)}[(${integer(depth - 1)} & 31) + ${pick(0, 1, 30)}]`;
  /** Half of all stores are left to overflow if they will. */
  const word = (depth) =>
    random() < 0.5
      ? `(${number(depth)} | 0)`
      : `(${pick('a', 'b')} ${pick('+', '-', '*')} (${integer(depth - 1)} >> 20))`;
  const number = (depth) => pick(integer, integer, fraction)(depth);

  function integer(depth) {
    if (depth <= 0) return pick('a', 'b', 'n', 'w.count', `(${pick(...LITERALS)})`);
    const inner = () => integer(depth - 1 - pick(0, 0, 1));
    return oneOf(
      () => `(${inner()} ${pick('+', '-', '*')} ${inner()})`,
      () => `(${inner()} ${pick('+', '-', '*')} ${inner()})`,
      () => `(${number(depth - 1)} ${pick('&', '|', '^', '<<', '>>', '>>>')} ${inner()})`,
      () => `((${inner()} ${pick('|', '>>')} ${pick(0, 3)}) % ((${inner()} & 15) + ${pick(1, 1, -7)}))`,
      () => `((${inner()} / ${inner()}) | 0)`,
      () => `(${inner()} ${pick('&&', '||')} ${inner()})`,
      () => `(${condition(depth - 1)} ? ${inner()} : ${inner()})`,
      () => `Math.${pick('min', 'max', 'imul')}(${inner()}, ${inner()})`,
      () => `Math.${pick('abs', 'clz32', 'round')}(${inner()})`,
      () => element(depth, INTEGER_ARRAYS),
      () => `(${element(depth, INTEGER_ARRAYS)} ${pick('=', '+=', '*=', '>>>=')} ${inner()})`,
      () =>
        pick(
          'n++',
          '--n',
          `(n = ${word(depth - 1)})`,
          `(~${inner()})`,
          `${element(depth, INTEGER_ARRAYS)}++`,
        ),
    );
  }

  function fraction(depth) {
    if (depth <= 0) return pick('x', 'r', 'w.share', '0.5', '(-0)', '1e30');
    const inner = () => number(depth - 1);
    return oneOf(
      () => `(${fraction(depth - 1)} ${pick('+', '-', '*')} ${inner()})`,
      () => `(${inner()} / ${inner()})`,
      () => `(-${inner()})`.replace('---', '- --'),
      () => `Math.${pick('abs', 'floor', 'ceil', 'round', 'trunc', 'fround')}(${inner()})`,
      () => `Math.${pick('min', 'max')}(${inner()}, ${inner()})`,
      () => `(${inner()} ${pick('&&', '||')} ${inner()})`,
      () => `(${element(depth, ['f32', 'f64'])} ${pick('=', '+=')} ${inner()})`,
    );
  }

  function condition(depth) {
    return oneOf(
      () => `(${number(depth)} ${pick('<', '<=', '>', '>=', '===', '!==')} ${number(depth)})`,
      () => (depth > 0 ? `(${condition(depth - 1)} ${pick('&&', '||')} ${condition(depth - 1)})` : 'w.flag'),
      () => `(${pick('', '!')}${number(depth)})`,
    );
  }

  function statement(depth) {
    const simple = [
      () => `r ${pick('=', '+=')} ${number(3)};`,
      () => `${pick('a', 'n', 'w.count')} = ${word(2)};`,
      () => `${element(2, [...INTEGER_ARRAYS, 'f32', 'f64'])} = ${number(3)};`,
      () =>
        `{ const c = (${integer(2)} | 0) ${pick('+', '-', '>>>')} a; w.f64[63] += c; w.i32[63] ^= c * 3; }`,
    ];
    const compound = [
      () => `if (${condition(1)}) { ${statement(depth - 1)} } else { ${statement(depth - 1)} }`,
      () =>
        `for (let i = 0; i < 3; i++) { if (${condition(1)}) ${pick('break', 'continue')}; ${statement(depth - 1)} }`,
    ];
    return oneOf(...simple, ...(depth > 0 ? compound : []));
  }

  const body = () =>
    `let n = b >> 8; let r: Real = 0; ${statement(2)} ${statement(1)} return r + ${number(3)};`;
  const cases = Array.from(
    { length: count },
    (_, index) => `export const random${index}: Case = (w, a, b, x: Real): Real => { ${body()} };`,
  );
  return [...cases, 'type Case = (w: World, a: number, b: number, x: Real) => Real;'].join('\n');
}

// Functions that are not compiled from their source, but stand for an instruction or two.

/** A constant at the end of an index is added last, so that it becomes the instruction's own offset. */
function element(array: string, index: string, shift: number): string {
  const [, base, step] = /^\(i32\.add (\(local\.get \S+\)) \(i32\.const (\d+)\)\)$/.exec(index) ?? [
    index,
    index,
    '0',
  ];
  return `(i32.add (i32.add ${array} (i32.shl ${base} (i32.const ${shift}))) (i32.const ${Number(step) << shift}))`;
}

const sixteen = (array: string, index: string): string => `(v128.load ${element(array, index, 0)})`;
const plus = (bytes: string, extra: string): string => `(i8x16.add ${bytes} (i8x16.splat ${extra}))`;

const select = (test: string) => (a: string, b: string) => `(call $${test} ${a} ${b})`;

/** `select` does not jump, so a toss-up costs nothing extra. */
export const SUPPORT_FUNCTIONS = ['lt_s', 'gt_s'].map(
  (test) => `(func $${test} (param i32 i32) (result i32)
    (select (local.get 0) (local.get 1) (i32.${test} (local.get 0) (local.get 1))))`,
);

/** By the name that the source calls. All take integers or arrays. These give an integer. */
export const INTEGER_INTRINSICS: Record<string, (...args: string[]) => string> = {
  'Math.min': select('lt_s'),
  'Math.max': select('gt_s'),
  'Math.imul': (a, b) => `(i32.mul ${a} ${b})`,
  'Math.clz32': (word) => `(i32.clz ${word})`,
  firstOf: (exits) => `(i32.ctz ${exits})`,
  addressIn: (block, bytes) => `(i32.add ${block} ${bytes})`,
  byteAt: (address) => `(i32.load8_u ${address})`,
  areSixteen: (bytes, at, value) =>
    `(i8x16.all_true (i8x16.eq ${sixteen(bytes, at)} (i8x16.splat ${value})))`,
  wouldLowerSixteen: (out, at, bytes, from, extra) =>
    `(v128.any_true (i8x16.sub_sat_u ${sixteen(out, at)} ${plus(sixteen(bytes, from), extra)}))`,
};

/** Those of env/wasm/intrinsics.ts that give nothing. Their arguments must have no side effects. */
export const VOID_INTRINSICS: Record<string, (...args: string[]) => string> = {
  copyPair: (pairs, pair, out, at) =>
    `(f64.store align=4 ${element(out, at, 2)} (f64.load ${element(pairs, pair, 3)}))`,
  copyQuad: (quads, quad, out, at) =>
    `(v128.store ${element(out, at, 2)} (v128.load ${element(quads, quad, 4)}))`,
  lowerSixteen: (out, at, bytes, from, extra) =>
    `(v128.store ${element(out, at, 0)} (i8x16.min_u ${sixteen(out, at)} ${plus(sixteen(bytes, from), extra)}))`,
  fillSixteen: (out, at, value) => `(v128.store ${element(out, at, 0)} (i8x16.splat ${value}))`,
};

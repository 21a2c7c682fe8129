// Functions that are not compiled from their source, but stand for an instruction or two.

const element = (array: string, index: string, shift: number): string =>
  `(i32.add ${array} (i32.shl ${index} (i32.const ${shift})))`;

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
};

/** Those of env/wasm/intrinsics.ts, which give nothing. Their arguments must have no side effects. */
export const VOID_INTRINSICS: Record<string, (...args: string[]) => string> = {
  copyPair: (pairs, pair, out, at) =>
    `(f64.store align=4 ${element(out, at, 2)} (f64.load ${element(pairs, pair, 3)}))`,
  lowerSixteen: (out, at, bytes, from, extra) => `(v128.store ${element(out, at, 0)}
    (i8x16.min_u (v128.load ${element(out, at, 0)}) (i8x16.add (v128.load ${element(bytes, from, 0)}) (i8x16.splat ${extra}))))`,
  fillSixteen: (out, at, value) => `(v128.store ${element(out, at, 0)} (i8x16.splat ${value}))`,
};

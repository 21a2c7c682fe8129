// The functions that compiled code calls for what JavaScript does in one step and WebAssembly does not.

/** `name:` is short for `(local.get $name)`. */
const expand = (text: string): string => text.replace(/\b(\w+):/g, '(local.get $$$1)');

/** Binaryen inlines no function that makes a call, so this stands for a call of `$fail` until it has run. */
const failIf = (condition: string): string => `(if ${condition} (then (global.set $failure failure:)))`;

/** `select` has no branch to mispredict. */
const EXTREMES = ['i32', 'i64'].flatMap((type) =>
  Object.entries({ min: 'lt_s', max: 'gt_s' }).map(
    ([name, test]) => `(func $${name}.${type} (param $a ${type}) (param $b ${type}) (result ${type})
      (select a: b: (${type}.${test} a: b:)))`,
  ),
);

const NUMBERS = `
(func $toInt32 (param $x f64) (result i32)
  (if (f64.ge (f64.abs x:) (f64.const 0x1p63))
    (then (local.set $x (f64.sub x: (f64.mul (f64.trunc (f64.mul x: (f64.const 0x1p-32))) (f64.const 0x1p32))))))
  (i32.wrap_i64 (i64.trunc_sat_f64_s x:)))
(func $quotient (param $a i64) (param $b i64) (result i64)
  (if (result i64) (i64.eqz b:) (then (i64.const 0)) (else (i64.div_s a: b:))))
(func $remainder (param $a i32) (param $b i32) (result f64)
  (f64.copysign (f64.convert_i32_s (i32.rem_s a: b:)) (f64.convert_i32_s a:)))
(func $abs (param $x i32) (result i32)
  (select (i32.sub (i32.const 0) x:) x: (i32.lt_s x: (i32.const 0))))
(func $round (param $x f64) (result f64)
  (select (f64.sub (f64.ceil x:) (f64.const 1)) (f64.ceil x:) (f64.gt (f64.sub (f64.ceil x:) (f64.const 0.5)) x:)))`;

const CHECKS = `
(func $narrow.i64 (param $x i64) (param $failure i32) (result i32)
  ${failIf('(i64.ne x: (i64.extend_i32_s (i32.wrap_i64 x:)))')}
  (i32.wrap_i64 x:))
(func $narrow.f64 (param $x f64) (param $failure i32) (result i32)
  ${failIf('(i64.ne (i64.reinterpret_f64 x:) (i64.reinterpret_f64 (f64.convert_i32_s (i32.trunc_sat_f64_s x:))))')}
  (i32.trunc_sat_f64_s x:))
(func $safe (param $x f64) (param $failure i32) (result f64)
  ${failIf('(f64.gt (f64.abs x:) (f64.const 0x1p52))')} x:)
(func $present.i32 (param $x i32) (param $absent i32) (param $failure i32) (result i32)
  ${failIf('(i32.eq x: absent:)')} x:)
(func $present.f64 (param $x f64) (param $failure i32) (result f64)
  ${failIf('(f64.ne x: x:)')} x:)
(func $index (param $index i32) (param $array i64) (param $failure i32) (result i32)
  ${failIf('(i32.ge_u index: (call $length array:))')} index:)`;

/** An array is its address, with its length in the high half. `shift` is the log of an element's size. */
const ARRAYS = `
(func $length (param $array i64) (result i32)
  (i32.wrap_i64 (i64.shr_u array: (i64.const 32))))
(func $clamp (param $index i32) (param $length i32) (result i32)
  (if (result i32) (i32.lt_s index: (i32.const 0))
    (then (call $max.i32 (i32.add length: index:) (i32.const 0)))
    (else (call $min.i32 index: length:))))
(func $subarray (param $array i64) (param $start i32) (param $end i32) (param $shift i32) (result i64)
  (local.set $start (call $clamp start: (call $length array:)))
  (local.set $end (call $max.i32 start: (call $clamp end: (call $length array:))))
  (i64.or (i64.extend_i32_u (i32.add (i32.wrap_i64 array:) (i32.shl start: shift:)))
    (i64.shl (i64.extend_i32_u (i32.sub end: start:)) (i64.const 32))))
(func $copy (param $to i64) (param $from i64) (param $shift i32)
  (memory.copy (i32.wrap_i64 to:) (i32.wrap_i64 from:)
    (i32.shl (call $min.i32 (call $length to:) (call $length from:)) shift:)))
(func $set (param $array i64) (param $from i64) (param $at i32) (param $shift i32) (param $failure i32)
  ${failIf('(i32.or (i32.lt_s at: (i32.const 0)) (i32.gt_s at: (i32.sub (call $length array:) (call $length from:))))')}
  (memory.copy (i32.add (i32.wrap_i64 array:) (i32.shl at: shift:)) (i32.wrap_i64 from:)
    (i32.shl (call $length from:) shift:)))
;; memory.fill calls out of WebAssembly, which repays only a long run.
(func $fill (param $array i64) (param $pattern i64) (param $shift i32) (local $at i32) (local $end i32)
  (local.set $at (i32.wrap_i64 array:))
  (local.set $end (i32.add at: (i32.shl (call $length array:) shift:)))
  (if (i32.lt_u (i32.sub end: at:) (i32.const 16))
    (then (loop $byte
      (if (i32.eq at: end:) (then (return)))
      (i64.store8 at: pattern:)
      (local.set $pattern (i64.rotr pattern: (i64.const 8)))
      (local.set $at (i32.add at: (i32.const 1)))
      (br $byte))))
  (if (i32.and (i32.gt_u (i32.sub end: at:) (i32.const 512)) (i64.eq pattern: (i64.rotr pattern: (i64.const 8))))
    (then (memory.fill at: (i32.wrap_i64 pattern:) (i32.sub end: at:)) (return)))
  (local.set $end (i32.sub end: (i32.const 16)))
  (v128.store end: (i64x2.splat pattern:))
  (loop $sixteen
    (v128.store at: (i64x2.splat pattern:))
    (br_if $sixteen (i32.lt_u (local.tee $at (i32.add at: (i32.const 16))) end:))))`;

export const SUPPORT = expand([...EXTREMES, NUMBERS, CHECKS, ARRAYS].join('\n'));

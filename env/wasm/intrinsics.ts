// Small jobs that WebAssembly does in an instruction or two. Each one's `@wasm` tag is its compiled form.
// What one of them writes must not overlap what it reads elsewhere.

/**
 * Copies the pair of floats with this number to `out[at]` and the entry after.
 * @wasm (f64.store align=4 out[at] (f64.load pairs[2 * pair]))
 */
export function copyPair(pairs: Float32Array, pair: number, out: Float32Array, at: number): void {
  out[at] = pairs[2 * pair];
  out[at + 1] = pairs[2 * pair + 1];
}

/**
 * The same for four floats.
 * @wasm (v128.store out[at] (v128.load quads[4 * quad]))
 */
export function copyQuad(quads: Float32Array, quad: number, out: Float32Array, at: number): void {
  for (let index = 0; index < 4; index++) out[at + index] = quads[4 * quad + index];
}

/**
 * Lowers 16 bytes of `out` from `at` to those of `bytes` from `from`, plus the byte `extra`.
 * @wasm (v128.store out[at]
 *   (i8x16.min_u (v128.load out[at]) (i8x16.add_sat_u (v128.load bytes[from]) (i8x16.splat extra))))
 */
export function lowerSixteen(
  out: Uint8Array,
  at: number,
  bytes: Uint8Array,
  from: number,
  extra: number,
): void {
  for (let index = 0; index < 16; index++)
    out[at + index] = Math.min(out[at + index], bytes[from + index] + (extra & 255));
}

/**
 * 1 if `lowerSixteen` would change any byte, and else 0.
 * @wasm (v128.any_true
 *   (i8x16.sub_sat_u (v128.load out[at]) (i8x16.add_sat_u (v128.load bytes[from]) (i8x16.splat extra))))
 */
export function wouldLowerSixteen(
  out: Uint8Array,
  at: number,
  bytes: Uint8Array,
  from: number,
  extra: number,
): number {
  for (let index = 0; index < 16; index++)
    if (bytes[from + index] + (extra & 255) < out[at + index]) return 1;
  return 0;
}

/** @wasm (i8x16.all_true (i8x16.eq (v128.load bytes[at]) (i8x16.splat byte))) */
export function areSixteen(bytes: Uint8Array, at: number, byte: number): boolean {
  for (let index = 0; index < 16; index++) if (bytes[at + index] !== (byte & 255)) return false;
  return true;
}

/** @wasm (v128.store out[at] (i8x16.splat byte)) */
export function fillSixteen(out: Uint8Array, at: number, byte: number): void {
  for (let index = 0; index < 16; index++) out[at + index] = byte;
}

/** @wasm (i64.store out[at] (i64.load bytes[from])) */
export function copyEight(out: Uint8Array, at: number, bytes: Uint8Array, from: number): void {
  for (let index = 0; index < 8; index++) out[at + index] = bytes[from + index];
}

/** @wasm (v128.store out[at] (v128.load bytes[from])) */
export function copySixteen(out: Uint8Array, at: number, bytes: Uint8Array, from: number): void {
  for (let index = 0; index < 16; index++) out[at + index] = bytes[from + index];
}

/**
 * Writes 16 flags: whether each byte that `tests` picks, by its offset from `from`, has the value that it names.
 * A test is 16 offsets below 16, then 16 values. `out` must not overlap the others.
 * @wasm (v128.store out[at] (i8x16.abs (i8x16.eq
 *   (i8x16.swizzle (v128.load bytes[from]) (v128.load tests[test])) (v128.load offset=16 tests[test]))))
 */
export function matchSixteen(
  out: Uint8Array,
  at: number,
  bytes: Uint8Array,
  from: number,
  tests: Uint8Array,
  test: number,
): void {
  for (let index = 0; index < 16; index++) {
    const offset = tests[test + index];
    out[at + index] = (offset < 16 ? bytes[from + offset] : 0) === tests[test + 16 + index] ? 1 : 0;
  }
}

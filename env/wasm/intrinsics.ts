// Small jobs that WebAssembly does in an instruction or two. compiler/intrinsics.ts has each one's compiled form.

/** Copies the pair of floats with this number to `out[at]` and the entry after. */
export function copyPair(pairs: Float32Array, pair: number, out: Float32Array, at: number): void {
  out[at] = pairs[2 * pair];
  out[at + 1] = pairs[2 * pair + 1];
}

/** The same for four floats. */
export function copyQuad(quads: Float32Array, quad: number, out: Float32Array, at: number): void {
  for (let index = 0; index < 4; index++) out[at + index] = quads[4 * quad + index];
}

/** Lowers 16 bytes of `out` from `at` to those of `bytes` from `from`, plus `extra`. Sums must stay below 256. */
export function lowerSixteen(
  out: Uint8Array,
  at: number,
  bytes: Uint8Array,
  from: number,
  extra: number,
): void {
  for (let index = 0; index < 16; index++)
    out[at + index] = Math.min(out[at + index], bytes[from + index] + extra);
}

/** 1 if `lowerSixteen` would change any byte, and else 0. */
export function wouldLowerSixteen(
  out: Uint8Array,
  at: number,
  bytes: Uint8Array,
  from: number,
  extra: number,
): number {
  for (let index = 0; index < 16; index++) if (bytes[from + index] + extra < out[at + index]) return 1;
  return 0;
}

export function areSixteen(bytes: Uint8Array, at: number, value: number): boolean {
  for (let index = 0; index < 16; index++) if (bytes[at + index] !== value) return false;
  return true;
}

export function fillSixteen(out: Uint8Array, at: number, value: number): void {
  for (let index = 0; index < 16; index++) out[at + index] = value;
}

/** For prefetching: an address this many bytes into an array or object. JavaScript has none. */
export function addressIn(_block: object, _bytes: number): number {
  return 0;
}

export function byteAt(_address: number): number {
  return 0;
}

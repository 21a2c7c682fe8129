// WebAssembly has no prefetch instruction. So compiled code lists the addresses that it will need, and reads them in
// one tight loop: the processor then waits for them together, and not in turn. JavaScript does nothing here.

/** A list of addresses, which only this file reads. */
export type PrefetchList = Int32Array;

/** A power of two. Any more addresses take the places of the first. */
export const PREFETCH_LENGTH = 2048;

/** @wasm (i32.store _list[_at] _array[_index]) */
function noteByte(_list: PrefetchList, _at: number, _array: Uint8Array, _index: number): void {}
/** @wasm (i32.store _list[_at] _array[_index]) */
function noteHalf(_list: PrefetchList, _at: number, _array: Uint16Array, _index: number): void {}
/** @wasm (i32.store _list[_at] _array[_index]) */
function noteWord(_list: PrefetchList, _at: number, _array: Int32Array, _index: number): void {}
/** @wasm (i32.store list[at] (i32.load8_u (i32.load list[at]))) */
function read(list: PrefetchList, at: number): void {
  list[at] = 0;
}

// Each of these adds an element to the `count` that are listed, and returns the new count.
export function wantByte(list: PrefetchList, count: number, array: Uint8Array, index: number): number {
  noteByte(list, count & (PREFETCH_LENGTH - 1), array, index);
  return count + 1;
}

export function wantHalf(list: PrefetchList, count: number, array: Uint16Array, index: number): number {
  noteHalf(list, count & (PREFETCH_LENGTH - 1), array, index);
  return count + 1;
}

export function wantWord(list: PrefetchList, count: number, array: Int32Array, index: number): number {
  noteWord(list, count & (PREFETCH_LENGTH - 1), array, index);
  return count + 1;
}

/** @outOfLine */
export function fetchWanted(list: PrefetchList, count: number): void {
  for (let at = Math.min(count, PREFETCH_LENGTH) - 1; at >= 0; at--) read(list, at);
}

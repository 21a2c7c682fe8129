// A stretch of WebAssembly's memory that one batch hands out to itself.
import { type Allocate, CACHE_LINE, type TypedArrayClass } from '../core/buffers.js';

/** Each block has its size in bytes in the word before it, which compiled code reads as `length`. */
const HEADER_BYTES = 4;
/** The optimiser takes it that nothing lives in the first kilobyte. */
const FIRST_ADDRESS = 1024;
const PAGE_BYTES = 65_536;

export function createMemory(bytes: number, shared = false): WebAssembly.Memory {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  return new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
}

export class HeapFull extends Error {}

/** The memory never grows, since that would cut off every view of it. The system backs only what is touched. */
export class Heap {
  readonly words: Int32Array;
  /** The next free address. */
  top: number;

  constructor(
    readonly memory: WebAssembly.Memory,
    start = 0,
    public end = memory.buffer.byteLength,
  ) {
    this.words = new Int32Array(memory.buffer);
    this.top = Math.max(start, FIRST_ADDRESS);
  }

  reserve(bytes: number, alignment = 8): number {
    const address = Math.ceil((this.top + HEADER_BYTES) / alignment) * alignment;
    if (address + bytes > this.end) throw new HeapFull();
    this.words[(address - HEADER_BYTES) / 4] = bytes;
    this.top = address + bytes;
    return address;
  }

  /** Takes whole cache lines from the far end, which keeps large blocks from coming between the small ones. */
  reserveLarge(bytes: number): number {
    const address = Math.floor((this.end - bytes) / CACHE_LINE) * CACHE_LINE;
    if (address - HEADER_BYTES < this.top) throw new HeapFull();
    this.end = address - HEADER_BYTES;
    this.words[this.end / 4] = bytes;
    return address;
  }

  /** Arrays that both JavaScript and compiled code see. */
  readonly allocate: Allocate = <Array>(Class: TypedArrayClass<Array>, length: number): Array =>
    new Class(this.words.buffer, this.reserve(length * Class.BYTES_PER_ELEMENT, CACHE_LINE), length);
}

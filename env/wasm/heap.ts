// A bump allocator over one batch's part of a WebAssembly memory.
import { type Allocate, CACHE_LINE, allocatePlain } from '../core/buffers.js';

/** The optimiser assumes that nothing lives in the first kilobyte. */
export const FIRST_ADDRESS = 1024;
const PAGE_BYTES = 65_536;

export function createMemory(bytes: number, shared = false): WebAssembly.Memory {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  return new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
}

/**
 * A batch's arrays come from its start, and the marshaller's copies of objects from its end.
 * The memory never grows, since that would detach every view of it. The system backs only what is touched.
 */
export class Heap {
  readonly bytes: Uint8Array;
  private arraysEnd: number;
  private copiesStart: number;

  constructor(
    readonly memory: WebAssembly.Memory,
    start = 0,
    private readonly end = memory.buffer.byteLength,
  ) {
    this.bytes = new Uint8Array(memory.buffer);
    this.arraysEnd = Math.max(start, FIRST_ADDRESS);
    this.copiesStart = end;
  }

  /** Arrays that both JavaScript and compiled code see. With no room left, they are JavaScript's alone. */
  readonly allocate: Allocate = (Class, length) => {
    const address = Math.ceil(this.arraysEnd / CACHE_LINE) * CACHE_LINE;
    const end = address + length * Class.BYTES_PER_ELEMENT;
    if (end > this.copiesStart) return allocatePlain(Class, length);
    this.arraysEnd = end;
    return new Class(this.bytes.buffer, address, length);
  };

  /** The address of some zeros that no other copy has, or 0 if there is no room. */
  reserveCopy(bytes: number): number {
    const alignment = bytes < CACHE_LINE ? 8 : CACHE_LINE;
    const address = Math.floor((this.copiesStart - Math.max(bytes, 1)) / alignment) * alignment;
    return address < this.arraysEnd ? 0 : (this.copiesStart = address);
  }

  freeCopies(): void {
    this.bytes.fill(0, this.copiesStart, this.end);
    this.copiesStart = this.end;
  }
}

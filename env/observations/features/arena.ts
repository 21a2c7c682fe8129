import { type Allocate, CACHE_LINE, allocatePlain } from '../../core/buffers.js';

/**
 * Hands out one stretch of memory as arrays, and takes them all back at once. That spares the garbage collector,
 * for which each buffer costs microseconds.
 */
export class Arena {
  private used = 0;
  private readonly buffer: ArrayBufferLike;

  /** `bytes` must be zeros, and aligned for any array. */
  constructor(private readonly bytes: Uint8Array) {
    this.buffer = bytes.buffer;
  }

  /** Each array takes whole cache lines. One that does not fit gets a buffer of its own. */
  readonly allocate: Allocate = (Class, length) => {
    const start = this.used;
    const end = start + Math.ceil((length * Class.BYTES_PER_ELEMENT) / CACHE_LINE) * CACHE_LINE;
    if (end > this.bytes.length) return allocatePlain(Class, length);
    this.used = end;
    return new Class(this.buffer, this.bytes.byteOffset + start, length);
  };

  /** The arrays handed out so far must not be used again. */
  clear(): void {
    this.bytes.fill(0, 0, this.used);
    this.used = 0;
  }
}

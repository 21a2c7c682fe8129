// Copies JavaScript objects into the heap, in the layouts that compiled code expects.
// A copy can be dropped at any time, so whatever must last is in arrays from `Heap.allocate`, which are not copied.
import { CALLABLE } from '../batch/entry.js';
import { Heap } from './heap.js';
import { NULL_INTEGER, type Shape, type Struct } from './program.js';

/** An object holds a function that was not compiled, such as a user's ghost mind. */
export class NotCompiled extends Error {}

const LARGE_BYTES = 256;

export class Mirror {
  private readonly addresses = new Map<object, number>();
  private readonly originals = new Map<number, { object: object; shape: Shape }>();
  private readonly bytes: Uint8Array;
  private readonly reals: Float64Array;
  private readonly bounds: readonly [top: number, end: number];
  private partBytes = 0;

  /** It takes all of the heap that is still free. What `parent` has copied already is not copied again. */
  constructor(
    private readonly heap: Heap,
    private readonly structs: readonly Struct[],
    private readonly parent?: Mirror,
  ) {
    this.bytes = parent?.bytes ?? new Uint8Array(heap.words.buffer);
    this.reals = parent?.reals ?? new Float64Array(heap.words.buffer);
    this.bounds = [heap.top, heap.end];
  }

  clear(): void {
    this.addresses.clear();
    this.originals.clear();
    [this.heap.top, this.heap.end] = this.bounds;
  }

  /** Shares out the free room among mirrors that can each be cleared alone. This one must then copy no more. */
  divide(count: number): Mirror[] {
    const { memory, top, end } = this.heap;
    const size = (this.partBytes = Math.floor((end - top) / count));
    return Array.from({ length: count }, (_, part) => {
      const start = top + part * size;
      return new Mirror(new Heap(memory, start, start + size), this.structs, this);
    });
  }

  /** Which of the mirrors from `divide` an address is in. */
  partAt(address: number): number {
    return Math.floor((address - this.heap.top) / this.partBytes);
  }

  /** The word that stands for a value. An object is copied the first time that it is seen. */
  wordFor(value: unknown, shape: Shape): number {
    if (shape === 'integer') return value === null ? NULL_INTEGER : Number(value);
    if (value === null || value === undefined) return 0;
    if (shape === 'bytes') return this.addressOfBytes(value as ArrayBufferView);
    if (shape !== 'function') return this.addressOf(value) ?? this.copy(value, shape);
    if (!CALLABLE.includes(value)) throw new NotCompiled();
    return CALLABLE.indexOf(value) + 1;
  }

  originalAt(address: number): object | undefined {
    return this.originals.get(address)?.object;
  }

  /** Copies an object's fields again after they have changed, or one element of a list. */
  refresh(object: object, index?: number): void {
    const address = this.addressOf(object) ?? 0;
    const shape = (this.parent ?? this).originals.get(address)?.shape;
    if (typeof shape !== 'object') return;
    if ('struct' in shape) this.writeFields(object, address, this.structs[shape.struct]);
    else if (index !== undefined) this.write(address + 4 * index, Reflect.get(object, index), shape.list);
  }

  private addressOf(object: object): number | undefined {
    return this.parent?.addresses.get(object) ?? this.addresses.get(object);
  }

  private copy(object: object, shape: Shape): number {
    if (typeof shape !== 'object') throw new NotCompiled();
    const list = object as unknown[];
    const bytes = 'struct' in shape ? this.structs[shape.struct].size : 4 * list.length;
    const address = bytes < LARGE_BYTES ? this.heap.reserve(bytes) : this.heap.reserveLarge(bytes);
    this.addresses.set(object, address);
    this.originals.set(address, { object, shape });
    if ('struct' in shape) this.writeFields(object, address, this.structs[shape.struct]);
    else if (shape.list === 'integer') this.heap.words.set(list as number[], address / 4);
    else
      for (let index = 0; index < list.length; index++)
        this.write(address + 4 * index, list[index], shape.list);
    return address;
  }

  private writeFields(object: object, address: number, { fields }: Struct): void {
    for (const { name, offset, shape } of fields)
      this.write(address + offset, Reflect.get(object, name), shape);
  }

  private write(address: number, value: unknown, shape: Shape): void {
    if (shape === 'real') this.reals[address / 8] = Number(value);
    else this.heap.words[address / 4] = this.wordFor(value, shape);
  }

  private addressOfBytes({ buffer, byteOffset }: ArrayBufferView): number {
    if (buffer === this.bytes.buffer) return byteOffset;
    let address = this.addressOf(buffer);
    if (address === undefined) {
      this.addresses.set(buffer, (address = this.heap.reserveLarge(buffer.byteLength)));
      this.bytes.set(new Uint8Array(buffer), address);
    }
    return address + byteOffset;
  }
}

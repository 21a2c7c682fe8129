// Copies JavaScript objects into the heap, in the layouts that compiled code expects.
// Arrays from `Heap.allocate` are there already, and are the only ones that compiled code may write.
import type { Heap } from './heap.js';
import {
  ABSENT,
  type Field,
  type Program,
  type Shape,
  bytesOf,
  elementOf,
  isArray,
  isList,
  isScalar,
} from './program.js';

/** A value has no compiled form, as with a user's ghost mind. JavaScript must do the work. */
export class NotCompiled extends Error {}

interface Copy {
  readonly object: object;
  readonly address: number;
  readonly shape: Shape;
  /** The field that holds it, where it is a list. */
  readonly field: Field | null;
}

export const isInteger = (value: unknown): value is number =>
  typeof value === 'number' && Object.is(value, value | 0);

const bytesIn = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

export class Marshaller {
  private readonly copies = new Map<object, Copy>();
  /** Copies whose contents are still to be written. Going breadth first keeps a list's objects side by side. */
  private readonly pending: Copy[] = [];
  /** Made when first asked for, since few programs hand an object back. */
  private byAddress: Map<number, object> | null = null;
  /** The numbers and booleans that compiled code assigns to. */
  private assigned: { object: Record<string, unknown>; field: Field; address: number }[] = [];
  private readonly words: Int32Array;
  private readonly reals: Float64Array;

  constructor(
    private readonly heap: Heap,
    private readonly program: Program,
  ) {
    this.words = new Int32Array(heap.bytes.buffer);
    this.reals = new Float64Array(heap.bytes.buffer);
  }

  get size(): number {
    return this.copies.size;
  }

  clear(): void {
    this.copies.clear();
    this.pending.length = 0;
    this.byAddress = null;
    this.assigned = [];
    this.heap.freeCopies();
  }

  /** An object is copied, with all that it holds, the first time that it is seen. After a throw, call `clear`. */
  addressOf(object: object, shape: Shape): number {
    const address = this.reserve(object, shape, null);
    this.writePending();
    return address;
  }

  objectAt(address: number): object | undefined {
    this.byAddress ??= new Map([...this.copies.values()].map((copy) => [copy.address, copy.object]));
    return this.byAddress.get(address);
  }

  /** Copies an object again after it has changed, or one element of a list. */
  refresh(object: object, index?: number): void {
    const copy = this.copies.get(object);
    if (copy !== undefined) this.writeContents(copy, index);
    this.writePending();
  }

  /** Call before compiled code runs. */
  sendAssigned(): void {
    for (const { object, field, address } of this.assigned)
      this.write(address, object[field.name], field.shape, field);
  }

  /** Call after it has run. */
  fetchAssigned(): void {
    for (const { object, field, address } of this.assigned) {
      const number = field.shape === 'real' ? this.reals[address >> 3] : this.words[address >> 2];
      object[field.name] = field.shape === 'boolean' ? number === 1 : number;
    }
  }

  /** Throws if JavaScript has changed something that `roots` reach, and nobody called `refresh`. It is slow. */
  checkFresh(roots: readonly object[]): void {
    const reached = new Set(roots);
    for (const object of reached) {
      const copy = this.copies.get(object);
      if (copy === undefined) continue;
      const bytes = this.heap.bytes.subarray(copy.address, copy.address + this.sizeOf(object, copy.shape));
      const before = bytes.slice();
      this.writeContents(copy);
      let at = 0;
      while (at < bytes.length && bytes[at] === before[at]) at++;
      if (at < bytes.length)
        throw new Error(`A ${copy.shape} changed after it was copied for compiled code. Call refresh on it.`);
      const parts = isList(copy.shape)
        ? (object as object[])
        : this.fieldsOf(copy).map(({ name }) => Reflect.get(object, name));
      if (copy.shape !== 'integer[]') for (const part of parts) reached.add(part);
    }
  }

  private reserve(object: object, shape: Shape, field: Field | null): number {
    const known = this.copies.get(object);
    if (known !== undefined) {
      if (known.shape === shape && (!field?.isWritten || known.field === field)) return known.address;
      throw new NotCompiled(`One object is both a ${known.shape} and a ${shape}.`);
    }
    const address = this.heap.reserveCopy(this.sizeOf(object, shape));
    if (address === 0) throw new NotCompiled(`There is no room to copy a ${shape}.`);
    const copy = { object, address, shape, field };
    this.copies.set(object, copy);
    this.byAddress?.set(address, object);
    this.pending.push(copy);
    for (const each of this.fieldsOf(copy)) {
      if (!each.isWritten || !isScalar(each.shape)) continue;
      this.assigned.push({ object: object as never, field: each, address: address + each.offset });
    }
    return address;
  }

  private sizeOf(object: object, shape: Shape): number {
    if (isList(shape)) return (object as unknown[]).length * bytesOf(elementOf(shape));
    return isArray(shape) ? (object as ArrayBufferView).byteLength : this.program.structs[shape].size;
  }

  private fieldsOf({ object, shape }: Copy): readonly Field[] {
    const { structs, links } = this.program;
    const isOwner = (link: number): boolean => object instanceof (links[link] as new () => object);
    return structs[shape]?.fields.filter(({ owners }) => owners === null || owners.some(isOwner)) ?? [];
  }

  private writePending(): void {
    if (this.pending.length === 0) return;
    for (const copy of this.pending) this.writeContents(copy);
    this.pending.length = 0;
  }

  private writeContents(copy: Copy, onlyIndex?: number): void {
    const { object, address, shape, field } = copy;
    if (isList(shape)) {
      const list = object as unknown[];
      const element = elementOf(shape);
      const end = onlyIndex === undefined ? list.length : onlyIndex + 1;
      for (let index = onlyIndex ?? 0; index < end; index++)
        this.write(address + index * bytesOf(element), list[index], element, field);
    } else if (isArray(shape)) this.heap.bytes.set(bytesIn(object as ArrayBufferView), address);
    for (const each of this.fieldsOf(copy))
      this.write(address + each.offset, Reflect.get(object, each.name), each.shape, each);
  }

  private write(address: number, value: unknown, shape: Shape, field: Field | null): void {
    const word = this.wordFor(value, shape, field);
    if (word === undefined)
      throw new NotCompiled(`The ${typeof value} in "${field?.name}" is not a compiled ${shape}.`);
    if (shape === 'real') this.reals[address >> 3] = word;
    else this.words[address >> 2] = word;
    if (isArray(shape)) this.words[(address >> 2) + 1] = word && (value as unknown[]).length;
  }

  /** Undefined if the value does not have this shape. */
  private wordFor(value: unknown, shape: Shape, field: Field | null): number | undefined {
    const isAssigned = field?.isWritten && isScalar(shape);
    if (value === null || value === undefined) {
      if (isAssigned) return undefined;
      return shape === 'real' ? NaN : isScalar(shape) ? ABSENT : 0;
    }
    if (shape === 'integer') return isInteger(value) && (value !== ABSENT || isAssigned) ? value : undefined;
    if (shape === 'boolean') return typeof value === 'boolean' ? Number(value) : undefined;
    if (shape === 'real') return typeof value === 'number' ? value : undefined;
    if (typeof value === 'function')
      return this.program.functions[shape]?.find(({ link }) => this.program.links[link] === value)?.word;
    if (typeof value !== 'object') return undefined;
    if (shape in this.program.structs) return this.reserve(value, shape, null);
    if (isList(shape)) return Array.isArray(value) ? this.reserve(value, shape, field) : undefined;
    const array = value as Uint8Array;
    if (array[Symbol.toStringTag] !== shape) return undefined;
    if (array.buffer === this.heap.bytes.buffer) return array.byteOffset;
    if (!field?.isWritten) return this.reserve(array, shape, null);
    throw new NotCompiled(`Compiled code writes to "${field.name}", so that must come from allocate.`);
  }
}

// Copies JavaScript objects into the heap, in the layouts that compiled code expects.
// Arrays from `Heap.allocate` are there already, and are the only ones that compiled code may write.
import { asBytes } from '../core/buffers.js';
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
} from './program.js';

/** A value has no compiled form, as with a user's ghost mind. JavaScript must do the work. */
export class NotCompiled extends Error {}

/** A `Shape`, parsed once. */
interface Layout {
  readonly shape: Shape;
  readonly kind: 'integer' | 'boolean' | 'real' | 'function' | 'struct' | 'list' | 'typed array';
  /** The bytes that it takes in a field or a list. */
  readonly bytes: number;
  readonly element: Layout | null;
  readonly fields: { field: Field; layout: Layout }[];
}

interface Copy {
  readonly object: object;
  readonly address: number;
  readonly layout: Layout;
  /** The field that holds it, where it is a list. */
  readonly field: Field | null;
}

export const isInteger = (value: unknown): value is number =>
  typeof value === 'number' && Object.is(value, value | 0);

export class Marshaller {
  private readonly layouts = new Map<Shape, Layout>();
  private readonly copies = new Map<object, Copy>();
  /** Copies whose contents are still to be written. Going breadth first keeps a list's objects side by side. */
  private readonly pending: Copy[] = [];
  /** Made when first asked for, since few programs hand an object back. */
  private byAddress: Map<number, object> | null = null;
  /** The numbers and booleans that compiled code assigns to. */
  private assigned: { object: Record<string, unknown>; field: Field; layout: Layout; address: number }[] = [];
  private readonly buffer: ArrayBufferLike;
  private readonly words: Int32Array;
  private readonly reals: Float64Array;

  constructor(
    private readonly heap: Heap,
    private readonly program: Program,
  ) {
    this.buffer = heap.bytes.buffer;
    this.words = new Int32Array(this.buffer);
    this.reals = new Float64Array(this.buffer);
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
    const known = this.copies.get(object);
    if (known?.layout.shape === shape) return known.address;
    const address = this.reserve(object, this.layoutOf(shape), null);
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
    for (const { object, field, layout, address } of this.assigned)
      this.write(address, object[field.name], layout, field);
  }

  /** Call after it has run. */
  fetchAssigned(): void {
    for (const { object, field, layout, address } of this.assigned) {
      if (layout.kind === 'real') object[field.name] = this.reals[address >> 3];
      else if (layout.kind === 'boolean') object[field.name] = this.words[address >> 2] === 1;
      else object[field.name] = this.words[address >> 2];
    }
  }

  /** Throws if JavaScript has changed something that `roots` reach, and nobody called `refresh`. It is slow. */
  checkFresh(roots: readonly object[]): void {
    const reached = new Set(roots);
    for (const object of reached) {
      const copy = this.copies.get(object);
      if (copy === undefined) continue;
      const { address, layout } = copy;
      const bytes = this.heap.bytes.subarray(address, address + this.sizeOf(object, layout));
      const before = bytes.slice();
      this.writeContents(copy);
      for (let at = 0; at < bytes.length; at++) {
        if (bytes[at] !== before[at])
          throw new Error(
            `A ${layout.shape} changed after it was copied for compiled code. Call refresh on it.`,
          );
      }
      if (layout.kind === 'list') for (const element of object as object[]) reached.add(element);
      for (const { field } of layout.fields)
        if (this.has(object, field)) reached.add(Reflect.get(object, field.name));
    }
  }

  private layoutOf(shape: Shape): Layout {
    let layout = this.layouts.get(shape);
    if (layout) return layout;
    const { structs, functions } = this.program;
    const element = isList(shape) ? this.layoutOf(elementOf(shape)) : null;
    const kinds = {
      list: element,
      'typed array': isArray(shape),
      struct: structs[shape],
      function: functions[shape],
    };
    const kind = (Object.entries(kinds).find(([, isSo]) => isSo)?.[0] ?? shape) as Layout['kind'];
    this.layouts.set(shape, (layout = { shape, kind, bytes: bytesOf(shape), element, fields: [] }));
    for (const field of structs[shape]?.fields ?? [])
      layout.fields.push({ field, layout: this.layoutOf(field.shape) });
    return layout;
  }

  // Here and in `wordFor` a closure would leave garbage at every call, even where it is not reached.
  private has(object: object, { owners }: Field): boolean {
    if (owners === null) return true;
    for (const link of owners)
      if (object instanceof (this.program.links[link] as new () => object)) return true;
    return false;
  }

  private sizeOf(object: object, { kind, shape, element }: Layout): number {
    if (element) return (object as unknown[]).length * element.bytes;
    return kind === 'struct' ? this.program.structs[shape].size : (object as ArrayBufferView).byteLength;
  }

  private reserve(object: object, layout: Layout, holder: Field | null): number {
    const known = this.copies.get(object);
    if (known !== undefined) {
      if (known.layout.shape === layout.shape && (!holder?.isWritten || known.field === holder))
        return known.address;
      throw new NotCompiled(`One object is both a ${known.layout.shape} and a ${layout.shape}.`);
    }
    const address = this.heap.reserveCopy(this.sizeOf(object, layout));
    if (address === 0) throw new NotCompiled(`There is no room to copy a ${layout.shape}.`);
    const copy = { object, address, layout, field: holder };
    this.copies.set(object, copy);
    this.byAddress?.set(address, object);
    this.pending.push(copy);
    for (const each of layout.fields) {
      if (each.field.isWritten && !isArray(each.field.shape) && this.has(object, each.field))
        this.assigned.push({ ...each, object: object as never, address: address + each.field.offset });
    }
    return address;
  }

  private writePending(): void {
    if (this.pending.length === 0) return;
    for (const copy of this.pending) this.writeContents(copy);
    this.pending.length = 0;
  }

  private writeContents({ object, address, layout, field: holder }: Copy, onlyIndex?: number): void {
    const { kind, element, fields } = layout;
    if (kind === 'typed array') this.heap.bytes.set(asBytes(object as ArrayBufferView), address);
    if (element) {
      const list = object as unknown[];
      const end = onlyIndex === undefined ? list.length : onlyIndex + 1;
      for (let index = onlyIndex ?? 0; index < end; index++)
        this.write(address + index * element.bytes, list[index], element, holder);
    }
    for (const { field, layout } of fields) {
      if (this.has(object, field))
        this.write(address + field.offset, (object as Record<string, unknown>)[field.name], layout, field);
    }
  }

  private write(address: number, value: unknown, layout: Layout, field: Field | null): void {
    const word = this.wordFor(value, layout, field);
    if (word === undefined)
      throw new NotCompiled(`The ${typeof value} in "${field?.name}" is not a compiled ${layout.shape}.`);
    if (layout.kind === 'real') this.reals[address >> 3] = word;
    else {
      this.words[address >> 2] = word;
      if (layout.bytes === 8) this.words[(address >> 2) + 1] = word && (value as unknown[]).length;
    }
  }

  /** Undefined if the value does not have this shape. */
  private wordFor(value: unknown, layout: Layout, field: Field | null): number | undefined {
    const { kind, shape } = layout;
    const isWritten = field !== null && field.isWritten;
    if (value === null || value === undefined) {
      if (kind !== 'integer' && kind !== 'boolean' && kind !== 'real') return 0;
      return isWritten ? undefined : kind === 'real' ? NaN : ABSENT;
    }
    switch (kind) {
      case 'integer':
        return isInteger(value) && (value !== ABSENT || isWritten) ? value : undefined;
      case 'boolean':
        return typeof value === 'boolean' ? Number(value) : undefined;
      case 'real':
        return typeof value === 'number' ? value : undefined;
      case 'function':
        for (const { link, word } of this.program.functions[shape])
          if (this.program.links[link] === value) return word;
        return undefined;
      case 'struct':
        return typeof value === 'object' ? this.reserve(value, layout, null) : undefined;
      case 'list':
        return Array.isArray(value) ? this.reserve(value, layout, field) : undefined;
    }
    const array = value as Uint8Array;
    if (array[Symbol.toStringTag] !== shape) return undefined;
    if (array.buffer === this.buffer) return array.byteOffset;
    if (!isWritten) return this.reserve(array, layout, null);
    throw new NotCompiled(`Compiled code writes to "${field.name}", so that must come from allocate.`);
  }
}

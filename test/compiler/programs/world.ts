// The end of every test program: the object that each of its functions takes first.
type Real = number;

interface Shape {
  area(scale: number): number;
  corners?(): number;
}

class Square implements Shape {
  constructor(readonly side: number) {}
  area(scale: number): number {
    return (this.length() * this.side * scale) | 0;
  }
  length(): number {
    return this.side;
  }
}

class Oblong extends Square {
  override length(): number {
    return this.side + 3;
  }
  corners(): number {
    return 4;
  }
}

/** Its `side` has another type than a square's, and it wraps another shape. */
class Scaled implements Shape {
  constructor(
    readonly side: Real,
    readonly inner: Shape,
  ) {}
  area(scale: number): number {
    return (this.inner.area(scale) * this.side) | 0;
  }
}

const POINT: Shape = { area: () => 0 };

type Step = (value: number, by: number) => number;
const STEPS = { add: (value, by) => (value + by) | 0, keep: (value) => value } satisfies Record<string, Step>;

interface World {
  readonly i8: Int8Array;
  readonly u8: Uint8Array;
  readonly i16: Int16Array;
  readonly u16: Uint16Array;
  readonly i32: Int32Array;
  readonly u32: Uint32Array;
  readonly f32: Float32Array;
  readonly f64: Float64Array;
  /** Five elements from the middle of `i32`. */
  readonly view: Int32Array;
  readonly rows: readonly Uint8Array[];
  /** It is not in the heap. */
  readonly table: Uint16Array;
  readonly nested: readonly (readonly number[])[];
  readonly pair: readonly [number, number];
  readonly shapes: readonly Shape[];
  readonly steps: readonly Step[];
  readonly zero: number | null;
  readonly none: number | null;
  readonly off?: boolean;
  readonly unset?: boolean;
  readonly noShape: Shape | null;
  readonly noBytes?: Uint8Array;
  count: number;
  share: Real;
  flag: boolean;
}

export function createWorld(allocate: <Array>(Class: new () => Array, length: number) => Array): World {
  const filled = <Array extends { set(numbers: number[]): void }>(
    Class: new () => Array,
    length = 64,
  ): Array => {
    const array = allocate(Class, length);
    array.set(Array.from({ length }, (_, index) => (index % 5 ? Math.imul(index, 0x9e3779b9) / 4 : index)));
    return array;
  };
  const i32 = filled(Int32Array);
  return {
    ...{ i8: filled(Int8Array), u8: filled(Uint8Array), i16: filled(Int16Array), u16: filled(Uint16Array) },
    ...{ i32, u32: filled(Uint32Array), f32: filled(Float32Array), f64: filled(Float64Array) },
    view: i32.subarray(3, 8),
    rows: [filled(Uint8Array), filled(Uint8Array, 700)],
    table: Uint16Array.of(9, 8, 7, 6, 5).subarray(1),
    nested: [[1, -2], [], [3]],
    pair: [4, 5],
    shapes: [new Square(2), new Oblong(2), new Scaled(1.5, new Scaled(0.25, new Oblong(5))), POINT],
    steps: [STEPS.add, STEPS.keep],
    ...{ zero: 0, none: null, off: false, noShape: null, count: 7, share: 0.5, flag: false },
  };
}

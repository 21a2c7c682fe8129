// Writes one WebAssembly function at run time, so that a kernel is made for the very sizes of its layer.
// Opcodes and layout are those of https://webassembly.github.io/spec/core/binary/.

/** Instructions, as nested lists of bytes. */
export type Code = readonly (number | Code)[];
/** An instruction's input. A number stands for that 32-bit integer. */
export type Operand = Code | number;
/** As code, it gives its value. */
export type Variable = Code & { set(value: Operand): Code };

const TYPES = { i32: 0x7f, f32: 0x7d, v128: 0x7b };
type Type = keyof typeof TYPES;
const END = 0x0b;

/** Signed LEB128, which for sizes and opcodes is valid as unsigned too. */
function leb(value: number): Code {
  const rest = value >> 7;
  return rest === (value & 64 ? -1 : 0) ? [value & 127] : [(value & 127) | 128, leb(rest)];
}

const floatBytes = (...values: number[]): Code => [...new Uint8Array(Float32Array.from(values).buffer)];

const push = (operand: Operand): Code => (typeof operand === 'number' ? [0x41, leb(operand)] : operand);
const op =
  (...opcode: Code) =>
  (...operands: Operand[]): Code => [operands.map(push), opcode];
const simd = (opcode: number, ...rest: Code): ReturnType<typeof op> => op(0xfd, leb(opcode), rest);
/** The alignment hint and the constant offset that follow a load or a store. */
const at = (offset: number): Code => [0, leb(offset)];

export const i32 = {
  add: op(0x6a),
  sub: op(0x6b),
  mul: op(0x6c),
  and: op(0x71),
  or: op(0x72),
  shl: op(0x74),
  ctz: op(0x68),
  below: op(0x49),
  load: op(0x28, at(0)),
  store: op(0x36, at(0)),
};

export const f32 = {
  load: op(0x2a, at(0)),
  /** A byte from memory, times `scale`. */
  loadByte: (address: Operand, scale: number): Code => [
    push(address),
    0x2d,
    at(0),
    0xb3,
    0x43,
    floatBytes(scale),
    0x94,
  ],
  store: op(0x38, at(0)),
};

/** Four floats at once. */
export const f32x4 = {
  add: simd(228),
  sub: simd(229),
  mul: simd(230),
  div: simd(231),
  abs: simd(224),
  sqrt: simd(227),
  /** These two pass on a NaN in their first operand. */
  min: simd(234),
  max: simd(235),
  splat: simd(19),
  of: (value: number): Code => simd(12, floatBytes(value, value, value, value))(),
  /** `value` where `test` is above `limit`, and 0 elsewhere. */
  where: (test: Code, limit: Code, value: Code): Code => simd(78)(simd(68)(test, limit), value),
  sum: (vector: Variable): Code =>
    [0, 1, 2, 3].map((lane) => simd(31, lane)(vector)).reduce((a, b) => op(0x92)(a, b)),
  /** One float from memory, in all four lanes. */
  broadcast: (address: Operand, offset = 0): Code => simd(9, at(offset))(address),
};

const bitsOf = (notEqual: number, bitmask: number) => (address: Operand, offset: number) =>
  simd(bitmask)(simd(notEqual)(simd(0, at(offset))(address), f32x4.of(0)));

/** Reads 16 bytes, as bytes or as floats, and gives a bit for each that is not 0. */
export const nonZeroBits = { uint8: bitsOf(36, 100), float32: bitsOf(66, 164) };

/** Neighbouring floats of a row that go in one vector. `offset` is in bytes, from wherever the row starts. */
export interface Lanes {
  load(address: Operand, offset?: number): Code;
  store(address: Operand, value: Code, offset?: number): Code;
}

/** Covers `count` floats: four at a time, and then one at a time. */
export function lanesOf(count: number): Lanes[] {
  const lanes: Lanes[] = [];
  for (let first = 0; first < count; first += count - first >= 4 ? 4 : 1) {
    const isWhole = count - first >= 4;
    lanes.push({
      load: (address, offset = 0) => simd(isWhole ? 0 : 9, at(4 * first + offset))(address),
      store: (address, value, offset = 0) =>
        (isWhole ? simd(11, at(4 * first + offset)) : simd(90, at(4 * first + offset), 0))(address, value),
    });
  }
  return lanes;
}

export const increase = (variable: Variable, step: Operand): Code => variable.set(i32.add(variable, step));

export const whileTrue = (condition: Operand, ...body: Code): Code => [
  [push(condition), 0x04, 0x40], // if
  [0x03, 0x40, body, push(condition), 0x0d, 0, END], // loop, and back to its start while the condition holds
  END,
];

/** `for (index = first; index < end; index += step)` */
export const forRange = (
  index: Variable,
  first: Operand,
  end: Operand,
  step: Operand,
  ...body: Code
): Code => [index.set(first), whileTrue(i32.below(index, end), body, increase(index, step))];

/** Addresses are in bytes, as a typed array's `byteOffset` is. */
export type Kernel = (...args: number[]) => number;

/** `write` is given a maker of local variables, and then the parameters. Its code ends with the result, if any. */
export function assemble(
  memory: WebAssembly.Memory,
  { parameters, result }: { parameters: Type[]; result?: Type },
  write: (local: (type: Type) => Variable, ...parameters: Variable[]) => Code,
): Kernel {
  const types: Type[] = [];
  const local = (type: Type): Variable => {
    const index = leb(types.push(type) - 1);
    return Object.assign([0x20, index], { set: op(0x21, index) });
  };
  const code = write(local, ...parameters.map(local));

  const flatten = (bytes: Code): number[] => (bytes as unknown[]).flat(Infinity) as number[];
  const list = (items: Code): Code => [leb(items.length), items];
  const sized = (...bytes: Code): Code => list(flatten(bytes));
  const section = (id: number, entry: Code): Code => [id, sized(list([entry]))];
  const name = (text: string): Code => list([...new TextEncoder().encode(text)]);
  const typesOf = (names: Type[]): Code => list(names.map((type) => TYPES[type]));
  const isShared = memory.buffer.constructor.name === 'SharedArrayBuffer';
  const locals = list(types.slice(parameters.length).map((type) => [1, TYPES[type]]));
  const binary = [
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    section(1, [0x60, typesOf(parameters), typesOf(result ? [result] : [])]), // the signature
    section(2, [name('js'), name('memory'), 2, isShared ? 3 : 1, 0, leb(65_536)]), // the import, of up to 4 GB
    section(3, [0]), // the function
    section(7, [name('run'), 0, 0]), // its export
    section(10, sized(locals, code, END)), // its code
  ];
  const module = new WebAssembly.Module(Uint8Array.from(flatten(binary)));
  return new WebAssembly.Instance(module, { js: { memory } }).exports.run as Kernel;
}

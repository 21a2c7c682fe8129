// What the compiler hands to the run time.

/** How a JavaScript value is stored. `bytes` is a typed array, and a `list` is a plain one. */
export type Shape = 'integer' | 'real' | 'function' | 'bytes' | { list: Shape } | { struct: number };

export interface Struct {
  size: number;
  fields: { name: string; offset: number; shape: Shape }[];
}

export type Signature = Shape[];

export interface Program {
  /** In base 64. */
  readonly binary: string;
  /** The same, for memory that threads share. */
  readonly sharedBinary: string;
  readonly signatures: Readonly<Record<string, Signature>>;
  readonly structs: readonly Struct[];
  /** An object in the layout of struct 0. */
  readonly constants: object;
  readonly hostMethods: readonly string[];
}

/** Stands for `null` where a number may be absent. */
export const NULL_INTEGER = -(2 ** 31);

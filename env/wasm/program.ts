// What the compiler hands to the run time.

/**
 * How a JavaScript value is stored: 'integer', 'boolean', 'real', the name of a typed array, a key of `structs` or
 * of `functions`, or any of these and '[]' for a list.
 */
export type Shape = string;

/** An index in `Program.links`. */
export type Link = number;

export interface Field {
  readonly name: string;
  readonly offset: number;
  readonly shape: Shape;
  /** The classes whose instances have it. Null if any object of the struct may. */
  owners: Link[] | null;
  /** Whether compiled code assigns to it, or to the elements of its typed arrays. */
  isWritten: boolean;
}

export interface Struct {
  size: number;
  readonly fields: Field[];
}

/** A function that JavaScript calls in WebAssembly, or WebAssembly in JavaScript. */
export interface ForeignFunction {
  readonly link: Link;
  readonly parameters: readonly Shape[];
  readonly result: Shape;
  /** Whether the first parameter is `this`. */
  readonly isMethod: boolean;
}

export interface Program {
  /** In base 64. */
  readonly binary: string;
  /** The same, for memory that threads share. */
  readonly sharedBinary: string;
  /** Whether it also checks what costs too much to check at full speed. */
  readonly isChecked: boolean;
  /** The functions, classes and constants of the source that it refers to. They are the fields of `CONSTANTS`. */
  readonly links: readonly unknown[];
  readonly entryPoints: readonly ForeignFunction[];
  readonly hostFunctions: readonly ForeignFunction[];
  readonly structs: Readonly<Record<Shape, Struct>>;
  /** For each type of function, those that were compiled, and the word that stands for each. */
  readonly functions: Readonly<Record<Shape, readonly { link: Link; word: number }[]>>;
  /** The message of each check, with its file and line. */
  readonly failures: readonly string[];
}

export const CONSTANTS: Shape = 'constants';

/** Stands for `null` or `undefined` where a number or a boolean may be absent. */
export const ABSENT = -(2 ** 31);

export const isList = (shape: Shape): boolean => shape.endsWith('[]');
export const elementOf = (list: Shape): Shape => list.slice(0, -2);
/** An array is two words: its address and its length. */
export const isArray = (shape: Shape): boolean => isList(shape) || shape.endsWith('Array');
export const isScalar = (shape: Shape): boolean => ['integer', 'boolean', 'real'].includes(shape);
export const bytesOf = (shape: Shape): number => (shape === 'real' || isArray(shape) ? 8 : 4);

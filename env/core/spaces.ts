/** An array of numbers, stored flat in row-major order. */
export interface BoxSpace {
  readonly type: 'box';
  readonly shape: readonly number[];
  readonly dtype: 'float32' | 'uint8';
  readonly low: number;
  readonly high: number;
  /** Which end of a three-dimensional shape holds the planes or colours. */
  readonly channels?: 'first' | 'last';
  /** A name for each plane, or for the leading entries of a flat observation. */
  readonly names?: readonly string[];
}

/** One of the integers 0 to n - 1. */
export interface DiscreteSpace {
  readonly type: 'discrete';
  readonly n: number;
}

export type Space = BoxSpace | DiscreteSpace;

/** Observations of a batch, one after another. `discrete` ones are an Int32Array with one entry a game. */
export type ObservationArray = Float32Array | Uint8Array | Int32Array;

/** The kind of space that goes with a type of observation. */
export type SpaceOf<Observation> = Observation extends number | Int32Array ? DiscreteSpace : BoxSpace;

export const ACTION_NAMES = ['noop', 'up', 'right', 'left', 'down'] as const;
export const ACTION_SPACE: DiscreteSpace = Object.freeze({ type: 'discrete', n: ACTION_NAMES.length });

/** How many numbers one observation takes. */
export function sizeOf(space: Space): number {
  return space.type === 'box' ? space.shape.reduce((size, side) => size * side, 1) : 1;
}

export function bytesOf(space: Space): number {
  return sizeOf(space) * (space.type === 'box' && space.dtype === 'uint8' ? 1 : 4);
}

// What PPO and DQN ask of a network. Our kernels compute it one way, and TF.js the other.
import type { ObservationArray, Space } from '../../env/core/spaces.js';

/** One output of a network. A small `gain` starts it near zero. */
export interface Head {
  readonly name: string;
  readonly units: number;
  readonly gain: number;
}

/** The shape of a network, as plain data. */
export interface Layout {
  readonly space: Space;
  readonly isCentered?: boolean;
  readonly heads: readonly Head[];
  readonly weightSpecs: readonly { readonly name: string; readonly shape: readonly number[] }[];
}

/** Some rows of a store of observations, which for our kernels is in their memory. */
export interface Inputs {
  /** Of a `discrete` number, a network with fewer states reads the remainder, as `stateNumberFor` does. */
  readonly observations: ObservationArray;
  readonly rows: Int32Array;
  /** For a network with memory, the state of each sequence. `rows` has their first steps, then their second, and so on. */
  readonly states?: Float32Array;
  /** For each row of the store, whether an episode ended there. The state after it is zeros. */
  readonly ended?: Uint8Array;
}

/** Given each head's outputs, [rows, units], it writes the loss's gradient at every one of them. */
export type Loss = (outputs: Float32Array[], gradients: Float32Array[]) => void;

export interface Network {
  /** Those that are trained, in one array. Call `refresh` after changing it. */
  readonly weights: Float32Array;
  refresh(): void;
  /** Each head's outputs, and then any states that follow the last step. They are valid until the next call. */
  forward(inputs: Inputs): Float32Array[];
  /** Adds the loss's gradient to `gradient`, which is laid out like `weights`. */
  backward(inputs: Inputs, loss: Loss, gradient: Float32Array): void;
  /** Copies of all the weights, in the order of the TF.js model. */
  getWeights(): Float32Array[];
  setWeights(arrays: readonly Float32Array[]): void;
}

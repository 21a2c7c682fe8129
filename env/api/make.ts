import {
  type EnvOptions,
  type ParallelOptions,
  type ParallelVecOptions,
  VEC_OPTIONS,
  type VecOptions,
} from '../config/options.js';
import { setUpParallel } from '../config/players.js';
import { Setup } from '../config/setup.js';
import type { ObservationArray } from '../core/spaces.js';
import type { ObservationName, ObservationType } from '../observations/index.js';
import { Env } from './env.js';
import { runLocally } from './many-games.js';
import type { Observation } from './one-game.js';
import { ParallelEnv } from './parallel-env.js';
import { ParallelVecEnv } from './parallel-vec-env.js';
import { VecEnv } from './vec-env.js';

interface ArrayOfType {
  features: Float32Array;
  vector: Float32Array;
  grid: Uint8Array;
  local: Uint8Array;
  pixels: Uint8Array;
  discrete: Int32Array;
  team: Float32Array;
}

/** Lets the compiler tell the type of an env's observations from its options. */
export type Observing<Type extends ObservationName> = {
  readonly observation?: Type | { readonly type: Type };
};
export type BatchOf<Type extends ObservationName> = Type extends ObservationType
  ? ArrayOfType[Type]
  : ObservationArray;
type OneOf<Type extends ObservationName> = Type extends 'discrete'
  ? number
  : Type extends ObservationType
    ? ArrayOfType[Type]
    : Observation;

/** One game. */
export function make<Type extends ObservationName = 'features'>(
  id: string,
  options?: EnvOptions & Observing<Type>,
): Env<OneOf<Type>> {
  return new Env(id, options);
}

/** `count` games that step together. */
export function makeVec<Type extends ObservationName = 'features'>(
  id: string,
  count: number,
  options?: VecOptions & Observing<Type>,
): VecEnv<BatchOf<Type>> {
  return new VecEnv(new Setup(id, options, VEC_OPTIONS), count, runLocally);
}

/** One game in which the ghosts are agents too. */
export function makeParallel<Type extends ObservationName = 'features'>(
  id: string,
  options?: ParallelOptions & Observing<Type>,
): ParallelEnv<OneOf<Type>> {
  return new ParallelEnv(id, options);
}

/** `count` games that step together, in which the ghosts are agents too. */
export function makeParallelVec<Type extends ObservationName = 'features'>(
  id: string,
  count: number,
  options?: ParallelVecOptions & Observing<Type>,
): ParallelVecEnv<BatchOf<Type>> {
  return new ParallelVecEnv(setUpParallel(id, options, VEC_OPTIONS), count, runLocally);
}

// The flat arrays that a batch writes its results into.
import { type Infos, infoKeysOf, infosFrom } from './info.js';
import { allocating } from './memory-limit.js';
import { ACTION_SPACE, type ObservationArray, type Space, sizeOf } from './spaces.js';

/** Each array has one slice for each game, in order. */
export interface VecStep<Observations extends ObservationArray = ObservationArray> {
  readonly observations: Observations;
  readonly rewards: Float64Array;
  readonly terminated: Uint8Array;
  readonly truncated: Uint8Array;
  /** Five entries a game: 1 for the no-op and for each open direction. */
  readonly actionMasks: Uint8Array;
  readonly infos: Infos;
  /** With the 'same-step' autoreset, the last observation and info of each game that has just ended. Else null. */
  readonly finalObservations: Observations | null;
  readonly finalInfos: Infos | null;
}

export const asBytes = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

export const CACHE_LINE = 64;

export interface TypedArrayClass<Array> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Array;
}

/** Makes an array of zeros. A batch that runs compiled gets its arrays from WebAssembly's memory. */
export type Allocate = <Array>(Class: TypedArrayClass<Array>, length: number) => Array;

export const allocatePlain: Allocate = (Class, length) =>
  allocating(
    length * Class.BYTES_PER_ELEMENT,
    () => new Class(new ArrayBuffer(length * Class.BYTES_PER_ELEMENT), 0, length),
  );

export function allocateObservations(space: Space, count: number, allocate: Allocate): ObservationArray {
  if (space.type === 'discrete') return allocate(Int32Array, count);
  return allocate<ObservationArray>(
    space.dtype === 'uint8' ? Uint8Array : Float32Array,
    count * sizeOf(space),
  );
}

/** One agent's arrays in a batch. */
export interface AgentArrays {
  /** Each game's action for the next step. */
  readonly actions: Uint8Array;
  readonly results: VecStep;
}

export interface ArraysPlan {
  /** Each agent's. */
  readonly spaces: readonly Space[];
  readonly count: number;
  readonly keepsFinals: boolean;
  readonly hasVariants: boolean;
}

/** The agents of a game share its endings and infos. */
export function allocateAgents(
  { spaces, count, keepsFinals, hasVariants }: ArraysPlan,
  allocate: Allocate,
): AgentArrays[] {
  const allocateInfos = (): Infos => infosFrom(infoKeysOf(hasVariants), () => allocate(Int32Array, count));
  const [terminated, truncated] = [allocate(Uint8Array, count), allocate(Uint8Array, count)];
  const [infos, finalInfos] = [allocateInfos(), keepsFinals ? allocateInfos() : null];
  return spaces.map((space) => ({
    actions: allocate(Uint8Array, count),
    results: {
      observations: allocateObservations(space, count, allocate),
      rewards: allocate(Float64Array, count),
      terminated,
      truncated,
      actionMasks: allocate(Uint8Array, count * ACTION_SPACE.n),
      infos,
      finalObservations: keepsFinals ? allocateObservations(space, count, allocate) : null,
      finalInfos,
    },
  }));
}

/** The same results with `change` applied to each array. */
export function mapStep<Observations extends ObservationArray>(
  step: VecStep<Observations>,
  change: (array: ObservationArray | Float64Array) => ObservationArray | Float64Array,
): VecStep<Observations> {
  const map = <Array extends ObservationArray | Float64Array>(array: Array): Array => change(array) as Array;
  const mapInfos = (infos: Infos): Infos =>
    infosFrom(infoKeysOf(infos.variantId !== undefined), (key) => map(infos[key] as Int32Array));
  return {
    observations: map(step.observations),
    rewards: map(step.rewards),
    terminated: map(step.terminated),
    truncated: map(step.truncated),
    actionMasks: map(step.actionMasks),
    infos: mapInfos(step.infos),
    finalObservations: step.finalObservations && map(step.finalObservations),
    finalInfos: step.finalInfos && mapInfos(step.finalInfos),
  };
}

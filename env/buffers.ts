// The flat arrays that a batch writes its results into.
import { type Infos, infosFrom } from './info.js';
import { ACTION_SPACE, type ObservationArray, type Space, arrayFor, bytesOf } from './spaces.js';

/** Each array has one stretch for each game, in order. */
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

export function allocateStep(
  space: Space,
  count: number,
  keepsFinals: boolean,
  allocate: (bytes: number) => ArrayBufferLike = (bytes) => new ArrayBuffer(bytes),
): VecStep {
  const observations = (): ObservationArray => arrayFor(space, allocate(count * bytesOf(space)));
  const infos = (): Infos => infosFrom(() => new Int32Array(allocate(count * 4)));
  return {
    observations: observations(),
    rewards: new Float64Array(allocate(count * 8)),
    terminated: new Uint8Array(allocate(count)),
    truncated: new Uint8Array(allocate(count)),
    actionMasks: new Uint8Array(allocate(count * ACTION_SPACE.n)),
    infos: infos(),
    finalObservations: keepsFinals ? observations() : null,
    finalInfos: keepsFinals ? infos() : null,
  };
}

/** The same results with `change` applied to each array. */
export function mapStep<Observations extends ObservationArray>(
  step: VecStep<Observations>,
  change: (array: ObservationArray | Float64Array) => ObservationArray | Float64Array,
): VecStep<Observations> {
  const map = <Array extends ObservationArray | Float64Array>(array: Array): Array => change(array) as Array;
  const mapInfos = (infos: Infos): Infos => infosFrom((key) => map(infos[key]));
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

import { Registry } from '../core/registry.js';
import { discrete } from './discrete.js';
import type { ObservationContext, ObservationKind, ObservationPlan } from './encoder.js';
import { features } from './features/features.js';
import { team } from './features/team.js';
import { stackFrames } from './frame-stack.js';
import { grid } from './grid.js';
import { local } from './local.js';
import { type ObservationDefinition, ownObservation } from './own-observation.js';
import { pixels } from './pixels.js';
import { vector } from './vector.js';

type Channels = 'first' | 'last';

export type ObservationSettings =
  | { readonly type: 'vector' | 'discrete' | 'team' }
  | { readonly type: 'features'; readonly extended?: boolean }
  | { readonly type: 'grid'; readonly channels?: Channels }
  | {
      readonly type: 'local';
      readonly radius?: number;
      readonly lineOfSight?: boolean;
      readonly channels?: Channels;
    }
  | {
      readonly type: 'pixels';
      readonly width?: number;
      readonly height?: number;
      readonly color?: boolean;
      readonly channels?: Channels;
    };

export type ObservationType = ObservationSettings['type'];

/** A built-in observation, or one from `registerObservation`. */
export type ObservationName = ObservationType | (string & {});

export interface ObservationOptions {
  readonly observation?: ObservationName | ObservationSettings;
  readonly frameStack?: number;
}

const KINDS: Record<ObservationType, ObservationKind> = {
  features,
  vector,
  grid,
  local,
  pixels,
  discrete,
  team,
};

export const OBSERVATIONS = new Registry<ObservationKind>('observation', KINDS);

/** Adds a name for the `observation` option. */
export function registerObservation(name: string, definition: ObservationDefinition): void {
  OBSERVATIONS.add(name, ownObservation(name, definition));
}

export function planObservation(
  { observation = 'features', frameStack = 1 }: ObservationOptions,
  context: ObservationContext,
): ObservationPlan {
  const { type, ...settings } =
    typeof observation === 'object' && observation ? observation : { type: observation };
  return stackFrames(OBSERVATIONS.get(type)(settings, context), frameStack);
}

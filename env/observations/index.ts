import { unknownName } from '../core/errors.js';
import { discrete } from './discrete.js';
import type { ObservationContext, ObservationKind, ObservationPlan } from './encoder.js';
import { features } from './features/features.js';
import { stackFrames } from './frame-stack.js';
import { grid } from './grid.js';
import { local } from './local.js';
import { pixels } from './pixels.js';
import { vector } from './vector.js';

type Channels = 'first' | 'last';

export type ObservationSettings =
  | { readonly type: 'features' | 'vector' | 'discrete' }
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

export interface ObservationOptions {
  readonly observation?: ObservationType | ObservationSettings;
  readonly frameStack?: number;
}

const KINDS: Record<ObservationType, ObservationKind> = { features, vector, grid, local, pixels, discrete };

export const OBSERVATION_TYPES = Object.keys(KINDS) as ObservationType[];

export function planObservation(
  { observation = 'features', frameStack = 1 }: ObservationOptions,
  context: ObservationContext,
): ObservationPlan {
  const { type, ...settings } =
    typeof observation === 'object' && observation ? observation : { type: observation };
  if (!OBSERVATION_TYPES.includes(type)) throw unknownName('observation', type, OBSERVATION_TYPES);
  return stackFrames(KINDS[type](settings, context), frameStack);
}

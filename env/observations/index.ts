import { unknownName } from '../core/errors.js';
import type { EnvOptions, ObservationType } from '../config/options.js';
import { discrete } from './discrete.js';
import type { ObservationContext, ObservationKind, ObservationPlan } from './encoder.js';
import { features } from './features/features.js';
import { stackFrames } from './frame-stack.js';
import { grid } from './grid.js';
import { local } from './local.js';
import { pixels } from './pixels.js';
import { vector } from './vector.js';

const KINDS: Record<ObservationType, ObservationKind> = { features, vector, grid, local, pixels, discrete };

export const OBSERVATION_TYPES = Object.keys(KINDS) as ObservationType[];

export function planObservation(
  { observation = 'features', frameStack = 1 }: EnvOptions,
  context: ObservationContext,
): ObservationPlan {
  const { type, ...settings } =
    typeof observation === 'object' && observation ? observation : { type: observation };
  if (!OBSERVATION_TYPES.includes(type)) throw unknownName('observation', type, OBSERVATION_TYPES);
  return stackFrames(KINDS[type](settings, context), frameStack);
}

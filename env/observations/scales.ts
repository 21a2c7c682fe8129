import type { Real } from '../engine/state.js';

/** The value at which each count reads as 1. They are the same under every rule set, so agents carry over. */
export const enum Full {
  FrightTicks = 50,
  PhaseTicks = 150,
  FruitTicks = 75,
  Lives = 5,
  Level = 21,
}

/** `count / full`, at most 1. A negative count, which stands for "for ever", reads as 1 too. */
export const fraction = (count: number, full: number): Real =>
  Math.min(count & 0x3fffffff, full) * (1 / full);

/** A frightened ghost counts as a hunter too once its fright has this little left. */
export const enum Warning {
  Ticks = 5,
}

/** Path distances are known up to here. */
export const enum Far {
  Steps = 63,
}

const NEARNESS = new Float32Array(Far.Steps + 1).map((_, steps) =>
  steps === Far.Steps ? 0 : 3 / (2 + Math.max(steps, 1)),
);

/** 1 for the next tile, falling with the path distance, and 0 from `Far.Steps` on. */
export const nearness = (steps: number): Real => NEARNESS[Math.min(steps, Far.Steps)];

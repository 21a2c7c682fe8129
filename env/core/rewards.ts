import { z } from 'zod';
import { Event, type Events, type Real, ghostsEatenIn } from '../engine/state.js';
import { unknownName } from './errors.js';
import { record, validate } from './validate.js';

/** What each event adds to the reward. `step` is paid once a step, whatever happens. */
export interface RewardWeights {
  readonly dot: Real;
  readonly powerPellet: Real;
  readonly ghost: Real;
  readonly fruit: Real;
  readonly death: Real;
  readonly clear: Real;
  readonly step: Real;
}

/** Steps cost nothing, so an early death can never pay. */
export const DEFAULT_REWARDS: RewardWeights = {
  dot: 0.1,
  powerPellet: 0.1,
  ghost: 0.2,
  fruit: 0.2,
  death: -5,
  clear: 5,
  step: 0,
};

/** What each event adds to one ghost's reward. */
export interface GhostRewardWeights {
  /** This ghost caught Pac-Man. */
  readonly catch: Real;
  /** Another ghost did. */
  readonly assist: Real;
  /** This ghost was eaten. */
  readonly eaten: Real;
  /** Pac-Man ate a dot or a power pellet. */
  readonly dot: Real;
  readonly clear: Real;
  readonly step: Real;
}

export const DEFAULT_GHOST_REWARDS: GhostRewardWeights = {
  catch: 1,
  assist: 0.5,
  eaten: -0.5,
  dot: -0.01,
  clear: -1,
  step: 0,
};

/** Checks signed weights from the option `name`, and merges them over the defaults. */
export function mergeWeights<Weights extends object>(
  defaults: Weights,
  given: unknown,
  name: string,
): Weights {
  const shape = Object.entries(defaults).map(([key, weight]) => [key, z.number().default(weight as number)]);
  return { ...defaults, ...validate(record(Object.fromEntries(shape)), given, 'option', [name]) };
}

/** `own` is the id's default, which may change some of the weights. */
export function resolveRewards(
  option: unknown,
  own?: Partial<RewardWeights> | 'score',
): RewardWeights | 'score' {
  if (option === 'score') return option;
  if (typeof option === 'string') throw unknownName('rewards', option, ['score']);
  return mergeWeights({ ...DEFAULT_REWARDS, ...(own !== 'score' && own) }, option, 'rewards');
}

export function rewardFor(events: Events, weights: RewardWeights): Real {
  let reward = ghostsEatenIn(events) * weights.ghost;
  if (events & Event.Dot) reward += weights.dot;
  if (events & Event.PowerPellet) reward += weights.powerPellet;
  if (events & Event.Fruit) reward += weights.fruit;
  if (events & Event.Death) reward += weights.death;
  if (events & Event.Clear) reward += weights.clear;
  return reward;
}

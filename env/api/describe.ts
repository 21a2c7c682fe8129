import { CATALOG } from '../config/catalog.js';
import type { EnvOptions } from '../config/options.js';
import { agentsOf, setUpParallel } from '../config/players.js';
import { Setup } from '../config/setup.js';
import { Variant } from '../config/variant.js';
import { PacmanGymError } from '../core/errors.js';
import { PACMAN } from '../observations/encoder.js';
import { OBSERVATIONS, type ObservationName } from '../observations/index.js';

export interface EnvDescription {
  readonly id: string;
  readonly summary: string;
  readonly ruleSet: string;
  /** The value of each option when it is left out. */
  readonly defaults: EnvOptions;
  /** The observations that work on its default maze. */
  readonly observations: ObservationName[];
  /** The agents of `makeParallel`. */
  readonly agents: string[];
}

export function describeEnv(id: string): EnvDescription {
  const { summary, defaults } = CATALOG.get(id);
  const { options, ruleSet, pool } = new Setup(id);
  const base = new Variant(CATALOG.get(id), options, pool, new Map());
  const { rules, frameSkip, stickyActions, terminalOnLifeLoss } = base;
  const works = (observation: string): boolean => {
    try {
      return Boolean(new Setup(id, { observation }).planObservation(PACMAN));
    } catch (error) {
      if (error instanceof PacmanGymError) return false;
      throw error;
    }
  };
  return {
    id,
    summary,
    ruleSet: ruleSet.name,
    defaults: {
      ...defaults,
      observation: 'features',
      ...options,
      rewards: base.rewardsScore ? 'score' : base.weights,
      rules,
      frameSkip,
      stickyActions,
      frameStack: options.frameStack ?? 1,
      terminalOnLifeLoss,
    },
    observations: OBSERVATIONS.names.filter(works),
    agents: agentsOf(setUpParallel(id)),
  };
}

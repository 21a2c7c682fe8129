import { CATALOG } from '../config/catalog.js';
import type { EnvOptions } from '../config/options.js';
import { Setup } from '../config/setup.js';
import { PacmanGymError } from '../core/errors.js';
import { PACMAN } from '../observations/encoder.js';
import { OBSERVATIONS, type ObservationName } from '../observations/index.js';
import { agentsOf, setUpParallel } from './parallel-env.js';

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
  const { options, ruleSet, rules, rewards, frameSkip, stickyActions, terminalOnLifeLoss } = new Setup(id);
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
      frameStack: 1,
      ...options,
      rewards,
      rules,
      frameSkip,
      stickyActions,
      terminalOnLifeLoss,
    },
    observations: OBSERVATIONS.names.filter(works),
    agents: agentsOf(setUpParallel(id)),
  };
}

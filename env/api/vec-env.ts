import type { VecOptions } from '../config/options.js';
import type { Setup } from '../config/setup.js';
import type { VecStep } from '../core/buffers.js';
import type { ObservationArray, SpaceOf } from '../core/spaces.js';
import { checkCanStep, readActions } from './checks.js';
import { ManyGames, type StartRunner } from './many-games.js';

/** Many games stepped together. */
export class VecEnv<Observations extends ObservationArray = ObservationArray> extends ManyGames<
  VecStep<Observations>
> {
  readonly options: VecOptions;
  /** The space of one game. */
  readonly observationSpace: SpaceOf<Observations>;

  /** @internal */
  constructor(setup: Setup, numEnvs: number, startRunner: StartRunner) {
    super(setup, numEnvs, startRunner);
    this.options = setup.options;
    this.observationSpace = this.runner.spaces[0] as SpaceOf<Observations>;
  }

  step(actions: ArrayLike<number>): VecStep<Observations> {
    const { runner } = this;
    checkCanStep(runner.status, this.autoresetMode);
    readActions(actions, runner.agents[0].actions);
    runner.step();
    return this.results();
  }

  protected results(): VecStep<Observations> {
    return this.resultsOf(0) as VecStep<Observations>;
  }
}

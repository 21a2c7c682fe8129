import { checkAction } from './checks.js';
import { type Info, infoAt } from '../core/info.js';
import { type Observation, OneGame } from './one-game.js';
import type { EnvOptions } from '../config/options.js';
import { Setup } from '../config/setup.js';
import type { SpaceOf } from '../core/spaces.js';

export interface Reset<Obs extends Observation = Observation> {
  observation: Obs;
  info: Info;
}

export interface Step<Obs extends Observation = Observation> extends Reset<Obs> {
  reward: number;
  /** The game was won or lost. */
  terminated: boolean;
  /** `maxSteps` cut the episode short. Never true together with `terminated`. */
  truncated: boolean;
}

/** One game with a Gym interface. Every call returns fresh objects, and one that throws changes nothing. */
export class Env<Obs extends Observation = Observation> extends OneGame<Reset<Obs>> {
  readonly options: EnvOptions;
  readonly observationSpace: SpaceOf<Obs>;

  constructor(id: string, options?: EnvOptions) {
    super(new Setup(id, options));
    this.options = this.batch.setup.options;
    this.observationSpace = this.batch.views[0].plan.space as SpaceOf<Obs>;
  }

  /** The actions are 0 no-op, 1 up, 2 right, 3 left and 4 down. */
  step(action: number): Step<Obs> {
    checkAction(action);
    this.play([action]);
    const { rewards, terminated, truncated, infos } = this.batch.views[0].results;
    return {
      observation: this.observe(this.batch.views[0]) as Obs,
      reward: rewards[0],
      terminated: terminated[0] === 1,
      truncated: truncated[0] === 1,
      info: infoAt(infos, 0),
    };
  }

  /** 1 for the no-op and for each open direction. */
  actionMask(): Uint8Array {
    this.game();
    return this.batch.views[0].results.actionMasks.slice();
  }

  protected first(): Reset<Obs> {
    return {
      observation: this.observe(this.batch.views[0]) as Obs,
      info: infoAt(this.batch.views[0].results.infos, 0),
    };
  }
}

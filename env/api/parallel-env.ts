import type { View } from '../batch/batch.js';
import type { ParallelOptions } from '../config/options.js';
import { placeOfAgent, setUpParallel } from '../config/players.js';
import { type Info, infoAt } from '../core/info.js';
import type { Space } from '../core/spaces.js';
import { type ByAgent, checkAction, checkByAgent } from './checks.js';
import { type Observation, OneGame } from './one-game.js';

export interface ParallelReset<Obs extends Observation = Observation> {
  observations: ByAgent<Obs>;
  infos: ByAgent<Info>;
}

export interface ParallelStep<Obs extends Observation = Observation> extends ParallelReset<Obs> {
  rewards: ByAgent<number>;
  terminated: ByAgent<boolean>;
  truncated: ByAgent<boolean>;
}

/** One game in which Pac-Man and any of the ghosts are agents. All of them play to the end of the episode. */
export class ParallelEnv<Obs extends Observation = Observation> extends OneGame<ParallelReset<Obs>> {
  readonly options: ParallelOptions;
  readonly agents: readonly string[];

  constructor(id: string, options?: ParallelOptions) {
    super(setUpParallel(id, options));
    this.options = this.batch.setup.options;
    this.agents = this.options.players ?? [];
  }

  observationSpace(agent: string): Space {
    return this.viewOf(agent).plan.space;
  }

  /** For a ghost: the no-op, which leaves it to its own mind, and the ways that it may take at its next step. */
  actionMask(agent: string): Uint8Array {
    this.game();
    return this.viewOf(agent).results.actionMasks.slice();
  }

  /** A missing action is the no-op. A ghost with that, or with an illegal action, follows its own mind. */
  step(actions: Readonly<ByAgent<number>>): ParallelStep<Obs> {
    checkByAgent(actions, 'an action', '1');
    const checked = this.batch.views.map(() => 0);
    for (const [agent, action] of Object.entries(actions)) {
      const place = placeOfAgent(this.agents, agent);
      checkAction(action, ` for ${agent}`);
      checked[place] = action;
    }
    this.play(checked);
    return {
      ...this.first(),
      rewards: this.byAgent(({ results }) => results.rewards[0]),
      terminated: this.byAgent(({ results }) => results.terminated[0] === 1),
      truncated: this.byAgent(({ results }) => results.truncated[0] === 1),
    };
  }

  protected first(): ParallelReset<Obs> {
    return {
      observations: this.byAgent((view) => this.observe(view) as Obs),
      infos: this.byAgent(({ results }) => infoAt(results.infos, 0)),
    };
  }

  private viewOf(agent: string): View {
    return this.batch.views[placeOfAgent(this.agents, agent)];
  }

  private byAgent<Value>(valueOf: (view: View) => Value): ByAgent<Value> {
    return Object.fromEntries(this.agents.map((agent) => [agent, valueOf(this.viewOf(agent))]));
  }
}

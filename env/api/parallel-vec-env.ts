import type { ParallelVecOptions } from '../config/options.js';
import { placeOfAgent } from '../config/players.js';
import type { Setup } from '../config/setup.js';
import type { VecStep } from '../core/buffers.js';
import type { ObservationArray, Space } from '../core/spaces.js';
import { type ByAgent, checkByAgent, checkCanStep, readActions } from './checks.js';
import { ManyGames, type StartRunner } from './many-games.js';

/** Each of a batch's results, by agent. The agents share one set of arrays for endings and infos. */
export type ParallelVecStep<Observations extends ObservationArray = ObservationArray> = {
  readonly [Key in keyof VecStep]:
    ByAgent<NonNullable<VecStep<Observations>[Key]>> | Extract<VecStep[Key], null>;
};

/** Many games stepped together, in which Pac-Man and any of the ghosts are agents. */
export class ParallelVecEnv<Observations extends ObservationArray = ObservationArray> extends ManyGames<
  ParallelVecStep<Observations>
> {
  readonly options: ParallelVecOptions;
  readonly agents: readonly string[];
  /** For each agent, what an error calls its actions. */
  private readonly labels: readonly string[];
  private kept?: ParallelVecStep<Observations>;

  /** @internal */
  constructor(setup: Setup, numEnvs: number, startRunner: StartRunner) {
    super(setup, numEnvs, startRunner);
    this.options = setup.options;
    this.agents = setup.options.players ?? [];
    this.labels = this.agents.map((agent) => `the actions of ${agent}`);
  }

  /** The space of one agent in one game. */
  observationSpace(agent: string): Space {
    return this.runner.spaces[placeOfAgent(this.agents, agent)];
  }

  /** An agent that is left out takes the no-op. A ghost with that, or with an illegal action, follows its own mind. */
  step(actions: Readonly<ByAgent<ArrayLike<number>>>): ParallelVecStep<Observations> {
    const { runner, agents } = this;
    checkByAgent(actions, 'a list of actions', '[1, 4]');
    for (const agent in actions) placeOfAgent(agents, agent);
    checkCanStep(runner.status, this.autoresetMode);
    for (let index = 0; index < agents.length; index++) {
      const checked = runner.agents[placeOfAgent(agents, agents[index])].actions;
      if (agents[index] in actions) readActions(actions[agents[index]], checked, this.labels[index]);
      else checked.fill(0);
    }
    runner.step();
    return this.results();
  }

  protected results(): ParallelVecStep<Observations> {
    if (this.kept && !this.options.copy) return this.kept;
    const steps = this.agents.map((agent) => this.resultsOf(placeOfAgent(this.agents, agent)));
    const byAgent = (key: keyof VecStep): unknown =>
      steps[0][key] && Object.fromEntries(this.agents.map((agent, index) => [agent, steps[index][key]]));
    const keys = Object.keys(steps[0]) as (keyof VecStep)[];
    return (this.kept = Object.fromEntries(
      keys.map((key) => [key, byAgent(key)]),
    ) as ParallelVecStep<Observations>);
  }
}

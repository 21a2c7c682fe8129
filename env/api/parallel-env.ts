import { z } from 'zod';
import type { ParallelOptions } from '../config/options.js';
import { Setup } from '../config/setup.js';
import { PacmanGymError, show, unknownName } from '../core/errors.js';
import { type Info, infoAt } from '../core/info.js';
import { DEFAULT_GHOST_REWARDS, type GhostRewardWeights, mergeWeights } from '../core/rewards.js';
import type { Space } from '../core/spaces.js';
import { Direction, allows, directionOf } from '../engine/direction.js';
import { Ghost, ghostAt } from '../engine/state.js';
import { checkAction } from './checks.js';
import { type Observation, OneGame } from './one-game.js';

type ByAgent<Value> = Record<string, Value>;

export interface ParallelReset<Obs extends Observation = Observation> {
  observations: ByAgent<Obs>;
  infos: ByAgent<Info>;
}

export interface ParallelStep<Obs extends Observation = Observation> extends ParallelReset<Obs> {
  rewards: ByAgent<number>;
  terminated: ByAgent<boolean>;
  truncated: ByAgent<boolean>;
}

const PACMAN_AGENT = 'pacman';
const PARALLEL_OPTIONS = { players: z.array(z.string()).min(1), ghostRewards: z.unknown() };

export const agentsOf = ({ extent }: Setup): string[] => [
  PACMAN_AGENT,
  ...Array.from({ length: extent.ghosts }, (_, index) => `ghost_${index}`),
];

const ghostIndexOf = (agent: string): number => Number(agent.slice('ghost_'.length));

/** Fills in `players`. A second player's ghost, where the rules have one, is there unless `players` or `rules` leaves that one out. */
export function setUpParallel(id: string, given?: ParallelOptions): Setup {
  // A list of minds can be checked only once the ghosts are known.
  const ghostMinds = given?.ghostMinds;
  const alone = new Setup(id, ghostMinds ? { ...given, ghostMinds: undefined } : given, PARALLEL_OPTIONS);
  const options: ParallelOptions = alone.options;
  const extraGhost = `ghost_${alone.extent.ghosts}`;
  const { twoPlayerRules } = alone.ruleSet;
  const wantsSecond = twoPlayerRules && (options.players?.includes(extraGhost) ?? true);
  const rules = wantsSecond ? { ...twoPlayerRules, ...options.rules } : options.rules;
  const everyone = agentsOf(wantsSecond ? new Setup(id, { ...options, rules }, PARALLEL_OPTIONS) : alone);
  const stranger = options.players?.find((agent) => !everyone.includes(agent));
  if (stranger !== undefined) throw unknownName('player', stranger, everyone);
  const players = everyone.filter((agent) => options.players?.includes(agent) ?? true);
  return new Setup(id, { ...options, ghostMinds, rules, players }, PARALLEL_OPTIONS);
}

/** One game in which Pac-Man and any of the ghosts are agents. All of them play to the end of the episode. */
export class ParallelEnv<Obs extends Observation = Observation> extends OneGame<ParallelReset<Obs>> {
  readonly options: ParallelOptions;
  readonly agents: readonly string[];
  private readonly ghosts: readonly string[];
  private readonly weights: GhostRewardWeights;

  constructor(id: string, options?: ParallelOptions) {
    const setup = setUpParallel(id, options);
    const { players = [], ghostRewards = {} } = setup.options as ParallelOptions;
    const ghosts = players.filter((agent) => agent !== PACMAN_AGENT);
    super(setup, ghosts.map(ghostIndexOf));
    this.options = setup.options;
    this.agents = players;
    this.ghosts = ghosts;
    this.weights = mergeWeights(DEFAULT_GHOST_REWARDS, ghostRewards, 'ghostRewards');
  }

  observationSpace(agent: string): Space {
    return this.batch.views[this.viewOf(agent)].plan.space;
  }

  /** For a ghost: the no-op, which leaves it to its own mind, and the ways that it may take at its next step. */
  actionMask(agent: string): Uint8Array {
    const game = this.game();
    if (this.viewOf(agent) === 0) return this.batch.results.actionMasks.slice();
    const ghost = ghostAt(ghostIndexOf(agent));
    const choices = ghost < game.ghostsEnd ? game.ruleSet.ghostChoices(game, ghost) : 0;
    return new Uint8Array(5).map((_, action) => Number(action === 0 || allows(choices, directionOf(action))));
  }

  /** A missing action is the no-op. A ghost with that, or with an illegal action, follows its own mind. */
  step(actions: Readonly<ByAgent<number>>): ParallelStep<Obs> {
    if (Object.prototype.toString.call(actions) !== '[object Object]') {
      throw new PacmanGymError(
        `step() takes an action for each agent, such as { pacman: 1 }, not ${show(actions)}.`,
      );
    }
    for (const [agent, action] of Object.entries(actions)) {
      this.viewOf(agent);
      checkAction(action, ` for ${agent}`);
    }
    const game = this.game();
    const before = game.state.slice();
    const steering = (game.steering = new Uint8Array(game.board.ghosts.length).fill(Direction.None));
    for (const agent of this.ghosts) steering[ghostIndexOf(agent)] = directionOf(actions[agent] ?? 0);
    this.play([PACMAN_AGENT, ...this.ghosts].map((agent) => actions[agent] ?? 0));

    const { rewards, terminated, truncated } = this.batch.results;
    return {
      ...this.first(),
      rewards: this.byAgent((agent) =>
        agent === PACMAN_AGENT ? rewards[0] : this.ghostReward(agent, before),
      ),
      terminated: this.byAgent(() => terminated[0] === 1),
      truncated: this.byAgent(() => truncated[0] === 1),
    };
  }

  protected first(): ParallelReset<Obs> {
    return {
      observations: this.byAgent((agent) => this.observe(this.viewOf(agent)) as Obs),
      infos: this.byAgent(() => infoAt(this.batch.results.infos, 0)),
    };
  }

  private ghostReward(agent: string, before: Int32Array): number {
    const { state, ghostsEnd } = this.game();
    const { weights } = this;
    const ghost = ghostAt(ghostIndexOf(agent));
    if (ghost >= ghostsEnd) return 0;
    const info = infoAt(this.batch.results.infos, 0);
    const catches = state[ghost + Ghost.Catches] - before[ghost + Ghost.Catches];
    const timesEaten = state[ghost + Ghost.TimesEaten] - before[ghost + Ghost.TimesEaten];
    return (
      weights.step +
      weights.catch * catches +
      weights.assist * (info.deaths - catches) +
      weights.eaten * timesEaten +
      weights.dot * (info.dotsEaten + info.powerPelletsEaten) +
      weights.clear * info.clears
    );
  }

  /** Pac-Man's view is the first, and the ghosts' follow in order. */
  private viewOf(agent: string): number {
    if (!this.agents.includes(agent)) throw unknownName('agent', agent, this.agents);
    return this.ghosts.indexOf(agent) + 1;
  }

  private byAgent<Value>(valueOf: (agent: string) => Value): ByAgent<Value> {
    return Object.fromEntries(this.agents.map((agent) => [agent, valueOf(agent)]));
  }
}

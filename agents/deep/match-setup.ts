// The game that a learner plays: its own options, joined with what the other side observes.
import {
  type EnvOptions,
  mergeOptions,
  type ParallelOptions,
  PARALLEL_OPTIONS,
} from '../../env/config/options.js';
import { withTeam } from '../../env/config/players.js';
import { Setup } from '../../env/config/setup.js';
import { PacmanGymError } from '../../env/core/errors.js';
import { type ObservationPlan, PACMAN } from '../../env/observations/encoder.js';
import { checkFit } from '../check-fit.js';
import { viewOf, withoutGhostRewards, withoutView } from '../game-choice.js';
import type { Task } from '../training/learner.js';

export interface MatchSetup {
  /** The learner's own options, as its agent file will have them. */
  readonly envOptions: EnvOptions;
  /** The options of its batch, with those of a registered id. */
  readonly options: ParallelOptions;
  /** What the learner observes. */
  readonly observation: EnvOptions['observation'];
  readonly plan: ObservationPlan;
}

const FIRST_GHOST = 0;

/** Every ghost is paid alike for a catch, and for little else. A team that pays for dots learns to stall him. */
const TEAM_DEFAULTS = { observation: 'team', ghostRewards: { assist: 1, eaten: -0.1, dot: 0, clear: 0 } };

/** It refuses an opponent that cannot read the game. */
export function setUpMatch(task: Pick<Task, 'envId' | 'envOptions' | 'player' | 'opponents'>): MatchSetup {
  const { envId: id, player, opponents } = task;
  const isGhosts = player === 'ghosts';
  const envOptions = isGhosts ? withTeamDefaults(task.envOptions) : task.envOptions;
  const options = isGhosts
    ? withTeam(id, { ...withoutView(envOptions), ...opponents?.view }, viewOf({ envOptions }))
    : opponents
      ? withTeam(id, new Setup(id, envOptions).options, opponents.view)
      : envOptions;
  const setup = new Setup(id, options, isGhosts || opponents ? PARALLEL_OPTIONS : {});
  const [own, other] = isGhosts ? [FIRST_GHOST, PACMAN] : [PACMAN, FIRST_GHOST];
  const game = { id, options: { ...withoutView(withoutGhostRewards(envOptions)), ...opponents?.view } };
  for (const agent of opponents?.pool ?? [])
    if (agent) checkFit(agent, game, setup.planObservation(other).space);
  const { observation } = isGhosts ? envOptions : setup.options;
  return { envOptions, options: setup.options, observation, plan: setup.planObservation(own) };
}

/** A team's options, with its defaults. */
function withTeamDefaults(options: ParallelOptions): ParallelOptions {
  if (options.rewards === undefined) return mergeOptions<ParallelOptions>(TEAM_DEFAULTS, options);
  throw new PacmanGymError(
    "The option rewards is Pac-Man's, and this run trains the ghosts. Give ghostRewards, such as { catch: 2 }.",
  );
}

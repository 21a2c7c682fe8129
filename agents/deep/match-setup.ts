// The game that a learner plays: its own options, joined with what the other side observes.
import stringifySorted from 'safe-stable-stringify';
import {
  type EnvOptions,
  mergeOptions,
  PARALLEL_OPTIONS,
  type ParallelOptions,
} from '../../env/config/options.js';
import { withTeam } from '../../env/config/players.js';
import { Setup } from '../../env/config/setup.js';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { type ObservationPlan, PACMAN } from '../../env/observations/encoder.js';
import type { ObservationOptions } from '../../env/observations/index.js';
import { BUILT_IN_GHOSTS } from '../../evaluation/compare.js';
import { checkAgent } from '../check-agent.js';
import { checkFit } from '../check-fit.js';
import { viewOf, withoutGhostRewards, withoutView } from '../game-choice.js';
import type { Task } from '../training/learner.js';

type Match = Pick<Task, 'envId' | 'envOptions' | 'player' | 'opponents' | 'rivalView'>;

export interface MatchSetup {
  /** The learner's own options, as its agent file will have them. */
  readonly envOptions: EnvOptions;
  /** The options of its batch, with those of a registered id. They have `players` if a team steers the ghosts. */
  readonly options: ParallelOptions;
  /** What the learner observes. */
  readonly observation: EnvOptions['observation'];
  readonly plan: ObservationPlan;
}

const FIRST_GHOST = 0;

/** Every ghost is paid alike for a catch, and for little else. */
export const TEAM_DEFAULTS = {
  observation: 'team',
  ghostRewards: { assist: 1, eaten: -0.1, dot: 0, clear: 0 },
};

/** It refuses an opponent of the learner's own side, and one that cannot read the game. */
export function setUpMatch(match: Match): MatchSetup {
  const { envId: id, player, opponents = [] } = match;
  const isGhosts = player === 'ghosts';
  checkSides(match);
  const view = sharedView(match);
  const envOptions = isGhosts ? withTeamDefaults(match.envOptions) : match.envOptions;
  const setup = setUpBatch({ ...match, envOptions }, view);

  const [own, other] = isGhosts ? [FIRST_GHOST, PACMAN] : [PACMAN, FIRST_GHOST];
  const game = { id, options: { ...withoutView(withoutGhostRewards(envOptions)), ...view } };
  for (const { agent } of opponents) if (agent) checkFit(agent, game, setup.planObservation(other).space);
  const { observation } = isGhosts ? envOptions : setup.options;
  return { envOptions, options: setup.options, observation, plan: setup.planObservation(own) };
}

/** The learner's side observes what its options say, and the other side has `otherView`. */
function setUpBatch(match: Match, otherView: ObservationOptions): Setup {
  const { envId: id, envOptions, player, opponents = [], rivalView } = match;
  const withSides = (game: EnvOptions, teamView: ObservationOptions): Setup =>
    new Setup(id, withTeam(id, game, teamView), PARALLEL_OPTIONS);
  if (player === 'ghosts')
    return withSides({ ...withoutView(envOptions), ...otherView }, viewOf({ envOptions }));
  const alone = new Setup(id, envOptions);
  const meetsTeam = rivalView !== undefined || opponents.some(({ agent }) => agent);
  return meetsTeam ? withSides(alone.options, otherView) : alone;
}

function checkSides({ player, opponents = [] }: Match): void {
  for (const { agent } of opponents) {
    if (agent) checkAgent(agent, player === 'ghosts' ? 'pacman' : 'ghosts');
    else if (player === 'ghosts') {
      throw new PacmanGymError(
        `"${BUILT_IN_GHOSTS}" are ghosts, and a team needs a Pac-Man to play against, such as ppo-classic.`,
      );
    }
  }
}

/** The opponents play in one batch, so they must read one observation. Those that are built in read none. */
function sharedView({ opponents = [], rivalView }: Match): ObservationOptions {
  const readers = [
    ...(rivalView ? [{ name: "self-play's own side", view: rivalView }] : []),
    ...opponents.flatMap(({ agent, portable }) =>
      agent && typeof portable !== 'string' ? { name: show(agent.name), view: viewOf(agent) } : [],
    ),
  ].map(({ name, view: { observation = 'features', frameStack = 1 } }) => ({
    name,
    view: { observation, frameStack },
  }));
  const odd = readers.find(({ view }) => stringifySorted(view) !== stringifySorted(readers[0].view));
  if (!odd) return readers[0]?.view ?? { observation: 'features' };
  throw new PacmanGymError(
    `A run shows all its opponents one observation, but ${readers[0].name} reads ${show(readers[0].view)} ` +
      `and ${odd.name} reads ${show(odd.view)}. Leave one of them out.`,
  );
}

function withTeamDefaults(options: ParallelOptions): ParallelOptions {
  if ((options.ghostObservation ?? options.ghostFrameStack) !== undefined) {
    throw new PacmanGymError(
      'In a run that trains only the ghosts, observation and frameStack are theirs. Give those, in place of ghostObservation and ghostFrameStack.',
    );
  }
  if (options.rewards === undefined) return mergeOptions<ParallelOptions>(TEAM_DEFAULTS, options);
  throw new PacmanGymError(
    "The option rewards is Pac-Man's, and this run trains the ghosts. Give ghostRewards, such as { catch: 2 }.",
  );
}

// `from`: a run that starts with a saved agent's weights.
import { overrideOptions, without } from '../../env/config/options.js';
import type { Player } from '../../env/config/players.js';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { checkFit, findMismatch } from '../check-fit.js';
import { setUpMatch } from '../deep/match-setup.js';
import { FOR_GHOSTS } from '../deep/ppo-hyperparameters.js';
import { withoutGhostRewards, withoutReplacedPool, withViewOf } from '../game-choice.js';
import type { AgentFile } from './agent-file.js';
import { makePlan, type Plan, type PlanOptions } from './plan.js';

/** The run goes on as the agent was trained, but for what `options` ask. It refuses what the weights cannot fit. */
export function planWarmStart(
  name: string,
  file: AgentFile,
  { player, selfPlay, ...options }: PlanOptions & { player?: Player; selfPlay?: boolean },
): Plan {
  const refuse = (reason: string): never => {
    throw new PacmanGymError(`Cannot start from ${show(name)}: ${reason}`);
  };
  const { algo = file.algo, env = file.envId, envOptions: asked = {} } = options;
  if (algo !== file.algo)
    refuse(`its weights are ${file.algo}'s, which ${algo} cannot use. Leave the algorithm out.`);
  if ((player === 'ghosts') !== (file.player === 'ghosts'))
    refuse(
      `it plays ${file.player ? 'the ghosts' : 'Pac-Man'}, and this run trains the other side. To play against it, make it an opponent.`,
    );

  const agent = { ...file, name, envOptions: withoutGhostRewards(file.envOptions), act: () => 0 };
  const inherited = env === file.envId ? withoutReplacedPool(env, file.envOptions, asked) : {};
  const game = withViewOf(agent, { id: env, options: overrideOptions(inherited, asked) });
  const own = selfPlay
    ? without(withoutGhostRewards(game.options), ['ghostObservation', 'ghostFrameStack'])
    : game.options;
  const { space } = setUpMatch({ envId: env, envOptions: own, player }).plan;
  if (algo !== 'linear-q') {
    // Linear Q reads the game itself. State numbers have a check of their own, which knows their maze too.
    const mismatch = file.observationSpace.type === 'box' && findMismatch(file, space);
    if (mismatch) refuse(`it reads ${mismatch}. Choose a game and observation that give the same.`);
    checkFit(agent, { id: env, options: withoutGhostRewards(own) }, space);
  }

  // A trained agent has outgrown its opponents' handicap, and may have no opponents now.
  const { handicap, ...kept } = (file.training.hyperparameters ?? {}) as Record<string, unknown>;
  const hyperparameters = {
    ...kept,
    ...(player === 'ghosts' && handicap !== undefined && { handicap: 0 }),
    // Self-play's team starts from random weights, against a Pac-Man who is good already.
    ...(selfPlay && { 'ghosts.handicap': FOR_GHOSTS.handicap }),
    ...options.hyperparameters,
  };
  return { ...makePlan({ ...options, algo, env, envOptions: game.options, hyperparameters }), from: name };
}

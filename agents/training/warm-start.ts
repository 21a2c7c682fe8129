// `from`: a run that starts with a saved agent's weights.
import { overrideOptions } from '../../env/config/options.js';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { make } from '../../env/index.js';
import { checkFit, findMismatch } from '../check-fit.js';
import { withoutReplacedPool, withViewOf } from '../game-choice.js';
import type { AgentFile } from './agent-file.js';
import { makePlan, type Plan, type PlanOptions } from './plan.js';

/** The run goes on as the agent was trained, but for what `options` ask. It refuses what the weights cannot fit. */
export function planWarmStart(name: string, file: AgentFile, options: PlanOptions): Plan {
  const refuse = (reason: string): never => {
    throw new PacmanGymError(`Cannot start from ${show(name)}: ${reason}`);
  };
  const { algo = file.algo, env = file.envId, envOptions: asked = {} } = options;
  if (algo !== file.algo)
    refuse(`its weights are ${file.algo}'s, which ${algo} cannot use. Leave the algorithm out.`);

  const inherited = env === file.envId ? withoutReplacedPool(env, file.envOptions, asked) : {};
  const game = withViewOf(file, { id: env, options: overrideOptions(inherited, asked) });
  const space = make(env, game.options).observationSpace;
  if (algo !== 'linear-q') {
    // Linear Q reads the game itself. State numbers have a check of their own, which knows their maze too.
    const mismatch = file.observationSpace.type === 'box' && findMismatch(file, space);
    if (mismatch) refuse(`it reads ${mismatch}. Choose a game and observation that give the same.`);
    checkFit({ ...file, name, act: () => 0 }, game, space);
  }

  const hyperparameters = { ...(file.training.hyperparameters as object), ...options.hyperparameters };
  return { ...makePlan({ ...options, algo, env, envOptions: game.options, hyperparameters }), from: name };
}

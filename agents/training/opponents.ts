// `opponents`: who plays the other side in training, and how a checkpoint keeps them.
import { resolve } from 'node:path';
import { overrideOptions, without } from '../../env/config/options.js';
import type { Player } from '../../env/config/players.js';
import { BUILT_IN_GHOSTS } from '../../evaluation/compare.js';
import { BUILT_IN_AGENTS, builtInAgent } from '../built-in.js';
import { withoutGhostRewards, withoutReplacedPool, withoutView } from '../game-choice.js';
import { agentNameOf, isTrainedAgent, loadAgent, openTrainedAgent, reviveAgent, sideOf } from '../load.js';
import { ALGORITHMS } from './algorithms.js';
import type { Opponent } from './learner.js';
import type { OpponentSource, Plan } from './plan.js';

/** A trained opponent is kept whole, so the run can resume whatever has become of its file. */
export function findOpponent(nameOrPath: string, side: Player): OpponentSource {
  if ([BUILT_IN_GHOSTS, ...BUILT_IN_AGENTS].includes(nameOrPath)) return { name: nameOrPath };
  const name = agentNameOf(nameOrPath);
  if (isTrainedAgent(nameOrPath)) return { name, file: openTrainedAgent(sideOf(nameOrPath, side)) };
  return { name, path: resolve(nameOrPath) };
}

/** The options that belong to an agent's own training, and not to the game that it plays. */
const OF_ITS_TRAINING = ['rewards', 'ghostObservation', 'ghostFrameStack', 'split', 'mazeCount'];

/** As in evaluation, the game is the first trained opponent's, but for the id and the options that were asked for. */
export function onOpponentsGame(plan: Plan, askedId: string | undefined): Plan {
  const home = plan.opponents?.find(({ file }) => file && file.envId === (askedId ?? file.envId))?.file;
  if (!home) return plan;
  const trained = withoutReplacedPool(home.envId, home.envOptions, plan.envOptions);
  const inherited = without(withoutView(withoutGhostRewards(trained)), OF_ITS_TRAINING);
  return { ...plan, env: home.envId, envOptions: overrideOptions(inherited, plan.envOptions) };
}

export async function loadOpponent({ name, file, path }: OpponentSource): Promise<Opponent> {
  if (path !== undefined) return { agent: await loadAgent(path) };
  if (file) {
    const agent = await reviveAgent(file, name);
    return { agent, portable: (await ALGORITHMS[file.algo].load()).portablePolicy?.(file) };
  }
  return name === BUILT_IN_GHOSTS
    ? { agent: null, portable: null }
    : { agent: builtInAgent(name), portable: name };
}

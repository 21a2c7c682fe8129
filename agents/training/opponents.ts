// `opponents`: who plays the other side in training, and how a checkpoint keeps them.
import { resolve } from 'node:path';
import stringifySorted from 'safe-stable-stringify';
import type { Player } from '../../env/config/players.js';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { BUILT_IN_GHOSTS } from '../../evaluation/compare.js';
import { BUILT_IN_AGENTS } from '../built-in.js';
import { checkAgent } from '../check-agent.js';
import { viewOf } from '../game-choice.js';
import { agentNameOf, isTrainedAgent, loadAgent, openTrainedAgent, reviveAgent, sideOf } from '../load.js';
import type { Opponent, OpponentPool } from './learner.js';
import type { OpponentSource } from './plan.js';

const otherSide = (player: Player): Player => (player === 'ghosts' ? 'pacman' : 'ghosts');

/** A trained opponent is kept whole, so the run can resume whatever has become of its file. */
export function findOpponent(nameOrPath: string, player: Player): OpponentSource {
  if ([BUILT_IN_GHOSTS, ...BUILT_IN_AGENTS].includes(nameOrPath)) return { name: nameOrPath };
  const name = agentNameOf(nameOrPath);
  if (isTrainedAgent(nameOrPath))
    return { name, file: openTrainedAgent(sideOf(nameOrPath, otherSide(player))) };
  return { name, path: resolve(nameOrPath) };
}

export async function loadOpponent({ name, file, path }: OpponentSource): Promise<Opponent> {
  if (file) return reviveAgent(file, name);
  return name === BUILT_IN_GHOSTS && path === undefined ? null : loadAgent(path ?? name);
}

/** The pool that `player` meets. They share one batch, so they must read the same observation. */
export function poolFor(player: Player, pool: Opponent[]): OpponentPool {
  for (const agent of pool) {
    if (agent) checkAgent(agent, otherSide(player));
    else if (player === 'ghosts')
      throw new PacmanGymError(
        `"${BUILT_IN_GHOSTS}" are ghosts, and a team needs a Pac-Man to play against, such as ppo-classic.`,
      );
  }
  // The built-in agents look at the game itself.
  const readers = pool.flatMap((agent) =>
    agent && (agent.envId || !BUILT_IN_AGENTS.includes(agent.name)) ? agent : [],
  );
  const views = readers.map((agent) => ({ observation: 'features', frameStack: 1, ...viewOf(agent) }));
  const odd = views.findIndex((view) => stringifySorted(view) !== stringifySorted(views[0]));
  if (odd < 0) return { pool, view: views[0] ?? {} };
  throw new PacmanGymError(
    `The opponents ${show(readers[0].name)} and ${show(readers[odd].name)} read different observations ` +
      `(${show(views[0])} and ${show(views[odd])}), and one run can show them only one. Leave one of them out.`,
  );
}

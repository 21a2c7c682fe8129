// `opponents`: who plays the other side in training, and how a checkpoint keeps them.
import { resolve } from 'node:path';
import type { Player } from '../../env/config/players.js';
import { BUILT_IN_GHOSTS } from '../../evaluation/compare.js';
import { BUILT_IN_AGENTS, builtInAgent } from '../built-in.js';
import { agentNameOf, isTrainedAgent, loadAgent, openTrainedAgent, reviveAgent, sideOf } from '../load.js';
import { ALGORITHMS } from './algorithms.js';
import type { Opponent } from './learner.js';
import type { OpponentSource } from './plan.js';

/** A trained opponent is kept whole, so the run can resume whatever has become of its file. */
export function findOpponent(nameOrPath: string, side: Player): OpponentSource {
  if ([BUILT_IN_GHOSTS, ...BUILT_IN_AGENTS].includes(nameOrPath)) return { name: nameOrPath };
  const name = agentNameOf(nameOrPath);
  if (isTrainedAgent(nameOrPath)) return { name, file: openTrainedAgent(sideOf(nameOrPath, side)) };
  return { name, path: resolve(nameOrPath) };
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

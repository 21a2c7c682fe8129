// An agent that is the default export of a user's own file.
import { PacmanGymError } from '../env/core/errors.js';
import { importFile } from '../env/threads/own-parts.js';
import { readText } from '../files/read.js';
import type { Agent } from './agent.js';
import { AGENT_SHAPE, isAgent } from './check-agent.js';
import { fingerprintOf } from './fingerprint.js';

export const isModulePath = (path: string): boolean => /\.[cm]?[jt]s$/.test(path);

export async function importAgent(path: string): Promise<Agent> {
  const { exports } = await importFile(path);
  const agent = exports.default;
  if (!isAgent(agent))
    throw new PacmanGymError(`${path} must have an agent as its default export. ${AGENT_SHAPE}`);
  // A copy would lose the methods of a class.
  Reflect.set(agent, 'fingerprint', agent.fingerprint ?? fingerprintOf(readText(path)));
  return agent;
}

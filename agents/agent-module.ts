// An agent that is the default export of a user's own file.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PacmanGymError } from '../env/core/errors.js';
import type { Agent } from './agent.js';
import { AGENT_SHAPE, isAgent } from './check-agent.js';

export const isModulePath = (path: string): boolean => /\.[cm]?[jt]s$/.test(path);

/** Runs the file. An error in its code keeps its stack trace, which points into that file. */
export async function importAgent(path: string): Promise<Agent> {
  const module = (await import(pathToFileURL(resolve(path)).href).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException | undefined)?.code !== 'ERR_UNKNOWN_FILE_EXTENSION') throw error;
    throw new PacmanGymError(
      `Node ${process.versions.node} cannot run ${path}. Compile it to JavaScript, or use Node 22.18 or later.`,
    );
  })) as { default?: unknown };
  if (isAgent(module.default)) return module.default;
  throw new PacmanGymError(`${path} must have an agent as its default export. ${AGENT_SHAPE}`);
}

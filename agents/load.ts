import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { PacmanGymError, show, suggest } from '../env/core/errors.js';
import { importAgent, isModulePath } from './agent-module.js';
import type { Agent } from './agent.js';
import { BUILT_IN_AGENTS, builtInAgent } from './built-in.js';
import { parseAgentFile, readAgent } from './training/agent-file.js';
import { ALGORITHMS } from './training/algorithms.js';
import { RUN_FILES } from './training/run-folder.js';

function shippedFolder(): string {
  return join(
    dirname(createRequire(import.meta.url).resolve('pacman-gym/package.json')),
    'agents',
    'shipped',
  );
}

/** The trained agents that come with the package. */
export function shippedAgents(): string[] {
  return readdirSync(shippedFolder())
    .filter((file) => extname(file) === '.json')
    .map((file) => basename(file, '.json'));
}

/**
 * Gives a built-in or shipped agent by name, or opens a training folder, an agent file or an `.onnx` file.
 * A JavaScript or TypeScript file is run, and its default export is the agent.
 * Names come first, so write `./greedy` for a folder of that name. TF.js is loaded only for a network.
 */
export async function loadAgent(nameOrPath: string): Promise<Agent> {
  if (BUILT_IN_AGENTS.includes(nameOrPath)) return builtInAgent(nameOrPath);
  const shipped = shippedAgents();
  if (shipped.includes(nameOrPath)) return openAgentFile(join(shippedFolder(), `${nameOrPath}.json`));

  if (typeof nameOrPath !== 'string' || !existsSync(nameOrPath)) {
    throw new PacmanGymError(
      `There is no agent, file or folder called ${show(nameOrPath)}. ` +
        suggest(nameOrPath, [...BUILT_IN_AGENTS, ...shipped]),
    );
  }
  if (statSync(nameOrPath).isDirectory()) {
    const path = join(nameOrPath, RUN_FILES.agent);
    if (existsSync(path)) return openAgentFile(path);
    throw new PacmanGymError(
      `${nameOrPath} holds no ${RUN_FILES.agent}. Name the folder that "pacman-gym train" saved to.`,
    );
  }
  if (isModulePath(nameOrPath)) return importAgent(nameOrPath);
  if (extname(nameOrPath).toLowerCase() === '.onnx')
    return (await import('./onnx.js')).loadOnnxAgent(nameOrPath);
  return openAgentFile(nameOrPath);
}

async function openAgentFile(path: string): Promise<Agent> {
  // Every run's agent has the same file name, so it goes by its folder's.
  const name =
    basename(path) === RUN_FILES.agent ? basename(dirname(resolve(path))) : basename(path, '.json');
  try {
    const file = parseAgentFile(readFileSync(path, 'utf8'));
    if (ALGORITHMS[file.algo].usesTfjs) await (await import('./tfjs/backend.js')).ensureBackend();
    return await readAgent(file, name);
  } catch (error) {
    if (!(error instanceof PacmanGymError)) throw error;
    throw new PacmanGymError(`Cannot load the agent in ${path}. ${error.message}`);
  }
}

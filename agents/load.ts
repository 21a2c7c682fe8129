import { existsSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, extname, join, resolve } from 'node:path';
import type { Player } from '../env/config/players.js';
import { PacmanGymError, show, suggest } from '../env/core/errors.js';
import { BUILT_IN_GHOSTS } from '../evaluation/compare.js';
import { readText } from '../files/read.js';
import { importAgent, isModulePath } from './agent-module.js';
import type { Agent } from './agent.js';
import { BUILT_IN_AGENTS, builtInAgent } from './built-in.js';
import { checkAgent } from './check-agent.js';
import { type AgentFile, parseAgentFile, readAgent } from './training/agent-file.js';
import { ALGORITHMS } from './training/algorithms.js';
import { RUN_FILES } from './training/run-folder.js';
import { holdsSeeds, readSeedsFile } from './training/seeds-file.js';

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
  const path = findAgent(nameOrPath);
  if (isModulePath(path)) return importAgent(path);
  if (isOnnxPath(path)) return (await import('./onnx.js')).loadOnnxAgent(path);
  return reviveAgent(openAgentFile(path), agentNameOf(path)).catch((error: unknown) =>
    cannotLoad(path, error),
  );
}

/** As `loadAgent`, for a team. Of a self-play run it gives the ghosts, and for `built-in` nothing. */
export async function loadGhosts(nameOrPath: string): Promise<Agent | undefined> {
  if (nameOrPath === BUILT_IN_GHOSTS) return undefined;
  const team = await loadAgent(sideOf(nameOrPath, 'ghosts'));
  checkAgent(team, 'ghosts');
  return team;
}

/** A self-play run's folder holds an agent for each side. */
export function sideOf(nameOrPath: string, player: Player): string {
  if (player === 'pacman' || [...BUILT_IN_AGENTS, ...shippedAgents()].includes(nameOrPath)) return nameOrPath;
  const team = join(nameOrPath, RUN_FILES.ghosts);
  return existsSync(team) ? team : nameOrPath;
}

/** As `readAgent`, with TF.js made ready if the agent needs it. */
export async function reviveAgent(file: AgentFile, name: string): Promise<Agent> {
  if (ALGORITHMS[file.algo].usesTfjs) await (await import('./tfjs/backend.js')).ensureBackend();
  return readAgent(file, name);
}

/** Whether it names an agent that `train` made. */
export function isTrainedAgent(nameOrPath: string): boolean {
  if (BUILT_IN_AGENTS.includes(nameOrPath)) return false;
  const path = findAgent(nameOrPath);
  return !isModulePath(path) && !isOnnxPath(path);
}

/** As `loadAgent`, for the file of an agent that `train` made. */
export function openTrainedAgent(nameOrPath: string): AgentFile {
  if (isTrainedAgent(nameOrPath)) return openAgentFile(findAgent(nameOrPath));
  throw new PacmanGymError(
    `${show(nameOrPath)} has no weights that training can take. ` +
      `Name a run's folder, an agent file, or one of: ${shippedAgents().join(', ')}.`,
  );
}

/** Every run's agents have the same file names, so each goes by its folder's. */
export function agentNameOf(nameOrPath: string): string {
  const path = resolve(nameOrPath);
  return [RUN_FILES.agent, RUN_FILES.ghosts].includes(basename(path))
    ? basename(dirname(path))
    : basename(path, '.json');
}

const isOnnxPath = (path: string): boolean => extname(path).toLowerCase() === '.onnx';

/** The file that holds an agent. */
function findAgent(nameOrPath: string): string {
  const shipped = shippedAgents();
  if (shipped.includes(nameOrPath)) return join(shippedFolder(), `${nameOrPath}.json`);
  if (typeof nameOrPath !== 'string' || !existsSync(nameOrPath)) {
    throw new PacmanGymError(
      `There is no agent, file or folder called ${show(nameOrPath)}. ` +
        suggest(nameOrPath, [...BUILT_IN_AGENTS, ...shipped]),
    );
  }
  if (!statSync(nameOrPath).isDirectory()) return nameOrPath;
  const path = join(nameOrPath, RUN_FILES.agent);
  if (existsSync(path)) return path;
  throw new PacmanGymError(
    holdsSeeds(nameOrPath)
      ? `${nameOrPath} holds a run for each seed. Name one, such as ${join(nameOrPath, readSeedsFile(nameOrPath).runs[0])}.`
      : `${nameOrPath} holds no ${RUN_FILES.agent}. Name the folder that "pacman-gym train" saved to.`,
  );
}

function openAgentFile(path: string): AgentFile {
  const text = readText(path);
  try {
    return parseAgentFile(text);
  } catch (error) {
    return cannotLoad(path, error);
  }
}

function cannotLoad(path: string, error: unknown): never {
  if (!(error instanceof PacmanGymError)) throw error;
  throw new PacmanGymError(`Cannot load the agent in ${path}. ${error.message}`);
}

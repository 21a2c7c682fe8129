// Users' own ids, observations and ghost minds, for worker threads. Code cannot be sent to a thread, so each
// worker imports the modules that register it.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { GHOST_MINDS } from '../config/ghost-minds.js';
import type { ParallelOptions } from '../config/options.js';
import { type EnvDefinition, OWN_ENVS, addCheckedEnv } from '../config/own-envs.js';
import { PacmanGymError } from '../core/errors.js';
import { OBSERVATIONS } from '../observations/index.js';

/** Plain data from which a worker registers what this thread has. */
export interface OwnParts {
  readonly modules: readonly string[];
  readonly envs: readonly [id: string, definition: Required<EnvDefinition>][];
}

const modules = new Set<string>();
const REGISTRIES = [OBSERVATIONS, GHOST_MINDS];
/** The parts that existed after the latest `importParts`. Workers lack any that was registered later. */
const imported = new Set<unknown>();

/** Runs a user's file. An error in its code keeps its stack trace, which points into that file. */
export async function importFile(
  file: string | URL,
): Promise<{ url: string; exports: Record<string, unknown> }> {
  const url = String(file).startsWith('file:') ? new URL(file) : pathToFileURL(resolve(String(file)));
  if (statSync(url, { throwIfNoEntry: false })?.isFile() !== true)
    throw new PacmanGymError(`There is no file ${String(file)} to import. Check its path.`);
  try {
    return { url: url.href, exports: (await import(url.href)) as Record<string, unknown> };
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code !== 'ERR_UNKNOWN_FILE_EXTENSION') throw error;
    throw new PacmanGymError(
      `Node ${process.versions.node} cannot run ${String(file)}. Compile it to JavaScript, or use Node 22.18 or later.`,
    );
  }
}

/** Runs a module that registers ids, observations or ghost minds: here, and in each worker thread that starts later. */
export async function importParts(file: string | URL): Promise<void> {
  modules.add((await importFile(file)).url);
  for (const registry of REGISTRIES) for (const name of registry.names) imported.add(registry.get(name));
}

export const ownParts = (): OwnParts => ({ modules: [...modules], envs: [...OWN_ENVS] });

export async function loadOwnParts(parts: OwnParts): Promise<void> {
  for (const url of parts.modules) await importParts(url);
  for (const [id, definition] of parts.envs) addCheckedEnv(id, definition);
}

/** The name of a user's own observation or mind that these options need and no worker could load, if there is one. */
export function missingInWorkers(options: ParallelOptions): string | undefined {
  const { observation, ghostObservation, ghostMinds, variants = [] } = options;
  const isMissing = (registry: (typeof REGISTRIES)[number], name: string): boolean =>
    !registry.isBuiltIn(name) && !imported.has(registry.get(name));
  for (const view of [observation, ghostObservation]) {
    const type = typeof view === 'object' ? view.type : view;
    if (type !== undefined && isMissing(OBSERVATIONS, type)) return type;
  }
  const minds = [ghostMinds, ...variants.map((variant) => variant.ghostMinds)].flatMap(
    (names) => names ?? [],
  );
  return minds.find((name) => isMissing(GHOST_MINDS, name));
}

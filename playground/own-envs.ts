// The ids that `pacman-gym --import FILE play` registered, which its server hands to the page.
import { type EnvDefinition, PacmanGymError, registerEnv } from 'pacman-gym';
import { checkFitsPage, startOf } from './games.js';

/** Returns a sentence for each id that the page cannot offer. */
export async function registerOwnEnvs(): Promise<string[]> {
  const definitions = (await (
    await fetch(new URL(/* @vite-ignore */ '../own-envs.json', import.meta.url))
  ).json()) as [string, EnvDefinition][];
  return definitions.flatMap(([id, definition]) => {
    try {
      checkFitsPage(startOf({ id: definition.base, options: definition.options ?? {} }).maze);
      registerEnv(id, definition);
      return [];
    } catch (error) {
      if (!(error instanceof PacmanGymError)) throw error;
      return `${id} is left out: the page runs no observation or ghost mind of your own, and shows no huge maze. Use "pacman-gym watch" for it.`;
    }
  });
}

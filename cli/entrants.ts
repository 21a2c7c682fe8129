// Who takes part in `eval`, and which games they all play.
import { readFile, stat } from 'node:fs/promises';
import type { Agent } from '../agents/agent.js';
import { chooseGame, type GameChoice } from '../agents/game-choice.js';
import { loadAgent } from '../agents/load.js';
import { makeOn } from '../agents/play.js';
import { loadResults } from '../agents/results-file.js';
import { checkSameGames } from '../evaluation/compare.js';
import type { Results } from '../evaluation/index.js';
import { tellApart } from '../evaluation/namesakes.js';
import { DEFAULT_EPISODES } from '../evaluation/run.js';
import { kindOfFile } from '../env/core/stored.js';

/** One argument: an agent to play, or results from earlier. */
export type Entrant = { name: string } & (
  { agent: Agent; saved?: undefined } | { agent?: undefined; saved: Results }
);

/** The games that everyone plays. */
export interface Contest extends GameChoice {
  episodes: number;
  seed: number | string;
}

export async function loadEntrants(sources: string[]): Promise<Entrant[]> {
  const entrants: Entrant[] = [];
  for (const source of sources) {
    if (await holdsResults(source)) {
      const saved = await loadResults(source);
      entrants.push({ name: saved.name, saved });
    } else {
      const agent = await loadAgent(source);
      entrants.push({ name: agent.name, agent });
    }
  }
  // Namesakes go by their paths, and then by their places.
  const given = entrants.map(({ name }) => name);
  const byPath = tellApart(given, (_, index) => sources[index]);
  const names = tellApart(byPath);
  return entrants.map((entrant, index) => ({ ...entrant, name: names[index] }));
}

export async function holdsResults(path: string): Promise<boolean> {
  const file = await stat(path).catch(() => undefined);
  return file?.isFile() === true && kindOfFile(await readFile(path, 'latin1')) === 'results';
}

/** Saved results set whatever was not asked for. Every mismatch is found here, before any game is played. */
export function planContest(entrants: Entrant[], asked: Partial<Contest>): Contest {
  const earlier = entrants.flatMap(({ name, saved }) => (saved ? [{ ...saved, name }] : []));
  const agents = entrants.flatMap(({ agent }) => agent ?? []);
  const homes = [...earlier.map(({ envId, options }) => ({ envId, envOptions: options })), ...agents];
  const { id, options } = chooseGame(homes, asked.id, asked.options);
  const episodes = asked.episodes ?? earlier[0]?.episodes.length ?? DEFAULT_EPISODES;
  const contest = { id, options, episodes, seed: asked.seed ?? earlier[0]?.seed ?? 0 };

  for (const results of earlier) checkSameGames(earlier[0], results);
  const now = { ...contest, name: 'this evaluation', envId: id, episodes: { length: contest.episodes } };
  if (earlier.length > 0) checkSameGames(earlier[0], now);
  for (const agent of agents) makeOn(agent, contest);
  return contest;
}

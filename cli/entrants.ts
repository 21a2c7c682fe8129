// Who takes part in `eval`, and which games they all play.
import { basename, resolve } from 'node:path';
import type { Agent } from '../agents/agent.js';
import { BUILT_IN_AGENTS } from '../agents/built-in.js';
import { chooseGame, type GameChoice, withOptions, withoutView } from '../agents/game-choice.js';
import { loadAgent, shippedAgents } from '../agents/load.js';
import { makeOn } from '../agents/play.js';
import { loadResults } from '../agents/results-file.js';
import { runsOfSeeds } from '../agents/training/seeds-file.js';
import { checkSameGames } from '../evaluation/compare.js';
import { episodesPerRun, type Results } from '../evaluation/results.js';
import { uniqueNames } from '../evaluation/unique-names.js';
import { withHeldOutPool, withPresets } from '../evaluation/pool.js';
import { DEFAULT_EPISODES } from '../evaluation/run.js';
import { kindOfFileAt } from './stored-file.js';

/** One argument: results from earlier, or else an agent to play for each of its training seeds. */
export interface Entrant {
  name: string;
  agents: Agent[];
  saved?: Results;
}

/** The games that everyone plays. */
export interface EvaluationPlan extends GameChoice {
  episodes: number;
  seed: number | string;
}

export async function loadEntrants(sources: string[]): Promise<Entrant[]> {
  const entrants: Entrant[] = [];
  for (const source of sources) entrants.push(await loadEntrant(source));
  // Entrants of one name go by their paths, and then by their places.
  const given = entrants.map(({ name }) => name);
  const byPath = uniqueNames(given, (_, index) => sources[index]);
  const names = uniqueNames(byPath);
  return entrants.map((entrant, index) => ({ ...entrant, name: names[index] }));
}

async function loadEntrant(source: string): Promise<Entrant> {
  // As for `loadAgent`, a name comes before a file or folder that is called the same.
  const isName = [...BUILT_IN_AGENTS, ...shippedAgents()].includes(source);
  if (!isName && kindOfFileAt(source) === 'results') {
    const saved = await loadResults(source);
    return { name: saved.name, agents: [], saved };
  }
  const runs = isName ? undefined : runsOfSeeds(source);
  const agents: Agent[] = [];
  for (const run of runs ?? [source]) agents.push(await loadAgent(run));
  return { name: runs ? basename(resolve(source)) : agents[0].name, agents };
}

/** Saved results set whatever was not asked for. Every mismatch is found here, before any game is played. */
export function planEvaluation(entrants: Entrant[], asked: Partial<EvaluationPlan>): EvaluationPlan {
  const earlier = entrants.flatMap(({ name, saved }) => (saved ? [{ ...saved, name }] : []));
  const agents = entrants.flatMap((entrant) => entrant.agents);
  const { id, options } = chooseSharedGame(earlier[0], agents, asked);
  const episodes = asked.episodes ?? (earlier[0] && episodesPerRun(earlier[0])) ?? DEFAULT_EPISODES;
  const plan = { id, options, episodes, seed: asked.seed ?? earlier[0]?.seed ?? 0 };

  for (const results of earlier) checkSameGames(earlier[0], results);
  const now = {
    ...plan,
    name: 'this evaluation',
    envId: id,
    options: withPresets(id, options),
    episodes: { length: plan.episodes },
  };
  if (earlier.length > 0) checkSameGames(earlier[0], now);
  for (const agent of agents) makeOn(agent, plan);
  return plan;
}

function chooseSharedGame(
  saved: Results | undefined,
  agents: Agent[],
  asked: Partial<GameChoice>,
): GameChoice {
  if (!saved) return chooseGame(agents, asked.id, asked.options);
  const game = withOptions(
    { id: asked.id ?? saved.envId, options: withoutView(saved.options) },
    asked.options,
  );
  // Where release 0.1.0 fell back on the train pool, nobody asked for it, so no agent plays it by default.
  return agents.length === 0 ? game : { ...game, options: withHeldOutPool(game.id, game.options) };
}

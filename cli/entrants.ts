// Who takes part in `eval`, and which games they all play.
import { basename, resolve } from 'node:path';
import type { Agent } from '../agents/agent.js';
import { BUILT_IN_AGENTS } from '../agents/built-in.js';
import { checkAgent } from '../agents/check-agent.js';
import { chooseGame, type GameChoice, withOptions, withoutView } from '../agents/game-choice.js';
import { loadAgent, loadGhosts, shippedAgents } from '../agents/load.js';
import { makeMatchOn } from '../agents/match.js';
import { makeOn } from '../agents/play.js';
import { loadResults } from '../agents/results-file.js';
import { runsOfSeeds } from '../agents/training/seeds-file.js';
import { PacmanGymError, show } from '../env/core/errors.js';
import { checkSameGames, isSameTeam, teamName } from '../evaluation/compare.js';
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

/** One of `--ghosts`. The built-in ghosts have no agent. */
export interface TeamEntrant {
  name: string;
  agent?: Agent;
}

/** The games that everyone plays. */
export interface EvaluationPlan extends GameChoice {
  episodes: number;
  seed: number | string;
}

export async function loadEntrants(sources: string[]): Promise<Entrant[]> {
  const entrants: Entrant[] = [];
  for (const source of sources) entrants.push(await loadEntrant(source));
  // One Pac-Man's saved results against two teams keep his name, and so his row.
  return nameApart(entrants, sources, (one, other) => {
    const [first, second] = [entrants[one].saved, entrants[other].saved];
    return !first || !second || isSameTeam(first.ghosts, second.ghosts);
  });
}

export async function loadTeams(sources: string[]): Promise<TeamEntrant[]> {
  const teams: TeamEntrant[] = [];
  for (const source of sources) {
    const agent = await loadGhosts(source);
    const twin = teams.findIndex((team) => isSameTeam(team.agent, agent));
    if (twin >= 0)
      throw new PacmanGymError(`${sources[twin]} and ${source} are the same ghosts. Name them once.`);
    teams.push({ name: teamName(agent), agent });
  }
  return nameApart(teams, sources);
}

/** Those of one name go by their paths, and then by their places. */
function nameApart<Named extends { name: string }>(
  all: Named[],
  sources: string[],
  areRivals?: (one: number, other: number) => boolean,
): Named[] {
  const given = all.map(({ name }) => name);
  const byPath = uniqueNames(given, (_, index) => sources[index], areRivals);
  const names = uniqueNames(byPath, undefined, areRivals);
  return all.map((one, index) => ({ ...one, name: names[index] }));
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
  for (const agent of agents) checkAgent(agent);
  return { name: runs ? basename(resolve(source)) : agents[0].name, agents };
}

/** Saved results set whatever was not asked for. Every mismatch is found here, before any game is played. */
export function planEvaluation(
  entrants: Entrant[],
  teams: TeamEntrant[],
  asked: Partial<EvaluationPlan>,
): EvaluationPlan {
  const earlier = entrants.flatMap(({ name, saved }) => (saved ? [{ ...saved, name }] : []));
  const agents = entrants.flatMap((entrant) => entrant.agents);
  const { id, options } = chooseSharedGame(
    earlier[0],
    [...agents, ...teams.flatMap(({ agent }) => agent ?? [])],
    asked,
  );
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
  if (teams.length > 0) for (const results of earlier) checkMetOneOf(teams, results);
  for (const agent of agents) {
    for (const { agent: team } of teams) void (team ? makeMatchOn(agent, team, plan) : makeOn(agent, plan));
  }
  return plan;
}

function checkMetOneOf(teams: TeamEntrant[], { name, ghosts }: Results): void {
  if (teams.some(({ agent }) => isSameTeam(agent, ghosts))) return;
  const isNamesake = teams.some(({ agent }) => teamName(agent) === teamName(ghosts));
  throw new PacmanGymError(
    `The saved results of ${show(name)} are against ${isNamesake ? 'another team called' : 'the ghosts'} ${show(teamName(ghosts))}, ` +
      'which this evaluation does not play. Add those ghosts to --ghosts, or evaluate the agent again.',
  );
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

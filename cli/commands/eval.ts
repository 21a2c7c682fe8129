import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Command } from 'commander';
import type { Agent } from '../../agents/agent.js';
import { BUILT_IN_AGENTS } from '../../agents/built-in.js';
import { evaluateOn } from '../../agents/evaluate.js';
import { saveResults } from '../../agents/results-file.js';
import { PacmanGymError } from '../../env/core/errors.js';
import { writeAtomically } from '../../files/write.js';
import { BUILT_IN_GHOSTS } from '../../evaluation/compare.js';
import { isCrossPlay } from '../../evaluation/cross-play.js';
import { combineRuns, compareAll, crossPlay, type Results } from '../../evaluation/index.js';
import { uniqueNames } from '../../evaluation/unique-names.js';
import { crossPlayPage, reportPage } from '../../evaluation/report/page.js';
import { DEFAULT_EPISODES } from '../../evaluation/run.js';
import {
  type EvaluationPlan,
  type Entrant,
  loadEntrants,
  loadTeams,
  planEvaluation,
  type TeamEntrant,
} from '../entrants.js';
import { addEnvFlags, envFromFlags } from '../env-flags.js';
import { seedFlag, wholeFlag } from '../flags.js';
import { fileStem, prepareToWrite } from '../output-path.js';
import { printable, printJson, showStatus } from '../output.js';
import { formatCrossPlay, formatEvaluation } from '../results-table.js';
import { kindOfFileAt } from '../stored-file.js';

interface Flags {
  ghosts?: string[];
  episodes?: number;
  seed?: number | string;
  save?: string;
  report?: string;
  json?: boolean;
}

/** A Pac-Man and the team that he is to meet, or else saved results, which name their own. */
interface Matchup extends Entrant {
  team?: TeamEntrant;
}

export const command = addEnvFlags(new Command('eval'))
  .description('Evaluate agents on games that training never uses, and compare them.')
  .argument(
    '<agent...>',
    `${BUILT_IN_AGENTS.join(', ')}, a shipped agent, a training folder (of one seed or several), an .onnx or .js file, or saved results`,
  )
  .option(
    '--ghosts <agent...>',
    `teams to steer the ghosts, or ${BUILT_IN_GHOSTS}; several give a cross-play table`,
  )
  .option('--episodes <n>', `games for each agent (default: ${DEFAULT_EPISODES})`, wholeFlag(1))
  .option('--seed <seed>', 'which set of games to play (default: 0)', seedFlag)
  .option('--save <path>', 'keep the results: in a .json file for one agent, or in a folder')
  .option('--report <file>', 'write a self-contained HTML page')
  .option('--json', 'print JSON')
  .action(async (sources: string[], flags: Flags) => {
    const entrants = await loadEntrants(sources);
    const isAllSaved = entrants.every(({ saved }) => saved);
    const teams = await loadTeams(flags.ghosts ?? (isAllSaved ? [] : [BUILT_IN_GHOSTS]));
    const plan = planEvaluation(entrants, teams, {
      ...envFromFlags(flags),
      episodes: flags.episodes,
      seed: flags.seed,
    });
    const matchups = entrants.flatMap((entrant): Matchup[] =>
      entrant.saved ? [entrant] : teams.map((team) => ({ ...entrant, team })),
    );
    const saves = flags.save === undefined ? [] : planSaves(matchups, flags.save);
    const outputs = flags.report === undefined ? saves : [...saves, flags.report];
    for (const path of saves) prepareToSave(path);
    if (flags.report !== undefined)
      prepareToWrite(flags.report, ...sources, ...(flags.ghosts ?? []), ...saves);

    const all: Results[] = [];
    for (const [index, matchup] of matchups.entries()) {
      all.push(await resultsOf(matchup, plan));
      if (saves[index]) await saveResults(all[index], saves[index]);
    }

    const comparisons = compareAll(all);
    const grid = isCrossPlay(all) ? crossPlay(all) : undefined;
    if (flags.json) {
      const { id: envId, ...games } = plan;
      printJson({
        envId,
        ...games,
        pool: all[0].pool,
        agents: all.map(withoutEpisodes),
        comparisons,
        crossPlay: grid,
      });
    } else {
      console.log(grid ? formatCrossPlay(all, grid) : formatEvaluation(all, comparisons));
    }
    if (flags.report !== undefined)
      writeAtomically(flags.report, grid ? crossPlayPage(all, grid) : reportPage(all, comparisons));
    for (const agent of [...entrants.flatMap(({ agents }) => agents), ...teams.map(({ agent }) => agent)])
      agent?.dispose?.();
    for (const path of outputs) console.error(`Wrote ${path}`);
  });

/** A file for each matchup. */
function planSaves(matchups: Matchup[], path: string): string[] {
  if (!path.endsWith('.json')) {
    const stems = matchups.map(({ name, team, saved }) =>
      [name, (team?.agent ? team : saved?.ghosts)?.name]
        .flatMap((part) => (part === undefined ? [] : fileStem(basename(part, '.json'))))
        .join('-vs-'),
    );
    return uniqueNames(stems, (stem, index) => `${stem}.${index + 1}`).map((stem) =>
      join(path, `${stem}.json`),
    );
  }
  if (matchups.length === 1) return [path];
  throw new PacmanGymError(
    `${path} can hold one agent's results against one team. For several, give --save a folder.`,
  );
}

/** An agent's file ends in .json too, and must not be lost to a slip. */
function prepareToSave(path: string): void {
  prepareToWrite(path);
  if (existsSync(path) && kindOfFileAt(path) !== 'results') {
    throw new PacmanGymError(
      `${path} holds something other than results. Save to another name, or remove it.`,
    );
  }
}

async function resultsOf({ name, agents, saved, team }: Matchup, plan: EvaluationPlan): Promise<Results> {
  if (saved) return { ...saved, name };
  const runs: Results[] = [];
  for (const agent of agents)
    runs.push(await play(agent, team?.agent, agents.length > 1 ? `${name}/${agent.name}` : name, plan));
  const results = combineRuns(runs, name);
  return team?.agent ? { ...results, ghosts: { ...results.ghosts, name: team.name } } : results;
}

async function play(
  agent: Agent,
  ghosts: Agent | undefined,
  name: string,
  { episodes, seed, ...game }: EvaluationPlan,
): Promise<Results> {
  const label = printable(ghosts ? `${name} vs ${ghosts.name}` : name);
  const onProgress = (finished: number): void => showStatus(`${label}: ${finished} of ${episodes} episodes`);
  try {
    return await evaluateOn(agent, game, { episodes, seed, ghosts, onProgress });
  } finally {
    showStatus('');
  }
}

function withoutEpisodes(results: Results): object {
  const bulk = ['format', 'version', 'envId', 'options', 'pool', 'seed', 'episodes', 'best', 'worst'];
  return Object.fromEntries(Object.entries(results).filter(([key]) => !bulk.includes(key)));
}

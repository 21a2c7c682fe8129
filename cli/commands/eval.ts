import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Command } from 'commander';
import type { Agent } from '../../agents/agent.js';
import { BUILT_IN_AGENTS } from '../../agents/built-in.js';
import { evaluateOn } from '../../agents/evaluate.js';
import { saveResults } from '../../agents/results-file.js';
import { PacmanGymError } from '../../env/core/errors.js';
import { writeAtomically } from '../../files/write.js';
import { combineRuns, compareAll, type Results } from '../../evaluation/index.js';
import { uniqueNames } from '../../evaluation/unique-names.js';
import { reportPage } from '../../evaluation/report/page.js';
import { DEFAULT_EPISODES } from '../../evaluation/run.js';
import { type EvaluationPlan, type Entrant, loadEntrants, planEvaluation } from '../entrants.js';
import { addEnvFlags, envFromFlags } from '../env-flags.js';
import { seedFlag, wholeFlag } from '../flags.js';
import { prepareToWrite } from '../output-path.js';
import { printable, printJson, showStatus } from '../output.js';
import { formatEvaluation } from '../results-table.js';
import { kindOfFileAt } from '../stored-file.js';

interface Flags {
  episodes?: number;
  seed?: number | string;
  save?: string;
  report?: string;
  json?: boolean;
}

export const command = addEnvFlags(new Command('eval'))
  .description('Evaluate agents on games that training never uses, and compare them.')
  .argument(
    '<agent...>',
    `${BUILT_IN_AGENTS.join(', ')}, a shipped agent, a training folder (of one seed or several), an .onnx or .js file, or saved results`,
  )
  .option('--episodes <n>', `games for each agent (default: ${DEFAULT_EPISODES})`, wholeFlag(1))
  .option('--seed <seed>', 'which set of games to play (default: 0)', seedFlag)
  .option('--save <path>', 'keep the results: in a .json file for one agent, or in a folder')
  .option('--report <file>', 'write a self-contained HTML page')
  .option('--json', 'print JSON')
  .action(async (sources: string[], flags: Flags) => {
    const entrants = await loadEntrants(sources);
    const plan = planEvaluation(entrants, {
      ...envFromFlags(flags),
      episodes: flags.episodes,
      seed: flags.seed,
    });
    const saves = flags.save === undefined ? [] : planSaves(entrants, flags.save);
    const outputs = flags.report === undefined ? saves : [...saves, flags.report];
    for (const path of saves) prepareToSave(path);
    if (flags.report !== undefined) prepareToWrite(flags.report, ...sources, ...saves);

    const all: Results[] = [];
    for (const [index, { name, agents, saved }] of entrants.entries()) {
      const runs: Results[] = [];
      for (const agent of agents)
        runs.push(await play(agent, agents.length > 1 ? `${name}/${agent.name}` : name, plan));
      all.push(saved ? { ...saved, name } : combineRuns(runs, name));
      if (saves[index]) await saveResults(all[index], saves[index]);
    }

    const comparisons = compareAll(all);
    if (flags.json) {
      const { id: envId, ...games } = plan;
      printJson({ envId, ...games, pool: all[0].pool, agents: all.map(withoutEpisodes), comparisons });
    } else {
      console.log(formatEvaluation(all, comparisons));
    }
    if (flags.report !== undefined) writeAtomically(flags.report, reportPage(all, comparisons));
    for (const path of outputs) console.error(`Wrote ${path}`);
  });

/** A file for each entrant. */
function planSaves(entrants: Entrant[], path: string): string[] {
  if (!path.endsWith('.json')) {
    const stems = entrants.map(({ name }) =>
      basename(name, '.json')
        .replace(/[^\w-]+/g, '_')
        .toLowerCase(),
    );
    return uniqueNames(stems, (stem, index) => `${stem}.${index + 1}`).map((stem) =>
      join(path, `${stem}.json`),
    );
  }
  if (entrants.length === 1) return [path];
  throw new PacmanGymError(`${path} can hold one agent's results. For several, give --save a folder.`);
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

async function play(
  agent: Agent,
  name: string,
  { episodes, seed, ...game }: EvaluationPlan,
): Promise<Results> {
  const onProgress = (finished: number): void =>
    showStatus(`${printable(name)}: ${finished} of ${episodes} episodes`);
  try {
    return await evaluateOn(agent, game, { episodes, seed, onProgress });
  } finally {
    showStatus('');
    agent.dispose?.();
  }
}

function withoutEpisodes(results: Results): object {
  const bulk = ['format', 'version', 'envId', 'options', 'pool', 'seed', 'episodes', 'best', 'worst'];
  return Object.fromEntries(Object.entries(results).filter(([key]) => !bulk.includes(key)));
}

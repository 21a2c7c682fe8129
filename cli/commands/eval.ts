import { mkdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Command } from 'commander';
import writeFileAtomic from 'write-file-atomic';
import type { Agent } from '../../agents/agent.js';
import { BUILT_IN_AGENTS } from '../../agents/built-in.js';
import { evaluateOn } from '../../agents/evaluate.js';
import { chooseGame, type GameChoice } from '../../agents/game-choice.js';
import { loadAgent } from '../../agents/load.js';
import { makeOn } from '../../agents/play.js';
import { renderReport } from '../../agents/report/page.js';
import { loadResults, saveResults } from '../../agents/results-file.js';
import { PacmanGymError } from '../../env/errors.js';
import { checkSameGames } from '../../env/evaluation/compare.js';
import { compareAll, type Results } from '../../env/evaluation/index.js';
import { RESULTS_FORMAT } from '../../env/evaluation/results.js';
import { DEFAULT_EPISODES } from '../../env/evaluation/run.js';
import { addEnvFlags, envFromFlags } from '../env-flags.js';
import { printJson } from '../output.js';
import { formatEvaluation, printable } from '../results-table.js';

interface Flags {
  episodes?: string;
  seed?: string;
  save?: string;
  report?: string;
  json?: boolean;
}

/** One argument: an agent to play, or results from earlier. */
type Entrant = { name: string } & (
  { agent: Agent; saved?: undefined } | { agent?: undefined; saved: Results }
);

/** The games that everyone plays. */
interface Contest extends GameChoice {
  episodes: number;
  seed: number | string;
}

export const command = addEnvFlags(new Command('eval'))
  .description('Evaluate agents on games that training never uses, and compare them.')
  .argument(
    '<agent...>',
    `${BUILT_IN_AGENTS.join(', ')}, a shipped agent, a training folder, an .onnx file, or saved results`,
  )
  .option('--episodes <count>', `games for each agent (default: ${DEFAULT_EPISODES})`)
  .option('--seed <seed>', 'which set of games to play (default: 0)')
  .option('--save <path>', 'keep the results: in a .json file for one agent, or in a folder')
  .option('--report <file>', 'write a self-contained HTML page')
  .option('--json', 'print JSON')
  .action(async (sources: string[], flags: Flags) => {
    const entrants = await loadEntrants(sources);
    const contest = planContest(entrants, flags);
    const saves = flags.save === undefined ? [] : planSaves(entrants, flags.save);
    const outputs = flags.report === undefined ? saves : [...saves, flags.report];
    for (const path of outputs) await prepareToWrite(path, saves.includes(path));

    const all: Results[] = [];
    for (const [index, { name, agent, saved }] of entrants.entries()) {
      all.push({ ...(saved ?? (await play(agent, name, contest))), name });
      if (saves[index]) await saveResults(all[index], saves[index]);
    }

    const comparisons = compareAll(all);
    if (flags.json) {
      const { id: envId, ...games } = contest;
      printJson({ envId, ...games, agents: all.map(withoutEpisodes), comparisons });
    } else {
      console.log(formatEvaluation(all, comparisons));
    }
    if (flags.report !== undefined) await writeFileAtomic(flags.report, renderReport(all, comparisons));
    for (const path of outputs) console.error(`Wrote ${path}`);
  });

async function loadEntrants(sources: string[]): Promise<Entrant[]> {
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
  const names = tellApart(byPath, (name, index) => `${name} (${index + 1})`);
  return entrants.map((entrant, index) => ({ ...entrant, name: names[index] }));
}

function tellApart(names: string[], rename: (name: string, index: number) => string): string[] {
  const isShared = (name: string): boolean => names.indexOf(name) !== names.lastIndexOf(name);
  return names.map((name, index) => (isShared(name) ? rename(name, index) : name));
}

/** It looks for the mark and does not parse, so that damaged results are reported as such. */
async function holdsResults(path: string): Promise<boolean> {
  const file = await stat(path).catch(() => undefined);
  return file?.isFile() === true && (await readFile(path)).includes(`"${RESULTS_FORMAT}"`);
}

/** Saved results set whatever the flags leave open. Every mismatch is found here, before any game is played. */
function planContest(entrants: Entrant[], flags: Flags): Contest {
  const asked = envFromFlags(flags);
  const earlier = entrants.flatMap(({ name, saved }) => (saved ? [{ ...saved, name }] : []));
  const agents = entrants.flatMap(({ agent }) => agent ?? []);
  const homes = [...earlier.map(({ envId, options }) => ({ envId, envOptions: options })), ...agents];
  const { id, options } = chooseGame(homes, asked.id, asked.options);
  const episodes = flags.episodes === undefined ? earlier[0]?.episodes.length : countFrom(flags.episodes);
  const seed = flags.seed === undefined ? earlier[0]?.seed : seedFrom(flags.seed);
  const contest = { id, options, episodes: episodes ?? DEFAULT_EPISODES, seed: seed ?? 0 };

  for (const results of earlier) checkSameGames(earlier[0], results);
  const now = { ...contest, name: 'this evaluation', envId: id, episodes: { length: contest.episodes } };
  if (earlier.length > 0) checkSameGames(earlier[0], now);
  for (const agent of agents) makeOn(agent, contest);
  return contest;
}

function countFrom(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new PacmanGymError(`Bad --episodes: "${text}". Give a whole number from 1 up.`);
}

/** Digits are a number, where one can hold them. Any other text is a seed as it stands. */
function seedFrom(text: string): number | string {
  if (/^-\d/.test(text))
    throw new PacmanGymError(`Bad --seed: ${text}. Use a non-negative integer, or a word.`);
  return /^\d+$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : text;
}

/** A file for each entrant. */
function planSaves(entrants: Entrant[], path: string): string[] {
  if (!path.endsWith('.json')) {
    const stems = entrants.map(({ name }) =>
      basename(name, '.json')
        .replace(/[^\w-]+/g, '_')
        .toLowerCase(),
    );
    return tellApart(stems, (stem, index) => `${stem}.${index + 1}`).map((stem) =>
      join(path, `${stem}.json`),
    );
  }
  if (entrants.length === 1) return [path];
  throw new PacmanGymError(`${path} can hold one agent's results. For several, give --save a folder.`);
}

/** An agent's file ends in .json too, and must not be lost to a slip. */
async function prepareToWrite(path: string, isForResults: boolean): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory()) throw new PacmanGymError(`${path} is a folder. Give the name of a file.`);
  if (existing && isForResults && !(await holdsResults(path))) {
    throw new PacmanGymError(
      `${path} holds something other than results. Save to another name, or remove it.`,
    );
  }
}

async function play(agent: Agent, name: string, { episodes, seed, ...game }: Contest): Promise<Results> {
  const showLine = (text: string): unknown => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  const onProgress = (finished: number): unknown =>
    showLine(`${printable(name)}: ${finished} of ${episodes} episodes`);
  try {
    return await evaluateOn(agent, game, { episodes, seed, onProgress });
  } finally {
    showLine('');
    agent.dispose?.();
  }
}

function withoutEpisodes(results: Results): object {
  const bulk = ['format', 'version', 'envId', 'options', 'seed', 'episodes', 'best', 'worst'];
  return Object.fromEntries(Object.entries(results).filter(([key]) => !bulk.includes(key)));
}

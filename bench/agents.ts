// Holds the solver, the tabular learners and the planners to their marks, and fails if one is missed.
//   node dist/bench/agents.js [solve] [pocket] [course] [search] [arcade] [--mazes FOLDER] [--games N]
// `course` needs a folder with the CS188 layouts smallGrid, mediumClassic and smallClassic.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { builtInAgent, evaluate, loadAgent, solve, train } from '../agents/index.js';
import { exitOnMistake } from '../cli/output.js';
import { PacmanGymError } from '../env/core/errors.js';
import type { EnvOptions } from '../env/config/options.js';
import { report } from './marks.js';

interface Flags {
  mazes?: string;
  games: number;
}

interface KnownValue {
  name: string;
  maze: string;
  discount: number;
  value: number;
}

const env = 'PacMan-Berkeley-v0';
const PERFECT_ARCADE = 365_600;
const TRAINING_SEEDS = [0, 1, 2];
const VALUES = new URL('../../test/fixtures/berkeley/values.json', import.meta.url);
const known = (JSON.parse(readFileSync(VALUES, 'utf8')) as { optimalValue: KnownValue[] }).optimalValue;

function solveKnown(): void {
  for (const { name, maze, discount, value } of known) {
    const solution = solve(env, { discount, options: { maze: { text: maze } } });
    report(`solve, ${name}, discount ${discount}, error`, Math.abs(solution.value - value), 'at most', 1e-3);
  }
}

async function pocket(): Promise<void> {
  const envOptions = { maze: { text: known.filter(({ name }) => name === 'pocket')[0].maze } };
  const solution = solve(env, { discount: 0.99, options: envOptions });
  // A win is worth about 500, so this start makes every untried move look worth a try.
  const hyperparameters = { initialValue: 520 };
  for (const seed of TRAINING_SEEDS) {
    const { agent } = await train({ algo: 'q', env, envOptions, episodes: 15_000, seed, hyperparameters });
    const share = (await solution.exactValue(agent)) / solution.value;
    report(`tabular Q, pocket, seed ${seed}, share of the optimal value`, share, 'at least', 0.98);
  }
}

async function course({ mazes, games }: Flags): Promise<void> {
  if (mazes === undefined)
    throw new PacmanGymError('The course marks need its layouts. Give --mazes FOLDER.');
  const layout = (name: string): EnvOptions => ({
    maze: { text: readFileSync(join(mazes, `${name}.lay`), 'utf8') },
  });
  const hyperparameters = { epsilon: 0.05, learningRate: 0.2, discount: 0.8, anneal: false };
  const learners = [
    { algo: 'q', maze: 'smallGrid', episodes: 2000, mark: 0.9 },
    { algo: 'linear-q', maze: 'mediumClassic', episodes: 50, mark: 0.85 },
  ] as const;
  for (const { algo, maze, episodes, mark } of learners) {
    for (const seed of TRAINING_SEEDS) {
      const { agent } = await train({ algo, env, envOptions: layout(maze), episodes, seed, hyperparameters });
      const { clearRate } = await evaluate(agent, env, { episodes: games });
      report(`${algo}, ${maze}, seed ${seed}, share won of ${games}`, clearRate, 'at least', mark);
    }
  }
  const options = { ...layout('smallClassic'), numGhosts: 1 };
  for (const episodes of [10, games]) {
    const { clearRate, score } = await evaluate(builtInAgent('expectimax'), env, { episodes, options });
    report(
      `expectimax, smallClassic, share won of ${episodes}`,
      clearRate,
      'at least',
      episodes === 10 ? 1 : 0.99,
    );
    report(`expectimax, smallClassic, mean score of ${episodes}`, score.mean, 'at least', 1000);
  }
}

async function search({ games }: Flags): Promise<void> {
  const before = process.cpuUsage();
  const { flawlessRate, score, meanSteps } = await evaluate(builtInAgent('search'), 'PacMan-Classic-v0', {
    episodes: games,
  });
  const { user, system } = process.cpuUsage(before);
  report(`search, Classic, share flawless of ${games}`, flawlessRate, 'at least', 0.95);
  report('search, Classic, mean score', score.mean, 'at least', 8000);
  report('search, Classic, CPU ms a move', (user + system) / 1000 / (games * meanSteps), 'at most', 2);
}

/** The planner and the shipped network, as shares of a perfect game. It takes no `--games`, since a planner's game is long. */
async function arcade(): Promise<void> {
  const entrants = [
    { name: 'ppo-arcade', episodes: 100, mark: 0.2 },
    { name: 'search', episodes: 30, mark: 0.55 },
  ];
  for (const { name, episodes, mark } of entrants) {
    const { score, meanLevel } = await evaluate(await loadAgent(name), 'PacMan-Arcade-v0', { episodes });
    console.log(
      `       ${name}: a mean score of ${score.mean.toFixed(0)}, and a mean level of ${meanLevel?.toFixed(1)}`,
    );
    report(
      `${name}, Arcade, share of a perfect game over ${episodes}`,
      score.mean / PERFECT_ARCADE,
      'at least',
      mark,
    );
  }
}

const PARTS = { solve: solveKnown, pocket, course, search, arcade };

await new Command('agents')
  .addArgument(new Argument('<parts...>').choices(Object.keys(PARTS)))
  .option('--mazes <folder>', 'where the CS188 layouts are')
  .option('--games <count>', 'evaluation games for each figure', Number, 1000)
  .action(async (parts: (keyof typeof PARTS)[], flags: Flags) => {
    for (const part of parts) await PARTS[part](flags);
  })
  .parseAsync()
  .catch(exitOnMistake);

// `npm start`: trains an agent from scratch, then shows how it does beside the baselines.
import { Command, Option } from 'commander';
import { DEFAULT_ID } from '../env/config/catalog.js';
import { evaluate } from '../agents/evaluate.js';
import { loadAgent } from '../agents/load.js';
import { BACKEND_CHOICES, type TrainOptions } from '../agents/training/run-options.js';
import { positiveFlag, wholeFlag } from './flags.js';
import { exitOnMistake } from './output.js';
import { formatResults } from './results-table.js';
import { describeNextSteps, trainInTerminal } from './train-in-terminal.js';

interface Flags extends Pick<TrainOptions, 'seconds' | 'backend'> {
  games: number;
}

async function quickstart({ games, ...flags }: Flags): Promise<void> {
  const run = await trainInTerminal({ algo: 'ppo', env: DEFAULT_ID, ...flags });
  if (!run.interrupted) {
    console.log(`\nOn ${games.toLocaleString('en')} games that it has never seen:\n`);
    const results = [];
    for (const agent of [run.agent, await loadAgent('greedy'), await loadAgent('random')]) {
      results.push(await evaluate(agent, DEFAULT_ID, { episodes: games }));
    }
    console.log(formatResults(results));
  }
  console.log(`\n${describeNextSteps(run)}`);
}

await new Command('npm start --')
  .description('Train PPO on the classic maze, and compare it with the greedy and random agents.')
  .option('--seconds <s>', 'how long to train', positiveFlag, 15)
  .option('--games <n>', 'how many games to compare them on', wholeFlag(1), 1000)
  .addOption(new Option('--backend <name>', 'where the network computes').choices(BACKEND_CHOICES))
  .action(quickstart)
  .parseAsync()
  .catch(exitOnMistake);

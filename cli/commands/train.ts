import { Command, Option } from 'commander';
import { ALGORITHM_NAMES } from '../../agents/training/algorithms.js';
import {
  BACKEND_CHOICES,
  TRAIN_OPTIONS,
  type TrainOptions,
  type TrainResult,
} from '../../agents/training/run-options.js';
import { PLAYERS } from '../../env/config/players.js';
import { addEnvFlags, envFromFlags } from '../env-flags.js';
import { addHyperparameter, type Hyperparameters, numberFlag, seedFlag } from '../flags.js';
import { printable, printJson } from '../output.js';
import { describeNextSteps, trainInTerminal } from '../train-in-terminal.js';

interface Flags extends Omit<TrainOptions, 'env'> {
  hyper?: Hyperparameters;
  opponent?: string[];
  json?: boolean;
}

export const command = addEnvFlags(new Command('train'))
  .description('Train an agent, and save it with its checkpoints, metrics and learning curve.')
  .addOption(new Option('--algo <name>', 'the learner (default: ppo)').choices(ALGORITHM_NAMES))
  .option('--steps <n>', 'train for this many steps, such as 2e6; the result repeats exactly', numberFlag)
  .option('--seconds <s>', 'train for this long (default: 60)', numberFlag)
  .option('--episodes <n>', 'train for this many games', numberFlag)
  .option('--seed <seed>', 'the seed of the games and the learner (default: 0)', seedFlag)
  .option('--seeds <n>', 'train n runs into one folder, on seeds that count up from --seed', numberFlag)
  .option('--from <agent>', "start from a saved or shipped agent's weights, game and hyperparameters")
  .addOption(new Option('--player <side>', 'who learns (default: pacman)').choices(PLAYERS))
  .option(
    '--opponent <agent...>',
    "who plays the other side, drawn for each episode; built-in is the game's own ghosts",
  )
  .option('--self-play', "train Pac-Man and a team in turns, each against the other's past versions")
  .option(
    '--hyper <key=value>',
    'set a hyperparameter, such as learningRate=0.001; repeatable',
    addHyperparameter,
  )
  .addOption(
    new Option('--backend <name>', 'where networks compute (default: auto)').choices(BACKEND_CHOICES),
  )
  .option(
    '--threads <n>',
    "the agent is the same on any number (default: the machine's cores, up to a cap)",
    numberFlag,
  )
  .option('--out <dir>', 'the folder to save in (default: a new one in runs/)')
  .option('--resume', 'go on from the checkpoint in --out, or from the latest run; a budget is the new total')
  .option('--overwrite', 'replace the run in --out')
  .option('--checkpoint-seconds <s>', 'the time between checkpoints (default: 30)', numberFlag)
  .option(
    '--eval-every <steps>',
    'the steps between held-out evaluations (default: as time allows)',
    numberFlag,
  )
  .option(
    '--eval-episodes <n>',
    'the games of each held-out evaluation, or 0 for none (default: 32)',
    numberFlag,
  )
  .option('--json', 'print a summary as JSON')
  .action(run);

async function run(flags: Flags): Promise<void> {
  const { id: env, options: envOptions } = envFromFlags(flags);
  const options = Object.fromEntries(Object.entries(flags).filter(([name]) => name in TRAIN_OPTIONS.shape));
  const result = await trainInTerminal({
    ...options,
    env,
    envOptions,
    hyperparameters: flags.hyper,
    opponents: flags.opponent,
  });
  const runs = result.runs ?? [result];
  for (const { agent, ghosts } of runs) for (const side of [agent, ghosts]) side?.dispose?.();

  if (flags.json) {
    const { user, system } = process.cpuUsage();
    const { backend, threads, out, interrupted } = result;
    const summary = result.runs
      ? { backend, threads, out, interrupted, runs: runs.map(toJson) }
      : toJson(result);
    return printJson({ envId: result.agent.envId, ...summary, cpuSeconds: (user + system) / 1e6 });
  }
  for (const one of runs)
    console.log(`${result.runs ? `Seed ${printable(one.seed)}: ` : ''}${describeRun(one)}`);
  console.log(describeNextSteps(result, flags.opponent?.[0]));
}

/** JSON leaves out what is undefined. */
const toJson = (result: TrainResult): object => ({ ...result, agent: undefined, ghosts: undefined });

function describeRun({ interrupted, steps, seconds, heldOut, agent }: TrainResult): string {
  const trained = `${interrupted ? 'Stopped after' : 'Trained for'} ${steps.toLocaleString('en')} steps in ${seconds.toFixed(1)} s.`;
  if (heldOut?.steps !== steps) return trained;
  return `${trained} ${agent.player === 'ghosts' ? 'Against it, Pac-Man' : 'It'} clears ${Math.round(heldOut.clearRate * heldOut.episodes)} of ${heldOut.episodes} held-out games.`;
}

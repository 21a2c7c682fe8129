import { Command, InvalidArgumentError, Option } from 'commander';
import { ALGORITHM_NAMES } from '../../agents/training/algorithms.js';
import type { TrainOptions } from '../../agents/training/train.js';
import { addEnvFlags, envFromFlags } from '../env-flags.js';
import { printJson } from '../output.js';
import { describeNextSteps, trainInTerminal } from '../train-in-terminal.js';

type Hyperparameters = Record<string, unknown>;

interface Flags extends Omit<TrainOptions, 'env'> {
  hyper?: Hyperparameters;
  json?: boolean;
}

export const command = addEnvFlags(new Command('train'))
  .description('Train an agent, and save it with its checkpoints, metrics and learning curve.')
  .addOption(new Option('--algo <name>', 'the learner (default: ppo)').choices(ALGORITHM_NAMES))
  .option('--steps <n>', 'train for this many steps, such as 2e6; the result repeats exactly', parseNumber)
  .option('--seconds <s>', 'train for this long (default: 60)', parseNumber)
  .option('--episodes <n>', 'train for this many games', parseNumber)
  .option('--seed <n>', 'the seed of the games and the learner (default: 0)', parseSeed)
  .option(
    '--hyper <key=value>',
    'set a hyperparameter, such as learningRate=0.001; repeatable',
    addHyperparameter,
  )
  .addOption(
    new Option('--backend <name>', 'where networks compute (default: auto)').choices([
      'auto',
      'native',
      'wasm',
    ]),
  )
  .option('--out <dir>', 'the folder to save in (default: a new one in runs/)')
  .option('--resume', 'go on from the checkpoint in --out, or from the latest run; a budget is the new total')
  .option('--overwrite', 'replace the run in --out')
  .option('--checkpoint-seconds <s>', 'the time between checkpoints (default: 30)', parseNumber)
  .option('--json', 'print a summary as JSON')
  .action(run);

async function run(flags: Flags): Promise<void> {
  const { algo, steps, seconds, episodes, seed, backend, out, resume, overwrite, checkpointSeconds } = flags;
  const { id: env, options: envOptions } = envFromFlags(command.opts());
  const plan = { algo, env, envOptions, steps, seconds, episodes, seed, hyperparameters: flags.hyper };
  const { agent, ...result } = await trainInTerminal({
    ...plan,
    backend,
    out,
    resume,
    overwrite,
    checkpointSeconds,
  });
  agent.dispose?.();

  const { user, system } = process.cpuUsage();
  if (flags.json) return printJson({ ...result, cpuSeconds: (user + system) / 1e6 });
  const verb = result.interrupted ? 'Stopped after' : 'Trained for';
  console.log(`${verb} ${result.steps.toLocaleString('en')} steps in ${result.seconds.toFixed(1)} s.`);
  console.log(describeNextSteps(result));
}

function parseNumber(text: string): number {
  const value = Number(text.replaceAll('_', ''));
  if (text.trim() === '' || !Number.isFinite(value))
    throw new InvalidArgumentError('Expected a number, such as 5000 or 2e6.');
  return value;
}

function parseSeed(text: string): bigint {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Expected a non-negative integer.');
  return BigInt(text);
}

function addHyperparameter(text: string, earlier: Hyperparameters = {}): Hyperparameters {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name)
    throw new InvalidArgumentError('Expected KEY=VALUE, such as learningRate=0.001 or hidden=[128,128].');
  try {
    return { ...earlier, [name]: JSON.parse(value) };
  } catch {
    return { ...earlier, [name]: value };
  }
}

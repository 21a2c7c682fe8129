import { Command, InvalidArgumentError, Option } from 'commander';
import { ALGORITHM_NAMES } from '../../agents/training/algorithms.js';
import { BACKEND_CHOICES, type TrainOptions } from '../../agents/training/train.js';
import { addEnvFlags, envFromFlags } from '../env-flags.js';
import { numberFlag, parseValue, seedFlag } from '../flags.js';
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
  .option('--steps <n>', 'train for this many steps, such as 2e6; the result repeats exactly', numberFlag)
  .option('--seconds <s>', 'train for this long (default: 60)', numberFlag)
  .option('--episodes <n>', 'train for this many games', numberFlag)
  .option('--seed <seed>', 'the seed of the games and the learner (default: 0)', seedFlag)
  .option(
    '--hyper <key=value>',
    'set a hyperparameter, such as learningRate=0.001; repeatable',
    addHyperparameter,
  )
  .addOption(
    new Option('--backend <name>', 'where networks compute (default: auto)').choices(BACKEND_CHOICES),
  )
  .option('--out <dir>', 'the folder to save in (default: a new one in runs/)')
  .option('--resume', 'go on from the checkpoint in --out, or from the latest run; a budget is the new total')
  .option('--overwrite', 'replace the run in --out')
  .option('--checkpoint-seconds <s>', 'the time between checkpoints (default: 30)', numberFlag)
  .option('--json', 'print a summary as JSON')
  .action(run);

async function run(flags: Flags): Promise<void> {
  const { algo, steps, seconds, episodes, seed, backend, out, resume, overwrite, checkpointSeconds } = flags;
  const { id: env, options: envOptions } = envFromFlags(flags);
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
  if (flags.json) return printJson({ envId: agent.envId, ...result, cpuSeconds: (user + system) / 1e6 });
  const verb = result.interrupted ? 'Stopped after' : 'Trained for';
  console.log(`${verb} ${result.steps.toLocaleString('en')} steps in ${result.seconds.toFixed(1)} s.`);
  console.log(describeNextSteps(result));
}

function addHyperparameter(text: string, earlier: Hyperparameters = {}): Hyperparameters {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name)
    throw new InvalidArgumentError('Expected KEY=VALUE, such as learningRate=0.001 or hidden=[128,128].');
  return { ...earlier, [name]: parseValue(name, value) };
}

import type { z } from 'zod';
import { isEnvOption } from '../../env/config/options.js';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { validate } from '../../env/core/validate.js';

const COMMON_HYPERPARAMETERS = [
  'learningRate',
  'discount',
  'batchSize',
  'epochs',
  'games',
  'hidden',
  'epsilon',
];

/** As `validate`, but an option that belongs somewhere else is told where. */
export function checkTrainingOptions(schema: z.ZodObject, options: unknown): void {
  if (typeof options !== 'object' || options === null) {
    throw new PacmanGymError(
      `Training takes one object of options, such as { env: 'PacMan-Small-v0' }, not ${show(options)}.`,
    );
  }
  for (const name of Object.keys(options).filter((name) => !(name in schema.shape))) {
    const advice = whereToPut(name);
    if (advice) throw new PacmanGymError(`Unknown training option ${show(name)}. ${advice}.`);
  }
  const { envOptions } = options as { envOptions?: { rewards?: unknown } };
  if (typeof envOptions?.rewards === 'function')
    throw new PacmanGymError(`Bad option "rewards". ${REWARDS}.`);
  validate(schema, options, 'training option');
}

const REWARDS =
  'Give weights as `envOptions: { rewards }`, or a function as `reward` to trainPpo or trainDqn';

function whereToPut(name: string): string | undefined {
  if (name === 'rewards' || name === 'reward') return REWARDS;
  if (name === 'model') return 'Give it to trainPpo or trainDqn';
  if (isEnvOption(name)) return 'Put it in `envOptions`';
  return COMMON_HYPERPARAMETERS.includes(name) ? 'Put it in `hyperparameters`' : undefined;
}

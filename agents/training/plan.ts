import stringifySorted from 'safe-stable-stringify';
import { z } from 'zod';
import { DEFAULT_ID } from '../../env/config/catalog.js';
import { mergeOptions, type ParallelOptions } from '../../env/config/options.js';
import { PacmanGymError, show } from '../../env/core/errors.js';
import { record } from '../../env/core/validate.js';
import type { EnvOptions, Seed } from '../../env/index.js';
import type { AgentFile } from './agent-file.js';
import { ALGORITHM_NAMES, type AlgorithmName } from './algorithms.js';
import { checkTrainingOptions } from './options.js';

const UNITS = ['steps', 'seconds', 'episodes'] as const;

/** Training ends with the first round that reaches the amount. */
export interface Budget {
  readonly unit: (typeof UNITS)[number];
  readonly amount: number;
}

/** What to train. Give at most one of `steps`, `seconds` and `episodes`; the default is 60 seconds. */
export interface PlanOptions<Hyperparameters = Record<string, unknown>> {
  /** Default: 'ppo'. */
  algo?: AlgorithmName;
  /** An environment's id. Default: that of the agent to start from, or of the first trained opponent, or else Classic. */
  env?: string;
  /** The game's options. A run that trains a team may add `ghostRewards`. */
  envOptions?: Omit<ParallelOptions, 'players'>;
  steps?: number;
  seconds?: number;
  episodes?: number;
  /** Games are seeded `train/<seed>`, which evaluation never uses. Default: 0. */
  seed?: Seed;
  hyperparameters?: Partial<Hyperparameters>;
}

/** The same, checked and filled in. It decides the result, apart from the backend's rounding. */
export interface Plan {
  readonly algo: AlgorithmName;
  readonly env: string;
  readonly envOptions: EnvOptions;
  readonly budget: Budget;
  readonly seed: string;
  readonly hyperparameters: Readonly<Record<string, unknown>>;
  /** The name of the agent whose weights it started from. */
  readonly from?: string;
  /** A run that trains Pac-Man has none. */
  readonly player?: 'ghosts';
  readonly opponents?: readonly OpponentSource[];
  readonly selfPlay?: true;
}

/** A trained agent's file, the path of a user's module, or else the name of something built in. */
export interface OpponentSource {
  readonly name: string;
  readonly file?: AgentFile;
  readonly path?: string;
}

const dictionary = z.record(z.string(), z.unknown());

export const PLAN_OPTIONS = record({
  algo: z.enum(ALGORITHM_NAMES),
  env: z.string(),
  envOptions: dictionary,
  steps: z.int().positive(),
  seconds: z.number().positive(),
  episodes: z.int().positive(),
  seed: z.union(
    [z.int().min(0), z.bigint().min(0n), z.string()],
    'Expected a non-negative integer or a string',
  ),
  hyperparameters: dictionary,
}).partial();

export function makePlan(options: PlanOptions): Plan {
  checkTrainingOptions(PLAN_OPTIONS, options);
  return {
    algo: options.algo ?? 'ppo',
    env: options.env ?? DEFAULT_ID,
    envOptions: options.envOptions ?? {},
    budget: budgetOf(options) ?? { unit: 'seconds', amount: 60 },
    seed: String(options.seed ?? 0),
    hyperparameters: options.hyperparameters ?? {},
  };
}

/** A run may be resumed with a new budget. Anything else that is given must be what it began with. */
export function resumePlan(
  saved: Plan,
  options: PlanOptions & { from?: string; player?: string; opponents?: string[]; selfPlay?: boolean },
): Plan {
  const { algo, env, seed, from, player, opponents, selfPlay, hyperparameters = {} } = options;
  const envOptions = mergeOptions(saved.envOptions, options.envOptions ?? {});
  const same = (name: string, given: unknown, before: unknown): void => {
    if (given === undefined || stringifySorted(given) === stringifySorted(before)) return;
    const began = before === undefined ? `the default ${name}` : `${name} ${show(before)}`;
    throw new PacmanGymError(
      `This run began with ${began}, so it cannot resume with ${show(given)}. Leave that out, or start a new run.`,
    );
  };
  if (from !== undefined && saved.from === undefined)
    throw new PacmanGymError(
      `This run began with random weights, so it cannot resume from ${show(from)}. Leave that out, or start a new run.`,
    );
  same('the weights of', from, saved.from);
  same('algo', algo, saved.algo);
  same('env', env, saved.env);
  same('selfPlay', selfPlay, saved.selfPlay ?? false);
  same('player', player, saved.player ?? 'pacman');
  same(
    'opponents',
    opponents,
    saved.opponents?.map(({ name }) => name),
  );
  same('seed', seed?.toString(), saved.seed);
  for (const [name, value] of Object.entries(envOptions))
    same(name, value, saved.envOptions[name as keyof EnvOptions]);
  for (const [name, value] of Object.entries(hyperparameters)) same(name, value, saved.hyperparameters[name]);
  return { ...saved, budget: budgetOf(options) ?? saved.budget };
}

/** Such as "ppo on PacMan-Classic-v0" or "ghosts against greedy on PacMan-Small-v0". */
export function describePlan({ algo, env, player, opponents, selfPlay }: Plan): string {
  const against = opponents ? ` against ${opponents.map(({ name }) => name).join(', ')}` : '';
  return `${selfPlay ? 'self-play' : (player ?? algo)}${against} on ${env}`;
}

function budgetOf(options: PlanOptions): Budget | undefined {
  const given = UNITS.flatMap((unit) =>
    options[unit] === undefined ? [] : [{ unit, amount: options[unit] }],
  );
  if (given.length > 1) {
    throw new PacmanGymError(`Got both ${given[0].unit} and ${given[1].unit} as the budget. Give only one.`);
  }
  return given[0];
}

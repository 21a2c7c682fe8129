// The options of `make`, `makeVec` and `makeParallel`. All are plain JSON data.
import { z } from 'zod';
import type { GhostRewardWeights, RewardWeights } from '../core/rewards.js';
import { MAX_GHOSTS } from '../engine/maze.js';
import type { MazeOptions } from '../mazes/maze-pool.js';
import type { ObservationOptions } from '../observations/index.js';
import { CATALOG, type IdOptions, type RuleOverrides, envIds } from './catalog.js';

export interface EnvOptions extends ObservationOptions, MazeOptions, IdOptions {
  /** Signed weights, merged over the defaults, or `'score'` for the change in score. */
  readonly rewards?: Partial<RewardWeights> | 'score';
  /** Keeps the maze's first N ghosts. */
  readonly numGhosts?: number;
  /** A mind's name, or one for each ghost. */
  readonly ghostMinds?: string | readonly string[];
  readonly rules?: RuleOverrides;
  /** Ticks to a step. The action repeats, and the rewards add up. */
  readonly frameSkip?: number;
  /** The chance that a tick repeats the previous tick's action in place of the chosen one. */
  readonly stickyActions?: number;
  readonly terminalOnLifeLoss?: boolean;
  /** Reaching it is `truncated`, never `terminated`. */
  readonly maxSteps?: number;
  /** Each episode draws one of these, which goes over the other options. */
  readonly variants?: readonly VariantOptions[];
  /** Refuses to make an env that would need more bytes than this. */
  readonly memoryLimit?: number;
}

/** The options in which the games of one env may differ. `ghostRewards` needs ghosts that are agents. */
export type VariantOptions = Omit<
  ParallelOptions,
  | keyof MazeOptions
  | keyof ObservationOptions
  | 'variants'
  | 'memoryLimit'
  | 'players'
  | 'ghostObservation'
  | 'ghostFrameStack'
>;

export type AutoresetMode = 'next-step' | 'same-step' | 'disabled';
const AUTORESET_MODES: readonly AutoresetMode[] = ['next-step', 'same-step', 'disabled'];

export interface VecOptions extends EnvOptions {
  readonly autoresetMode?: AutoresetMode;
  /** Return fresh arrays from each call, in place of the env's own. */
  readonly copy?: boolean;
}

export type ParallelVecOptions = ParallelOptions & VecOptions;

const MAX_VARIANTS = 4096;
const MAX_STEPS = 2 ** 31 - 1;

/** Options with several forms are checked where they are read, since that gives a better message. */
export const COMMON_OPTIONS = {
  maze: z.unknown(),
  observation: z.unknown(),
  rewards: z.unknown(),
  numGhosts: z.int().min(0).max(MAX_GHOSTS),
  ghostMinds: z.unknown(),
  rules: z.unknown(),
  frameSkip: z.int().min(1).max(64),
  stickyActions: z.number().min(0).max(1),
  frameStack: z.int().min(1).max(64),
  terminalOnLifeLoss: z.boolean(),
  maxSteps: z.int().min(1).max(MAX_STEPS),
  variants: z.array(z.unknown()).min(1).max(MAX_VARIANTS),
  memoryLimit: z.number().positive(),
};

export const PARALLEL_OPTIONS = {
  players: z.array(z.string()).min(1),
  ghostRewards: z.unknown(),
  ghostObservation: z.unknown(),
  ghostFrameStack: COMMON_OPTIONS.frameStack,
};

export const VEC_OPTIONS = { autoresetMode: z.enum(AUTORESET_MODES), copy: z.boolean() };

/** Whether some id takes an option of this name. */
export const isEnvOption = (name: string): boolean =>
  [COMMON_OPTIONS, ...envIds().map((id) => CATALOG.get(id).ownOptions ?? {})].some((shape) =>
    Object.hasOwn(shape, name),
  );

export interface ParallelOptions extends EnvOptions {
  /** Who is an agent: 'pacman', 'ghost_0' and so on. All by default. */
  readonly players?: readonly string[];
  readonly ghostRewards?: Partial<GhostRewardWeights>;
  /** What the ghosts observe, where it differs from what Pac-Man does. */
  readonly ghostObservation?: ObservationOptions['observation'];
  readonly ghostFrameStack?: number;
}

const isTable = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** `changes` laid over `base`. Rules and reward weights merge name by name, and an option that is undefined is left out. */
export function mergeOptions<Options extends object>(base: Options, changes: Options): Options {
  const merged = { ...base } as Record<string, unknown>;
  for (const [name, value] of Object.entries(changes)) {
    const merges =
      ['rules', 'rewards', 'ghostRewards'].includes(name) && isTable(value) && isTable(merged[name]);
    if (value !== undefined) merged[name] = merges ? mergeOptions(merged[name] as object, value) : value;
  }
  return merged as Options;
}

/** Merges `asked` over the options of an id or an agent, and over their variants, which would otherwise override it. */
export function overrideOptions(inherited: EnvOptions, asked: EnvOptions): EnvOptions {
  const variants = inherited.variants?.map((variant) =>
    mergeOptions(variant, Object.fromEntries(Object.entries(asked).filter(([name]) => name in variant))),
  );
  return mergeOptions(mergeOptions(inherited, { variants }), asked);
}

export const without = (options: EnvOptions, names: readonly string[]): EnvOptions =>
  Object.fromEntries(Object.entries(options).filter(([name]) => !names.includes(name)));

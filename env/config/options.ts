// The options of `make`, `makeVec` and `makeParallel`. All are plain JSON data.
import { z } from 'zod';
import { MAX_GHOSTS, MAX_MAZE_SIDE, type Point } from '../engine/maze.js';
import type { BerkeleyRules } from '../engine/rules/berkeley.js';
import type { ClassicRules } from '../engine/rules/classic.js';
import type { DuelRules } from '../engine/rules/duel.js';
import type { KataRules } from '../engine/rules/kata-counters.js';
import type { LonelyRules } from '../engine/rules/lonely.js';
import type { PatrolRules } from '../engine/rules/patrol.js';
import type { MazeFormat } from '../mazes/parse.js';
import type { RewardWeights } from '../core/rewards.js';

/** A built-in maze's name, or the text of your own. */
export type MazeOption = string | { readonly text: string; readonly format?: MazeFormat };

type Channels = 'first' | 'last';

export type ObservationSettings =
  | { readonly type: 'features' | 'vector' | 'discrete' }
  | { readonly type: 'grid'; readonly channels?: Channels }
  | {
      readonly type: 'local';
      readonly radius?: number;
      readonly lineOfSight?: boolean;
      readonly channels?: Channels;
    }
  | {
      readonly type: 'pixels';
      readonly width?: number;
      readonly height?: number;
      readonly color?: boolean;
      readonly channels?: Channels;
    };

export type ObservationType = ObservationSettings['type'];

/** Each rule set takes its own share of these. */
export type RuleOverrides = Partial<
  ClassicRules | KataRules | DuelRules | LonelyRules | PatrolRules | BerkeleyRules
>;

export interface EnvOptions {
  /** With a list, each episode draws one of its mazes. */
  readonly maze?: MazeOption | readonly MazeOption[];
  readonly observation?: ObservationType | ObservationSettings;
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
  readonly frameStack?: number;
  readonly terminalOnLifeLoss?: boolean;
  /** Reaching it is `truncated`, never `terminated`. */
  readonly maxSteps?: number;
  /** Refuses to make an env that would need more bytes than this. */
  readonly memoryLimit?: number;
  /** Procedural only: which of two pools, that share no maze, to draw from. */
  readonly split?: 'train' | 'test';
  /** Procedural only: limits the pool to its first N mazes. */
  readonly mazeCount?: number;
  /** Procedural and Lonely only: the size of the board. */
  readonly width?: number;
  readonly height?: number;
  /** Lonely only: how many pellets to place at random, or where they lie. */
  readonly pellets?: number | readonly Point[];
  /** Patrol only: the ghost's speed. */
  readonly difficulty?: 'easy' | 'medium' | 'hard';
}

export type AutoresetMode = 'next-step' | 'same-step' | 'disabled';
const AUTORESET_MODES: readonly AutoresetMode[] = ['next-step', 'same-step', 'disabled'];

export interface VecOptions extends EnvOptions {
  readonly autoresetMode?: AutoresetMode;
  /** Return fresh arrays from each call, in place of the env's own. */
  readonly copy?: boolean;
}

/** Each pool of generated mazes holds this many. */
export const POOL_SIZE = 2 ** 30;
const MAX_STEPS = 2 ** 31 - 1;

const side = z.int().min(1).max(MAX_MAZE_SIDE);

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
  memoryLimit: z.number().positive(),
};

/** Options that only some ids have. */
export const SPECIAL_OPTIONS = {
  split: z.enum(['train', 'test']),
  mazeCount: z.int().min(1).max(POOL_SIZE),
  width: side,
  height: side,
  pellets: z.unknown(),
  difficulty: z.enum(['easy', 'medium', 'hard']),
};

export const VEC_OPTIONS = { autoresetMode: z.enum(AUTORESET_MODES), copy: z.boolean() };

// Every env id. Once released, an id's games, observations and default rewards never change.
import { z } from 'zod';
import { Registry } from '../core/registry.js';
import type { RewardWeights } from '../core/rewards.js';
import type { RuleSet, Rules } from '../engine/game.js';
import { MAX_MAZE_SIDE } from '../engine/maze.js';
import { berkeley } from '../engine/rules/berkeley.js';
import { cells } from '../engine/rules/cells.js';
import { classic } from '../engine/rules/classic.js';
import { duel } from '../engine/rules/duel.js';
import { kata } from '../engine/rules/kata.js';
import { lonely } from '../engine/rules/lonely.js';
import { PATROL_SPEEDS, patrol } from '../engine/rules/patrol.js';
import { DEFAULT_GENERATED_SIZE } from '../mazes/generate.js';
import { type MazeOptions, type MazePool, POOL_SIZE, generatedMazes } from '../mazes/maze-pool.js';
import { openBoards } from '../mazes/open-boards.js';

/** The options that set some ids' rules. */
export interface IdOptions {
  /** Patrol: the ghost's speed. */
  readonly difficulty?: keyof typeof PATROL_SPEEDS;
}

export interface CatalogEntry<R extends Rules = Rules> {
  readonly summary: string;
  readonly ruleSet: RuleSet<R>;
  readonly defaults: MazeOptions &
    IdOptions & { rewards?: Partial<RewardWeights> | 'score'; maxSteps: number };
  /** The options that this id has besides the common ones. */
  readonly ownOptions?: z.ZodRawShape;
  /** Where its mazes come from when `maze` is not given. */
  readonly pool?: (options: MazeOptions) => MazePool;
  /** The rules in which it differs from its rule set's defaults, perhaps by its own options. */
  readonly rules?: (options: IdOptions) => object;
  /** A user's id: the options that it gives to its base. */
  readonly presets?: object;
}

const side = z.int().min(1).max(MAX_MAZE_SIDE);

export const POOL_OPTIONS = {
  split: z.enum(['train', 'test']),
  mazeCount: z.int().min(1).max(POOL_SIZE),
  width: side,
  height: side,
};

/** Keeps the type of an entry's rules, and no more, for `RuleOverrides`. */
const entry = <R extends Rules>(fields: CatalogEntry<R>): CatalogEntry<R> => fields;

const BUILT_IN = {
  'PacMan-Classic-v0': entry({
    summary: 'The arcade game on its full maze, with four ghosts.',
    ruleSet: classic,
    defaults: { maze: 'classic', maxSteps: 3000 },
  }),
  'PacMan-Small-v0': entry({
    summary: 'The arcade rules on a small maze, with two ghosts.',
    ruleSet: classic,
    defaults: { maze: 'small', maxSteps: 1000 },
  }),
  'PacMan-Procedural-v0': entry({
    summary: 'The arcade rules on a new maze each episode, with train and test pools.',
    ruleSet: classic,
    defaults: { split: 'train', ...DEFAULT_GENERATED_SIZE, maxSteps: 4000 },
    ownOptions: POOL_OPTIONS,
    pool: generatedMazes,
  }),
  'PacMan-Arcade-v0': entry({
    summary: 'The arcade game over 20 levels, played for points.',
    ruleSet: classic,
    defaults: { maze: 'classic', rewards: 'score', maxSteps: 60_000 },
    rules: () => ({ levels: 20 }),
  }),
  'PacMan-Tiny-v0': entry({
    summary: "Berkeley's rules on a maze small enough to solve exactly.",
    ruleSet: berkeley,
    defaults: { maze: 'tiny', rewards: 'score', maxSteps: 500 },
  }),
  'PacMan-Berkeley-v0': entry({
    summary: "The rules of UC Berkeley's CS188 Pacman, move for move.",
    ruleSet: berkeley,
    defaults: { maze: 'berkeley', rewards: 'score', maxSteps: 2000 },
  }),
  'PacMan-Kata-v0': entry({
    summary: 'The Pac-Man kata of Coding Dojo Silesia.',
    ruleSet: kata,
    defaults: { maze: 'kata', maxSteps: 2000 },
  }),
  'PacMan-Duel-v0': entry({
    summary: 'An endless game for one or two players. The second plays a ghost.',
    ruleSet: duel,
    defaults: { maze: 'duel-1', maxSteps: 2000 },
  }),
  'PacMan-Lonely-v0': entry({
    summary: 'Pac-Man alone on an open board, moving between tiles.',
    ruleSet: lonely,
    defaults: { width: 12, height: 9, pellets: 6, maxSteps: 1000 },
    ownOptions: { width: side, height: side, pellets: z.unknown() },
    pool: openBoards,
  }),
  'PacMan-Patrol-v0': entry({
    summary: 'A small course with one ghost on a fixed route.',
    ruleSet: patrol,
    // Standing still is safe here, so a death that cost more than all the dots would teach just that.
    defaults: { maze: 'patrol', difficulty: 'medium', rewards: { death: -1 }, maxSteps: 500 },
    ownOptions: { difficulty: z.enum(['easy', 'medium', 'hard']) },
    rules: ({ difficulty = 'medium' }) => ({ ghostSpeed: PATROL_SPEEDS[difficulty] }),
  }),
  'PacMan-Cells-v0': entry({
    summary: 'A board with walls between its cells, and no ghosts.',
    ruleSet: cells,
    defaults: { maze: 'cells-tiny', maxSteps: 1000 },
  }),
};

/** Each rule set takes its own share of these. */
export type RuleOverrides = Partial<(typeof BUILT_IN)[keyof typeof BUILT_IN]['ruleSet']['defaults']>;

export const CATALOG = new Registry<CatalogEntry>('env id', BUILT_IN);

export const envIds = (): string[] => CATALOG.names;

/** What is trained on and played when no id is given. */
export const DEFAULT_ID = 'PacMan-Classic-v0';

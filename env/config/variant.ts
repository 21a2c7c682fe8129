// The rules, ghosts and rewards that an episode is played with. An env with no `variants` has one.
import {
  DEFAULT_GHOST_REWARDS,
  DEFAULT_REWARDS,
  type GhostRewardWeights,
  type RewardWeights,
  mergeWeights,
  resolveRewards,
} from '../core/rewards.js';
import type { Board } from '../engine/board.js';
import { scramble } from '../engine/chance.js';
import { Game, type GhostMind, type RuleSet, type Rules } from '../engine/game.js';
import { type Real, wordsFor } from '../engine/state.js';
import type { MazePool } from '../mazes/maze-pool.js';
import type { CatalogEntry } from './catalog.js';
import { resolveMinds } from './ghost-minds.js';
import { Lineup } from './lineup.js';
import type { ParallelOptions } from './options.js';
import { resolveRules } from './rule-options.js';

export class Variant {
  readonly ruleSet: RuleSet;
  readonly rules: Rules;
  readonly lineup: Lineup;
  readonly minds: readonly GhostMind[];
  /** Whether the reward is the points scored, in place of `weights`. */
  readonly rewardsScore: boolean;
  readonly weights: RewardWeights;
  readonly ghostWeights: GhostRewardWeights;
  readonly frameSkip: number;
  readonly isSticky: boolean;
  readonly stickyActions: Real;
  readonly terminalOnLifeLoss: boolean;
  readonly maxSteps: number;

  /** `lineups` holds those of the env's other variants, and gains this one's. */
  constructor(
    entry: CatalogEntry,
    readonly options: ParallelOptions,
    pool: MazePool,
    lineups: Map<string, Lineup>,
  ) {
    const { ruleSet, defaults } = entry;
    const full = { ...defaults, ...options };
    this.ruleSet = ruleSet;
    this.rules = resolveRules(ruleSet, full.rules ?? {}, entry.rules?.(full));
    const rewards = resolveRewards(full.rewards ?? {}, defaults.rewards);
    this.rewardsScore = rewards === 'score';
    this.weights = rewards === 'score' ? DEFAULT_REWARDS : rewards;
    this.ghostWeights = mergeWeights(DEFAULT_GHOST_REWARDS, full.ghostRewards ?? {}, 'ghostRewards');
    this.frameSkip = full.frameSkip ?? 1;
    this.stickyActions = full.stickyActions ?? 0;
    this.isSticky = this.stickyActions > 0;
    this.terminalOnLifeLoss = full.terminalOnLifeLoss ?? false;
    this.maxSteps = full.maxSteps;

    const twoPlayers = Object.keys(ruleSet.twoPlayerRules ?? {}).map((name) => Reflect.get(this.rules, name));
    const ghosts = JSON.stringify([full.numGhosts, twoPlayers]);
    this.lineup = lineups.get(ghosts) ?? new Lineup(pool, ruleSet, this.rules, full.numGhosts);
    lineups.set(ghosts, this.lineup);
    this.minds = resolveMinds(full.ghostMinds, ruleSet, this.lineup.roles);
  }

  /** A game that has not been started. */
  createGame(
    board: Board,
    state: Int32Array = new Int32Array(wordsFor(board.ghosts.length, board.dotTiles.length)),
  ): Game {
    return new Game(this.ruleSet, this.rules, this.minds, board, state);
  }
}

/** The variant of the episode with this key. It does not advance the game's generator, and is independent of the maze. */
export const drawVariantId = (count: number, keyLow: number, keyHigh: number): number =>
  count === 1 ? 0 : (scramble(keyHigh ^ scramble(keyLow ^ 0x5bd1e995)) >>> 0) % count;

// The memory budget of a batch, checked before anything large is allocated.
import type { VecOptions } from '../config/options.js';
import type { Setup } from '../config/setup.js';
import type { ArraysPlan } from '../core/buffers.js';
import { INFO_KEYS } from '../core/info.js';
import { boardBytes, checkMemory } from '../core/memory-limit.js';
import { bytesOf } from '../core/spaces.js';
import type { Board } from '../engine/board.js';
import { type Extent, extentOfBoard } from '../engine/extent.js';
import { wordsFor } from '../engine/state.js';
import type { ObservationPlan } from '../observations/encoder.js';

/** The objects that the JavaScript engine keeps for a game. */
const OVERHEAD_BYTES_A_GAME = 400;

/** A variant's options, rules and weights, as objects. */
const VARIANT_BYTES = 2048;

/** An action, a reward and a mask. */
const AGENT_BYTES_A_GAME = 14;

export const planArrays = (setup: Setup, plans: readonly ObservationPlan[], count: number): ArraysPlan => ({
  spaces: plans.map(({ space }) => space),
  count,
  keepsFinals: (setup.options as VecOptions).autoresetMode === 'same-step',
  hasVariants: setup.hasVariants,
});

/** What one game keeps that grows with its maze. */
const bytesOnExtent = (plans: readonly ObservationPlan[], extent: Extent): number =>
  plans.reduce((sum, plan) => sum + plan.cacheBytes(extent), 4 * wordsFor(extent.ghosts, extent.dots));

/** An estimate of the bytes that `count` games need on the env's own mazes. */
export function estimateBytes(setup: Setup, plans: readonly ObservationPlan[], count: number): number {
  const { extent, pool } = setup;
  const results = plans.reduce(
    (sum, plan) => sum + bytesOf(plan.space) + AGENT_BYTES_A_GAME,
    4 * INFO_KEYS.length,
  );
  const game =
    (planArrays(setup, plans, count).keepsFinals ? 2 : 1) * results +
    bytesOnExtent(plans, extent) +
    OVERHEAD_BYTES_A_GAME;
  const boards = setup.hasOwnBoards ? count : pool.size * setup.lineups.length;
  const shared = plans.reduce((sum, { sharedBytes = 0 }) => sum + sharedBytes, pool.textBytes ?? 0);
  return count * game + boards * boardBytes(extent) + shared + (setup.variants.length - 1) * VARIANT_BYTES;
}

/** Counts what a batch holds against its limit. Only the mazes of given states add to it as the games go on. */
export class MemoryBudget {
  /** What each board of a given state costs, and how many games are on it. */
  private readonly given = new Map<Board, { bytes: number; games: number }>();
  private givenBytes = 0;
  /** What the games' own arrays have grown by, for the largest such maze. */
  private grownBytes = 0;

  constructor(
    private readonly setup: Setup,
    private readonly plans: readonly ObservationPlan[],
    private readonly count: number,
    private readonly baseBytes: number,
    public limit: number,
  ) {
    checkMemory(baseBytes, limit);
  }

  get bytes(): number {
    return this.baseBytes + this.grownBytes + this.givenBytes;
  }

  /** Throws unless there is room for boards of these extents too, and for `stateBytes` of the states that gave them. */
  checkRoom(extents: readonly Extent[], stateBytes: number): void {
    const growth = extents.reduce((most, extent) => Math.max(most, this.growthFor(extent)), this.grownBytes);
    const boards = extents.reduce((sum, extent) => sum + boardBytes(extent), this.givenBytes);
    checkMemory(this.baseBytes + growth + boards + stateBytes, this.limit);
  }

  /** A game has moved from one board to another. */
  move(from: Board, to: Board): void {
    const left = this.given.get(from);
    if (left && --left.games === 0) {
      this.given.delete(from);
      this.givenBytes -= left.bytes;
    }
    const source = this.setup.givenStates.get(to);
    if (source === undefined) return;
    const extent = extentOfBoard(to);
    const entered = this.given.get(to) ?? { bytes: boardBytes(extent) + source.bytes, games: 0 };
    if (entered.games++ === 0) this.givenBytes += entered.bytes;
    this.given.set(to, entered);
    this.grownBytes = Math.max(this.grownBytes, this.growthFor(extent));
  }

  private growthFor(extent: Extent): number {
    return this.count * (bytesOnExtent(this.plans, extent) - bytesOnExtent(this.plans, this.setup.extent));
  }
}

// The interface between an env and its games, and its implementation for one thread. ../threads has the other.
import { Batch, type Share, type View } from '../batch/batch.js';
import type { EpisodeChoice } from '../batch/episode-sampler.js';
import type { MemoryBudget } from '../batch/memory.js';
import { Status } from '../batch/step-context.js';
import type { GivenState, Setup } from '../config/setup.js';
import type { AgentArrays } from '../core/buffers.js';
import { PacmanGymError } from '../core/errors.js';
import { type EpisodeKey, type Seed, randomKey } from '../core/seed.js';
import type { Space } from '../core/spaces.js';
import { nextKeyLow, seedChance } from '../engine/chance.js';
import type { Game } from '../engine/game.js';
import { startGame } from '../engine/phases.js';
import { Field } from '../engine/state.js';
import { checkMazeId } from '../mazes/maze-pool.js';
import { GivenStart } from '../state/given-start.js';
import { prepareRestore, takeSnapshot } from '../state/snapshot.js';
import { type ResetOptions, keyOrNull } from './checks.js';

/** A change to some games, as plain data that a thread can be sent. Each list has an entry for each slot. */
export type Change = { readonly slots: readonly number[] } & (
  | {
      readonly kind: 'reset';
      readonly seeds: readonly (Seed | null)[];
      readonly start: Omit<ResetOptions, 'seed'>;
    }
  | { readonly kind: 'restore'; readonly seeds: readonly (Seed | null)[]; readonly snapshot: Uint8Array }
  | { readonly kind: 'choose'; readonly choices: readonly EpisodeChoice[] }
);

export interface Runner {
  /** Pac-Man's first. */
  readonly agents: readonly AgentArrays[];
  readonly spaces: readonly Space[];
  readonly status: Uint8Array;
  readonly isCompiled: boolean;
  readonly memory: { readonly bytes: number; limit: number };
  /** Plays the agents' `actions`. */
  step(): void;
  /** A change that is refused leaves every game as it was. */
  change(change: Change): void;
  snapshot(slots: readonly number[]): Uint8Array;
  game(slot: number): Game;
}

export class LocalRunner implements Runner {
  readonly batch: Batch;
  readonly agents: readonly View[];
  readonly spaces: readonly Space[];
  readonly status: Uint8Array;
  readonly memory: MemoryBudget;
  /** The state that the latest reset was given, if any. */
  givenState?: GivenState;

  constructor(setup: Setup, count: number, share?: Share) {
    this.batch = new Batch(setup, count, share);
    ({ views: this.agents, status: this.status, memory: this.memory } = this.batch);
    this.spaces = this.agents.map(({ plan }) => plan.space);
  }

  get isCompiled(): boolean {
    return this.batch.isCompiled;
  }

  readonly step = (): void => this.guard(this.stepBatch);

  change(change: Change): void {
    this.prepare(change)();
  }

  /** Checks a change, and returns the function that makes it. */
  prepare(change: Change): () => void {
    const { batch } = this;
    const { slots } = change;
    if (change.kind === 'choose')
      return () => slots.forEach((slot, index) => batch.sampler.choose(slot, change.choices[index]));
    const keys = change.seeds.map(keyOrNull);
    const make =
      change.kind === 'reset'
        ? this.prepareReset(slots, keys, change.start)
        : prepareRestore(batch, change.snapshot, slots, keys);
    return () => this.guard(make);
  }

  snapshot(slots: readonly number[]): Uint8Array {
    return takeSnapshot(this.batch, slots);
  }

  game(slot: number): Game {
    return this.batch.games[slot];
  }

  private prepareReset(
    slots: readonly number[],
    keys: readonly (EpisodeKey | null)[],
    { state, mazeId, variantId }: ResetOptions,
  ): () => void {
    const { batch } = this;
    if (state !== undefined && mazeId !== undefined) {
      throw new PacmanGymError('A state brings its own maze, so reset() takes state or mazeId, not both.');
    }
    if (mazeId !== undefined) checkMazeId(batch.setup.pool, mazeId);
    if (variantId !== undefined) batch.setup.checkVariantId(variantId);
    const givenStarts = new Map<number, GivenStart>();
    const episodes = slots.map((slot, index) => {
      const key = keys[index] ?? this.nextKey(slot);
      const variant = variantId ?? batch.sampler.variantId(slot, ...key);
      if (state !== undefined && !givenStarts.has(variant))
        givenStarts.set(variant, new GivenStart(batch, state, variant));
      return { slot, key, variant };
    });
    return () => {
      this.givenState = [...givenStarts.values()][0]?.given;
      for (const { slot, key, variant } of episodes) {
        seedChance(batch.games[slot].state, ...key);
        if (state !== undefined) givenStarts.get(variant)?.start(slot);
        else startGame(batch.assignEpisode(slot, variant, mazeId ?? batch.sampler.mazeId(slot, ...key)));
        batch.writeResults(slot);
      }
    };
  }

  private nextKey(slot: number): EpisodeKey {
    const { state } = this.batch.games[slot];
    return this.status[slot] === Status.Unstarted ? randomKey() : [nextKeyLow(state), state[Field.KeyHigh]];
  }

  private readonly stepBatch = (): void => this.batch.step();

  /** Only a user's observation or ghost mind can throw here. That leaves the games half changed, so a reset must follow. */
  private guard(job: () => void): void {
    try {
      job();
    } catch (error) {
      this.status.fill(Status.Unstarted);
      throw error;
    }
  }
}

import { Batch, type Share } from '../batch/batch.js';
import { VEC_OPTIONS, type VecOptions } from '../config/options.js';
import { Setup } from '../config/setup.js';
import type { VecStep } from '../core/buffers.js';
import type { Seed } from '../core/seed.js';
import type { ObservationArray, SpaceOf } from '../core/spaces.js';
import type { Game } from '../engine/game.js';
import { prepareRestore, takeSnapshot } from '../state/snapshot.js';
import {
  type VecResetOptions,
  checkCanStep,
  checkIndex,
  checkKeys,
  checkStarted,
  keyOrNull,
  readActions,
  seedsOf,
  slotsOf,
} from './checks.js';
import { resetGames, stepGames } from './episodes.js';
import { VecEnv, type VecRestoreOptions } from './vec-env.js';

/** A `VecEnv` whose games are all in the calling thread. */
export class LocalVecEnv<
  Observations extends ObservationArray = ObservationArray,
> extends VecEnv<Observations> {
  readonly observationSpace: SpaceOf<Observations>;
  private readonly batch: Batch;

  /** `share` is for `pacman-gym/threads`, whose shares of a batch write into common memory. */
  constructor(id: string, numEnvs: number, options?: VecOptions, share?: Share) {
    const setup = new Setup(id, options, VEC_OPTIONS);
    super(setup, numEnvs);
    this.batch = new Batch(setup, numEnvs, { autoresetMode: this.autoresetMode, share });
    this.observationSpace = this.batch.views[0].plan.space as SpaceOf<Observations>;
  }

  get memoryBytes(): number {
    return this.batch.memory.bytes;
  }

  /** @internal */
  set memoryLimit(bytes: number) {
    this.batch.memory.limit = bytes;
  }

  reset(options: VecResetOptions = {}): VecStep<Observations> {
    checkKeys(options, 'reset', ['seed', 'mask', 'state', 'mazeId']);
    const slots = slotsOf(options.mask, this.numEnvs);
    const seeds = seedsOf(options.seed, this.numEnvs);
    resetGames(
      this.batch,
      slots,
      slots.map((slot) => seeds[slot]),
      options,
    );
    return this.handOver(this.batch.results);
  }

  step(actions: ArrayLike<number>): VecStep<Observations> {
    checkCanStep(this.batch.status, this.autoresetMode);
    readActions(actions, this.batch.actions);
    stepGames(this.batch);
    return this.handOver(this.batch.results);
  }

  snapshot(index?: number): Uint8Array {
    const slots = index === undefined ? slotsOf(undefined, this.numEnvs) : [index];
    for (const slot of slots) this.game(slot);
    return takeSnapshot(this.batch, slots);
  }

  restore(snapshot: Uint8Array, options: VecRestoreOptions = {}): VecStep<Observations> {
    this.prepareRestore(snapshot, options)();
    return this.handOver(this.batch.results);
  }

  /** Checks a snapshot, and returns the function that puts it back. */
  prepareRestore(snapshot: Uint8Array, options: VecRestoreOptions): () => void {
    checkKeys(options, 'restore', ['index', 'seed']);
    const { index, seed } = options;
    if (index !== undefined) checkIndex(index, this.numEnvs);
    const slots = index === undefined ? slotsOf(undefined, this.numEnvs) : [index];
    const seeds = index === undefined ? seedsOf(seed, this.numEnvs) : [seed as Seed | undefined];
    return prepareRestore(this.batch, snapshot, slots, seeds.map(keyOrNull));
  }

  /** Whether the step loop runs as WebAssembly. */
  get isCompiled(): boolean {
    return this.batch.isCompiled;
  }

  game(index: number): Game {
    checkIndex(index, this.numEnvs);
    checkStarted(this.batch.status[index], `Game ${index}`);
    return this.batch.games[index];
  }

  /** Plays the actions that are in place, which a threaded batch has checked for all its shares. */
  stepChecked(): void {
    stepGames(this.batch);
  }
}

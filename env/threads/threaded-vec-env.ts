import { availableParallelism } from 'node:os';
import { z } from 'zod';
import {
  type VecResetOptions,
  checkCanStep,
  checkIndex,
  checkKeys,
  checkStarted,
  readActions,
  seedsOf,
  slotsOf,
} from '../api/checks.js';
import { LocalVecEnv } from '../api/local-vec-env.js';
import { VecEnv, type VecRestoreOptions } from '../api/vec-env.js';
import { MAX_HEAP_BYTES, estimateBytes, heapBytesFor } from '../batch/memory.js';
import { VEC_OPTIONS, type VecOptions } from '../config/options.js';
import { Setup } from '../config/setup.js';
import type { VecStep } from '../core/buffers.js';
import { PacmanGymError } from '../core/errors.js';
import { checkMemory, memoryLimitOf } from '../core/memory-limit.js';
import type { ObservationArray, SpaceOf } from '../core/spaces.js';
import type { Game } from '../engine/game.js';
import { MINDS } from '../engine/minds.js';
import { PACMAN } from '../observations/encoder.js';
import { createMemory } from '../wasm/heap.js';
import { type Request, SharedBatch } from './shared.js';
import { Crew } from './worker-pool.js';

export interface ThreadedOptions extends VecOptions {
  /** How many threads step games, the caller's included. By default, one for each core. */
  readonly threads?: number;
}

const THREADED_OPTIONS = { ...VEC_OPTIONS, threads: z.int().min(1).max(256) };

/** What a worker costs before it has any games. */
const WORKER_BYTES = 20 * 2 ** 20;

/** A `VecEnv` whose games are shared out among threads. Each call blocks until all have done their part. */
export class ThreadedVecEnv<
  Observations extends ObservationArray = ObservationArray,
> extends VecEnv<Observations> {
  declare readonly options: ThreadedOptions;
  readonly threads: number;
  readonly observationSpace: SpaceOf<Observations>;
  readonly memoryBytes: number;
  private readonly shared: SharedBatch;
  private readonly crew: Crew;
  /** The calling thread's own share. */
  private readonly own: LocalVecEnv;
  /** A game is copied here to be looked at. */
  private viewer?: LocalVecEnv;

  /** @internal */
  constructor(id: string, numEnvs: number, given?: ThreadedOptions) {
    const setup = new Setup(id, given, THREADED_OPTIONS);
    super(setup, numEnvs);
    if ([this.options.ghostMinds ?? []].flat().some((name) => !Object.hasOwn(MINDS, name))) {
      throw new PacmanGymError('A ghost mind of your own exists only in your thread. Use makeVec for it.');
    }
    const { threads = availableParallelism(), ...options } = this.options;
    this.threads = Math.min(threads, numEnvs);
    const plan = setup.planObservation(PACMAN);
    this.observationSpace = plan.space as SpaceOf<Observations>;

    const bytesFor = (count: number): number =>
      estimateBytes(setup, [plan], count, this.autoresetMode === 'same-step');
    const share = Math.ceil(numEnvs / this.threads);
    const bytesAThread = 64 * Math.ceil(heapBytesFor(bytesFor(share), share, setup) / 64);
    this.memoryBytes = checkMemory(
      this.threads * (bytesFor(share) + WORKER_BYTES) - WORKER_BYTES,
      memoryLimitOf(options),
    );
    const bytes = heapBytesFor(bytesFor(numEnvs), numEnvs, setup) + this.threads * bytesAThread;
    if (bytes > MAX_HEAP_BYTES) {
      throw new PacmanGymError('Threads can share about 1 GB of games. Use fewer games, or several batches.');
    }
    this.shared = new SharedBatch({
      id,
      options: { ...options, copy: false },
      space: plan.space,
      count: numEnvs,
      threads: this.threads,
      memory: createMemory(bytes, true),
      bytesAThread,
    });
    this.own = this.plainBatch(this.shared.rangeOf(0)[1], true);
    this.crew = new Crew(this.shared);
    this.crew.awaitStart();
  }

  reset(options: VecResetOptions = {}): VecStep<Observations> {
    checkKeys(options, 'reset', ['seed', 'mask', 'state', 'mazeId']);
    const seeds = seedsOf(options.seed, this.numEnvs);
    const mask = new Uint8Array(this.numEnvs);
    for (const slot of slotsOf(options.mask, this.numEnvs)) mask[slot] = 1;
    // The first thread refuses a bad state or mazeId before any other has begun.
    for (let thread = 0; thread < this.threads; thread++) {
      const range = this.shared.rangeOf(thread);
      this.call(thread, 'reset', { ...options, seed: seeds.slice(...range), mask: mask.slice(...range) });
    }
    return this.handOver(this.shared.results);
  }

  step(actions: ArrayLike<number>): VecStep<Observations> {
    this.crew.checkUsable();
    checkCanStep(this.shared.status, this.autoresetMode);
    readActions(actions, this.shared.actions);
    this.crew.startStep();
    this.own.stepChecked();
    this.crew.finishStep();
    return this.handOver(this.shared.results);
  }

  snapshot(index?: number): Uint8Array {
    if (index !== undefined) {
      const [thread, place] = this.locate(index);
      checkStarted(this.shared.status[index], `Game ${index}`);
      return this.call(thread, 'snapshot', place) as Uint8Array;
    }
    const whole = this.plainBatch(this.numEnvs);
    for (let slot = 0; slot < this.numEnvs; slot++) whole.restore(this.snapshot(slot), { index: slot });
    return whole.snapshot();
  }

  restore(snapshot: Uint8Array, options: VecRestoreOptions = {}): VecStep<Observations> {
    checkKeys(options, 'restore', ['index', 'seed']);
    if (options.index === undefined) {
      const whole = this.plainBatch(this.numEnvs);
      whole.restore(snapshot, options);
      for (let index = 0; index < this.numEnvs; index++) this.restore(whole.snapshot(index), { index });
    } else {
      const [thread, index] = this.locate(options.index);
      this.call(thread, 'restore', snapshot, { index, seed: options.seed });
    }
    return this.handOver(this.shared.results);
  }

  /** @internal */
  game(index: number): Game {
    checkIndex(index, this.numEnvs);
    (this.viewer ??= this.plainBatch(1)).restore(this.snapshot(index));
    return this.viewer.game(0);
  }

  /** Stops the workers. They never keep a process alive, but hold their memory until this is called. */
  close(): void {
    this.crew.close();
  }

  private plainBatch(count: number, isShare = false): LocalVecEnv {
    return new LocalVecEnv(
      this.id,
      count,
      this.shared.plan.options,
      isShare ? this.shared.shareOf(0) : undefined,
    );
  }

  /** A game's thread, and its place in that thread's share. */
  private locate(index: number): [thread: number, place: number] {
    checkIndex(index, this.numEnvs);
    const thread = Math.ceil(((index + 1) * this.threads) / this.numEnvs) - 1;
    return [thread, index - this.shared.rangeOf(thread)[0]];
  }

  private call(thread: number, method: Request['method'], ...args: unknown[]): unknown {
    this.crew.checkUsable();
    return thread === 0
      ? Reflect.apply(this.own[method], this.own, args)
      : this.crew.call(thread, { method, args });
  }
}

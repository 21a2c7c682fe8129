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
import { PacmanGymError, show } from '../core/errors.js';
import { allocating, checkMemory, memoryLimitOf } from '../core/memory-limit.js';
import type { ObservationArray, SpaceOf } from '../core/spaces.js';
import type { Game } from '../engine/game.js';
import { PACMAN } from '../observations/encoder.js';
import { joinSnapshots, splitSnapshot } from '../state/snapshot-format.js';
import { createMemory } from '../wasm/heap.js';
import { missingInWorkers } from './own-parts.js';
import { type Job, type ShareAnswer, type ShareRequest, startShare } from './share.js';
import { SharedBatch } from './shared.js';
import { WorkerPool } from './worker-pool.js';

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
  private readonly shared: SharedBatch;
  private readonly pool: WorkerPool;
  /** The calling thread's own share. */
  private readonly own: ReturnType<typeof startShare>;
  /** What each thread's share holds. */
  private readonly shareBytes: number[];
  private limit: number;
  /** A game is copied here to be looked at. */
  private viewer?: LocalVecEnv;

  /** @internal */
  constructor(id: string, numEnvs: number, given?: ThreadedOptions) {
    const setup = new Setup(id, given, THREADED_OPTIONS);
    super(setup, numEnvs);
    const missing = missingInWorkers(this.options);
    if (missing !== undefined) {
      throw new PacmanGymError(
        `Worker threads cannot load your own ${show(missing)}. Register it in a module of its own, and load that ` +
          "with importParts(file) from 'pacman-gym/threads', or with pacman-gym --import FILE. Or use makeVec.",
      );
    }
    const { threads = availableParallelism(), ...options } = this.options;
    this.threads = Math.min(threads, numEnvs);
    const plan = setup.planObservation(PACMAN);
    this.observationSpace = plan.space as SpaceOf<Observations>;

    const bytesFor = (count: number): number =>
      estimateBytes(setup, [plan], count, this.autoresetMode === 'same-step');
    const share = Math.ceil(numEnvs / this.threads);
    const bytesAThread = 64 * Math.ceil(heapBytesFor(bytesFor(share), share, setup) / 64);
    this.shareBytes = new Array<number>(this.threads).fill(bytesFor(share));
    this.limit = memoryLimitOf(options);
    checkMemory(this.memoryBytes, this.limit);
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
      memory: allocating(bytes, () => createMemory(bytes, true)),
      bytesAThread,
    });
    this.own = startShare(this.shared.plan, 0);
    this.pool = new WorkerPool(new URL('./worker.js', import.meta.url), this.shared.plan, this.threads);
  }

  get memoryBytes(): number {
    const workers = (this.threads - 1) * WORKER_BYTES;
    return this.shareBytes.reduce((sum, bytes) => sum + bytes, workers + (this.viewer?.memoryBytes ?? 0));
  }

  /** @internal */
  set memoryLimit(bytes: number) {
    this.limit = bytes;
  }

  reset(options: VecResetOptions = {}): VecStep<Observations> {
    checkKeys(options, 'reset', ['seed', 'mask', 'state', 'mazeId']);
    const seeds = seedsOf(options.seed, this.numEnvs);
    const mask = new Uint8Array(this.numEnvs);
    for (const slot of slotsOf(options.mask, this.numEnvs)) mask[slot] = 1;
    this.askAll((first, end) => ({
      job: 'reset',
      options: { ...options, seed: seeds.slice(first, end), mask: mask.slice(first, end) },
    }));
    return this.handOver(this.shared.results);
  }

  step(actions: ArrayLike<number>): VecStep<Observations> {
    this.pool.checkUsable();
    checkCanStep(this.shared.status, this.autoresetMode);
    readActions(actions, this.shared.actions);
    this.pool.step(this.own.step);
    return this.handOver(this.shared.results);
  }

  snapshot(index?: number): Uint8Array {
    if (index !== undefined) checkIndex(index, this.numEnvs);
    for (const slot of index === undefined ? slotsOf(undefined, this.numEnvs) : [index])
      checkStarted(this.shared.status[slot], `Game ${slot}`);
    if (index === undefined)
      return joinSnapshots(
        this.askAll(() => ({ job: 'snapshot' })),
        this.shared.counts,
      );
    return this.askOwner(index, (place) => ({ job: 'snapshot', index: place }));
  }

  restore(snapshot: Uint8Array, options: VecRestoreOptions = {}): VecStep<Observations> {
    checkKeys(options, 'restore', ['index', 'seed']);
    const { index, seed } = options;
    if (index === undefined) {
      const seeds = seedsOf(seed, this.numEnvs);
      const parts = splitSnapshot(snapshot, this.shared.counts);
      this.askAll((first, end, thread) => ({
        job: 'checkRestore',
        snapshot: parts[thread],
        options: { seed: seeds.slice(first, end) },
      }));
      this.askAll(() => ({ job: 'restore' }));
    } else {
      checkIndex(index, this.numEnvs);
      this.askOwner(index, (place) => ({ job: 'checkRestore', snapshot, options: { index: place, seed } }));
      this.askOwner(index, () => ({ job: 'restore' }));
    }
    return this.handOver(this.shared.results);
  }

  /** @internal */
  game(index: number): Game {
    const snapshot = this.snapshot(index);
    (this.viewer ??= new LocalVecEnv(this.id, 1, this.shared.plan.options)).restore(snapshot);
    return this.viewer.game(0);
  }

  /** Stops the workers. They never keep a process alive, but hold their memory until this is called. */
  close(): void {
    this.pool.close();
  }

  private askAll(jobOf: (first: number, end: number, thread: number) => Job): Uint8Array[] {
    const requests = this.shareBytes.map((_, thread) =>
      this.request(thread, jobOf(...this.shared.rangeOf(thread), thread)),
    );
    return this.pool.callAll(requests, this.own.answer).map((answer, thread) => this.note(thread, answer));
  }

  /** Asks the thread that has a game, and gives `jobOf` the game's place in that thread's share. */
  private askOwner(index: number, jobOf: (place: number) => Job): Uint8Array {
    const thread = Math.ceil(((index + 1) * this.threads) / this.numEnvs) - 1;
    const request = this.request(thread, jobOf(index - this.shared.rangeOf(thread)[0]));
    this.pool.checkUsable();
    if (thread > 0) this.pool.post(thread, request);
    return this.note(thread, thread > 0 ? this.pool.finish(thread) : this.own.answer(request));
  }

  /** Each thread may take an equal part of the memory that is left. */
  private request(thread: number, job: Job): ShareRequest {
    return { ...job, memoryLimit: this.shareBytes[thread] + (this.limit - this.memoryBytes) / this.threads };
  }

  private note(thread: number, answer: unknown): Uint8Array {
    const { memoryBytes, snapshot } = answer as ShareAnswer;
    this.shareBytes[thread] = memoryBytes;
    return snapshot as Uint8Array;
  }
}

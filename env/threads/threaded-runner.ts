// A batch's games, shared out among threads. Each call blocks until all have done their part.
import { availableParallelism } from 'node:os';
import { type Change, LocalRunner, type Runner } from '../api/runner.js';
import { MAX_HEAP_BYTES, heapBytesFor } from '../batch/compiled-heap.js';
import { estimateBytes, planArrays } from '../batch/memory.js';
import type { EnvOptions } from '../config/options.js';
import { viewersOf } from '../config/players.js';
import type { Setup } from '../config/setup.js';
import { type AgentArrays, CACHE_LINE } from '../core/buffers.js';
import { PacmanGymError, show } from '../core/errors.js';
import { allocating, checkMemory, memoryLimitOf } from '../core/memory-limit.js';
import type { Space } from '../core/spaces.js';
import type { Game } from '../engine/game.js';
import { joinSnapshots, splitSnapshot } from '../state/snapshot-format.js';
import { createMemory } from '../wasm/heap.js';
import { missingInWorkers } from './own-parts.js';
import type { Service } from './serve.js';
import {
  type ShareAnswer,
  type ShareRequest,
  type SharedPlan,
  firstGameOf,
  sharedArraysOf,
  startShare,
} from './share.js';
import { WorkerPool } from './worker-pool.js';

export interface ThreadOptions {
  /** How many threads step games, the caller's included. By default, one for each core. */
  readonly threads?: number;
}

/** What a worker costs before it has any games. */
const WORKER_BYTES = 20 * 2 ** 20;

export class ThreadedRunner implements Runner {
  readonly agents: readonly AgentArrays[];
  readonly spaces: readonly Space[];
  readonly status: Uint8Array;
  readonly memory: { bytes: number; limit: number };
  readonly pool: WorkerPool;
  private readonly plan: SharedPlan;
  /** The calling thread's own share. */
  private readonly own: Required<Service<ShareRequest>>;
  private answers: ShareAnswer[];
  /** A game is copied here to be looked at. */
  private inspected?: LocalRunner;

  constructor(
    private readonly setup: Setup,
    count: number,
  ) {
    const { id, options } = setup;
    const threads = Math.min((options as ThreadOptions).threads ?? availableParallelism(), count);
    const plans = viewersOf(setup).map((viewer) => setup.planObservation(viewer));
    if (threads > 1) checkWorkersCanLoad(options);
    const share = Math.ceil(count / threads);
    const shareBytes = estimateBytes(setup, plans, share);
    this.answers = new Array<ShareAnswer>(threads).fill({ memoryBytes: shareBytes, isCompiled: false });
    const limit = memoryLimitOf(options);
    this.memory = { bytes: checkMemory(this.bytesHeld(), limit), limit };

    const bytesAThread = CACHE_LINE * Math.ceil(heapBytesFor(shareBytes, share, setup) / CACHE_LINE);
    const bytes = heapBytesFor(estimateBytes(setup, plans, count), count, setup) + threads * bytesAThread;
    if (bytes > MAX_HEAP_BYTES) {
      throw new PacmanGymError('Threads can share about 1 GB of games. Use fewer games, or several batches.');
    }
    const memory = allocating(bytes, () => createMemory(bytes, true));
    this.plan = { ...planArrays(setup, plans, count), id, options, threads, memory, bytesAThread };
    ({ agents: this.agents, status: this.status } = sharedArraysOf(this.plan));
    this.spaces = this.plan.spaces;
    this.own = startShare(this.plan, 0, setup);
    this.pool = new WorkerPool(new URL('./worker.js', import.meta.url), this.plan, threads);
  }

  get isCompiled(): boolean {
    return this.answers.every(({ isCompiled }) => isCompiled);
  }

  step(): void {
    this.pool.checkUsable();
    this.pool.step(this.own.step);
  }

  change(change: Change): void {
    const shares = this.shareOut(change.slots);
    const snapshots =
      change.kind === 'restore'
        ? splitSnapshot(
            change.snapshot,
            shares.map(({ slots }) => slots.length),
          )
        : [];
    this.ask(shares, ({ slots, pick }, index) => {
      if (change.kind === 'choose') return { check: { ...change, slots, choices: pick(change.choices) } };
      return { check: { ...change, slots, seeds: pick(change.seeds), snapshot: snapshots[index] } };
    });
    this.ask(shares, () => 'commit');
  }

  snapshot(allSlots: readonly number[]): Uint8Array {
    const shares = this.shareOut(allSlots);
    this.ask(shares, ({ slots }) => ({ snapshot: slots }));
    const parts = shares.map(({ thread }) => this.answers[thread].snapshot as Uint8Array);
    return joinSnapshots(
      parts,
      shares.map(({ slots }) => slots.length),
    );
  }

  game(slot: number): Game {
    const snapshot = this.snapshot([slot]);
    (this.inspected ??= new LocalRunner(this.setup, 1)).change({
      kind: 'restore',
      slots: [0],
      seeds: [null],
      snapshot,
    });
    return this.inspected.game(0);
  }

  /** The threads that have some of these games. */
  private shareOut(allSlots: readonly number[]): ThreadSlots[] {
    return this.answers.flatMap((_, thread) => {
      const [first, end] = [firstGameOf(this.plan, thread), firstGameOf(this.plan, thread + 1)];
      const pick: ThreadSlots['pick'] = (list) =>
        list.filter((_, index) => allSlots[index] >= first && allSlots[index] < end);
      const slots = pick(allSlots).map((slot) => slot - first);
      return slots.length > 0 ? { thread, slots, pick } : [];
    });
  }

  private ask(
    shares: readonly ThreadSlots[],
    jobOf: (share: ThreadSlots, index: number) => ShareRequest['job'],
  ): void {
    // The threads with a job may each take an equal part of the memory that is left.
    const room = (this.memory.limit - this.memory.bytes) / shares.length;
    const requests = this.answers.map(({ memoryBytes }, thread): ShareRequest => {
      const index = shares.findIndex((share) => share.thread === thread);
      return { memoryLimit: memoryBytes + room, job: index < 0 ? undefined : jobOf(shares[index], index) };
    });
    this.answers = this.pool.callAll(requests, this.own.answer) as ShareAnswer[];
    this.memory.bytes = this.bytesHeld();
  }

  private bytesHeld(): number {
    const workers = (this.answers.length - 1) * WORKER_BYTES;
    return this.answers.reduce(
      (sum, { memoryBytes }) => sum + memoryBytes,
      workers + (this.inspected?.memory.bytes ?? 0),
    );
  }
}

/** One thread's part of a list of games. */
interface ThreadSlots {
  readonly thread: number;
  /** The games' places in its share. */
  readonly slots: readonly number[];
  /** Its entries of a list that has one for each of the games. */
  pick<Entry>(list: readonly Entry[]): Entry[];
}

function checkWorkersCanLoad(options: EnvOptions): void {
  const missing = missingInWorkers(options);
  if (missing === undefined) return;
  throw new PacmanGymError(
    `Worker threads cannot load your own ${show(missing)}. Register it in a module of its own, and load that ` +
      "with importParts(file) from 'pacman-gym/threads', or with pacman-gym --import FILE. Or use makeVec.",
  );
}

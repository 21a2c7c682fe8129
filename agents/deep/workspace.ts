import type { Allocate } from '../../env/core/buffers.js';
import { Heap } from '../../env/wasm/heap.js';
import type { Blueprint } from './blueprint.js';
import { TrainingGames } from './games.js';
import { KernelNetwork } from './kernel-network.js';
import type { Network } from './network.js';
import type { RewardFunction } from './own-reward.js';
import type { Threads } from './threads.js';

/** What an algorithm is built from, on each thread. */
export interface Workspace {
  readonly blueprint: Blueprint;
  readonly threads: Threads;
  /** Makes an array that all threads share. Each must ask for the same ones, in the same order. */
  readonly allocate: Allocate;
  readonly games: TrainingGames;
  createNetwork(): Network;
}

/** What only the main thread has. */
export interface MainThreadParts {
  readonly reward?: RewardFunction;
  /** Makes a network in place of the kernels' own. */
  readonly createNetwork?: (allocate: Allocate) => Network;
}

export function createWorkspace(
  blueprint: Blueprint,
  threads: Threads,
  { reward, createNetwork }: MainThreadParts = {},
): Workspace {
  const { memory, bytesAThread, rows } = blueprint;
  const edge = (thread: number): number => memory.buffer.byteLength - thread * bytesAThread;
  const { allocate } = new Heap(memory, 0, edge(threads.count));
  const scratch = {
    memory,
    rows,
    allocate: new Heap(memory, edge(threads.index + 1), edge(threads.index)).allocate,
  };
  return {
    blueprint,
    threads,
    allocate,
    games: new TrainingGames(blueprint, threads, allocate, reward),
    createNetwork: () => createNetwork?.(allocate) ?? new KernelNetwork(blueprint, allocate, scratch),
  };
}

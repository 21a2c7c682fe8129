// How a learner's work and memory are divided. It is plain data, from which each thread builds the same learner.
import { PacmanGymError } from '../../env/core/errors.js';
import { bytesOf, type Space } from '../../env/core/spaces.js';
import type { ParallelOptions } from '../../env/index.js';
import { createMemory } from '../../env/wasm/heap.js';
import type { Task } from '../training/learner.js';
import { checkNetworkSize } from './architecture.js';
import type { NetworkHyperparameters } from './hyperparameters.js';
import { countWeights, scratchBytes } from './kernel-network.js';
import type { Layout } from './network.js';

const MAX_STORE_BYTES = 2 ** 30;
const MAX_MEMORY_BYTES = 2 ** 32 - 2 ** 16;
/** More than a step's mask, action, reward and values take. */
const BYTES_BESIDE_EACH = 64;
/** Rows go through the kernels this many at a time, which keeps their activations in the cache. */
const CHUNK_ROWS = 128;
const MAX_SHARDS = 8;
/** Clearing and adding up the gradients of a network above this size takes long enough to want half as many shards. */
const LARGE_NETWORK = 2 ** 16;

/** How much an algorithm stores, and learns from at once. */
export interface Sizes {
  /** Steps that it keeps. */
  readonly stored: number;
  /** The hyperparameters that decide `stored`, for an error. */
  readonly storedBy: string;
  /** A batch has up to this many samples, each of `sampleSteps` steps. */
  readonly samples: number;
  readonly sampleSteps: number;
}

/** What an algorithm needs of its games and its memory. */
export interface Needs<Hyperparameters = NetworkHyperparameters> {
  readonly name: 'ppo' | 'dqn';
  readonly autoresetMode: 'same-step' | 'next-step';
  /** Whether its games may be shared among threads. */
  readonly playsInParallel: boolean;
  sizes(hyperparameters: Hyperparameters): Sizes;
}

export interface Blueprint extends Layout {
  readonly algo: Needs['name'];
  readonly autoresetMode: Needs['autoresetMode'];
  readonly envId: string;
  readonly envOptions: ParallelOptions;
  readonly player: Task['player'];
  readonly seed: string;
  readonly hyperparameters: NetworkHyperparameters;
  /** The `planeScales` of the first layer's inputs, or none. */
  readonly scales: readonly number[];
  readonly threads: number;
  /** The games are shared among the first so many threads. */
  readonly playingThreads: number;
  /** A batch's gradient is worked out in this many shards, and each of those so many samples at a time. */
  readonly shards: number;
  readonly chunkSamples: number;
  /** The most rows that go through one thread's network together. */
  readonly rows: number;
  readonly memory: WebAssembly.Memory;
  /** Each thread has this much at the end of the memory for itself. */
  readonly bytesAThread: number;
}

/** Refuses hyperparameters that ask for too much memory, before anything is allocated. */
export function checkSizes(needs: Needs, space: Space, hyperparameters: NetworkHyperparameters): void {
  const { stored, storedBy, samples, sampleSteps } = needs.sizes(hyperparameters);
  const bytes = stored * (bytesOf(space) + BYTES_BESIDE_EACH / 2);
  if (bytes > MAX_STORE_BYTES) {
    throw new PacmanGymError(
      `Storing ${stored.toLocaleString('en')} steps would take ${megabytes(bytes)}, and the limit is ` +
        `${megabytes(MAX_STORE_BYTES)}. Lower ${storedBy}, or use a smaller observation.`,
    );
  }
  checkNetworkSize(space, hyperparameters, Math.max(hyperparameters.games, samples * sampleSteps));
}

export function drawBlueprint(
  needs: Needs,
  { envId, envOptions, player, seed, compute }: Task,
  layout: Layout,
  hyperparameters: NetworkHyperparameters,
  {
    usesKernels,
    needsMainThread,
    scales,
  }: { usesKernels: boolean; needsMainThread: boolean; scales: number[] },
): Blueprint {
  const { games, memory: units = 0 } = hyperparameters;
  const { stored, samples, sampleSteps } = needs.sizes(hyperparameters);
  const weights = countWeights(layout.weightSpecs);

  // The kernels work on four rows at once, so a chunk has at least four sequences.
  const chunkSamples = usesKernels ? Math.max(4, Math.floor(CHUNK_ROWS / sampleSteps)) : samples;
  const chunksAShard = weights > LARGE_NETWORK ? 2 : 1;
  const shards = Math.min(
    Math.ceil(samples / chunkSamples / chunksAShard),
    MAX_SHARDS,
    Math.ceil(2 ** 26 / weights),
  );

  const threads = compute?.threads ?? Math.min(compute?.workers?.cores ?? 1, shards);
  const playingThreads = needs.playsInParallel && !needsMainThread ? Math.min(threads, games) : 1;
  const rows = Math.max(Math.ceil(games / playingThreads), Math.min(chunkSamples, samples) * sampleSteps);

  // DQN has two networks. Each has its weights and their transposes, and Adam has three arrays.
  const bytesAThread = usesKernels ? 2 * scratchBytes(layout, rows) : 0;
  const bytes =
    (stored + games) * (bytesOf(layout.space) + BYTES_BESIDE_EACH) +
    BYTES_BESIDE_EACH * samples +
    16 * games * units +
    4 * weights * (7 + shards) +
    threads * bytesAThread;
  const memory = reserveMemory(bytes + 2 ** 16, threads > 1);
  const division = { threads, playingThreads, shards, chunkSamples, rows, memory, bytesAThread };
  return {
    ...layout,
    algo: needs.name,
    autoresetMode: needs.autoresetMode,
    envId,
    envOptions,
    player,
    seed,
    hyperparameters,
    scales,
    ...division,
  };
}

/** Multiplies an array that is laid out like the weights by the blueprint's `scales`. */
export function scaleFirstLayer(weights: Float32Array, { weightSpecs, scales }: Blueprint): void {
  if (scales.length === 0) return;
  const [inputs, units] = weightSpecs[0].shape;
  for (let i = 0; i < inputs * units; i++) weights[i] *= scales[Math.floor(i / units) % scales.length];
}

function reserveMemory(bytes: number, isShared: boolean): WebAssembly.Memory {
  try {
    if (bytes <= MAX_MEMORY_BYTES) return createMemory(bytes, isShared);
  } catch (error) {
    if ((error as Error).name !== 'RangeError') throw error;
  }
  throw new PacmanGymError(
    `Training needs ${megabytes(bytes)} of WebAssembly memory, which this process cannot have. ` +
      'Use fewer games or threads, or a smaller network. Or raise `ulimit -v`: each such memory reserves 10 GB of addresses.',
  );
}

const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20).toLocaleString('en')} MB`;

// How a learner's work and memory are divided. It is plain data, from which each thread builds the same learner.
import { PacmanGymError } from '../../env/core/errors.js';
import { bytesOf, type Space } from '../../env/core/spaces.js';
import type { EnvOptions } from '../../env/index.js';
import { createMemory } from '../../env/wasm/heap.js';
import type { Task } from '../training/learner.js';
import { checkNetworkSize } from './architecture.js';
import { countWeights, type Layout, scratchBytes } from './kernel-network.js';
import type { NetworkHyperparameters, Recipe } from './recipe.js';

const MAX_STORE_BYTES = 2 ** 30;
const MAX_MEMORY_BYTES = 2 ** 32 - 2 ** 16;
/** More than a step's mask, action, reward and values take. */
const BYTES_BESIDE_EACH = 64;
/** Rows go through the kernels this many at a time, which keeps their activations in the cache. */
const CHUNK_ROWS = 128;
const MAX_SHARDS = 8;
/** Clearing and adding up the gradients of a network above this size takes long enough to want half as many shards. */
const LARGE_NETWORK = 2 ** 16;

export interface Blueprint extends Layout {
  readonly algo: Recipe['name'];
  readonly envId: string;
  readonly envOptions: EnvOptions;
  readonly seed: string;
  readonly hyperparameters: NetworkHyperparameters;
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
export function checkSizes(recipe: Recipe, space: Space, hyperparameters: NetworkHyperparameters): void {
  const { stored, storedBy, samples, sampleSteps } = recipe.sizes(hyperparameters);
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
  recipe: Recipe,
  { envId, envOptions, seed, compute }: Task,
  layout: Layout,
  hyperparameters: NetworkHyperparameters,
  { usesKernels, needsMainThread }: { usesKernels: boolean; needsMainThread: boolean },
): Blueprint {
  const { games, memory: units = 0 } = hyperparameters;
  const { stored, samples, sampleSteps } = recipe.sizes(hyperparameters);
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
  const playingThreads = recipe.playsInParallel && !needsMainThread ? Math.min(threads, games) : 1;
  const rows = Math.max(Math.ceil(games / playingThreads), Math.min(chunkSamples, samples) * sampleSteps);

  // DQN has two networks. Each has its weights and their transposes, and Adam has two moments.
  const bytesAThread = usesKernels ? 2 * scratchBytes(layout, rows) : 0;
  const bytes =
    (stored + games) * (bytesOf(layout.space) + BYTES_BESIDE_EACH) +
    BYTES_BESIDE_EACH * samples +
    16 * games * units +
    4 * weights * (6 + shards) +
    threads * bytesAThread;
  const memory = reserveMemory(bytes + 2 ** 16, threads > 1);
  const division = { threads, playingThreads, shards, chunkSamples, rows, memory, bytesAThread };
  return { ...layout, algo: recipe.name, envId, envOptions, seed, hyperparameters, ...division };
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

// Adam with gradient clipping. A batch is cut into shards, each with a gradient of its own, and these are added up
// in order. The shards depend only on the hyperparameters, so any number of threads gives the same weights.
import { adamKernel, type AdamStep, sumKernel } from '../kernels/elementwise.js';
import { joinInto } from './arrays.js';
import { scaleFirstLayer } from './blueprint.js';
import type { Network } from './network.js';
import { cut, type Job } from './threads.js';
import type { Workspace } from './workspace.js';

/** Threads share out the weights in slices of this many. Fewer are not worth waking a thread for. */
const SLICE = 2 ** 15;

/** Figures to log, by name. */
export type Figures = Record<string, number>;

/** A stretch of samples. What a sample is, and where they are listed, is the algorithm's business. */
export interface Batch {
  readonly first: number;
  readonly end: number;
}

/** Adds to `gradient` and to `figures` the share that samples `first` to `end` have in the whole batch's. */
export type AddGradient<B> = (
  batch: B,
  first: number,
  end: number,
  gradient: Float32Array,
  figures: Figures,
) => void;

export interface AdamState {
  steps: number;
  /** Each list is read as one array. */
  means: Float32Array[];
  squares: Float32Array[];
}

export class Optimizer<B extends Batch> {
  /** How many steps it has taken. */
  steps = 0;
  private readonly means: Float32Array;
  private readonly squares: Float32Array;
  private readonly shards: number;
  private readonly slices: number;
  private readonly computeShard: Job<B, Figures>;
  private readonly sumShards: Job<void, number>;
  private readonly descend: Job<AdamStep, void>;

  constructor(
    { allocate, threads, blueprint }: Workspace,
    private readonly network: Network,
    private readonly maxGradientNorm: number,
    addGradient: AddGradient<B>,
  ) {
    const { memory, shards, chunkSamples } = blueprint;
    const { weights } = network;
    // Padded to whole cache lines, so that no two threads write to one.
    const size = 16 * Math.ceil(weights.length / 16);
    const gradients = allocate(Float32Array, shards * size);
    this.means = allocate(Float32Array, weights.length);
    this.squares = allocate(Float32Array, weights.length);
    const rates = allocate(Float32Array, weights.length);
    if (threads.index === 0) scaleFirstLayer(rates.fill(1), blueprint);
    this.shards = shards;
    this.slices = Math.ceil(weights.length / SLICE);

    this.computeShard = threads.define((shard, batch) => {
      const gradient = gradients.subarray(shard * size, (shard + 1) * size).fill(0);
      const figures = {};
      const [first, end] = cut(batch.first, batch.end, shard, shards);
      for (let at = first; at < end; at += chunkSamples)
        addGradient(batch, at, Math.min(at + chunkSamples, end), gradient, figures);
      return figures;
    });

    const sum = sumKernel(memory, shards, 4 * size);
    this.sumShards = threads.define((slice) =>
      sum(gradients.byteOffset + 4 * slice * SLICE, Math.min(SLICE, size - slice * SLICE)),
    );

    const adam = adamKernel(memory);
    this.descend = threads.define((slice, settings) => {
      const at = ({ byteOffset }: Float32Array): number => byteOffset + 4 * slice * SLICE;
      const count = Math.min(SLICE, weights.length - slice * SLICE);
      adam([at(weights), at(gradients), at(this.means), at(this.squares), at(rates)], count, settings);
    });
  }

  /** Takes one step down the batch's loss. */
  step(batch: B, learningRate: number): Figures {
    const figures = {};
    for (const shard of this.computeShard(this.shards, batch)) addFigures(figures, shard);
    const gradientNorm = Math.sqrt(this.sumShards(this.slices).reduce((sum, squares) => sum + squares));
    const clip = Math.min(1, this.maxGradientNorm / gradientNorm);
    this.descend(this.slices, { step: ++this.steps, learningRate, clip });
    this.network.refresh();
    return { ...figures, gradientNorm };
  }

  saveState(): AdamState {
    return { steps: this.steps, means: [this.means.slice()], squares: [this.squares.slice()] };
  }

  loadState({ steps, means, squares }: AdamState): void {
    this.steps = steps;
    joinInto(this.means, means);
    joinInto(this.squares, squares);
  }
}

export function addFigures(totals: Figures, figures: Figures, weight = 1): void {
  for (const name in figures) totals[name] = (totals[name] ?? 0) + weight * figures[name];
}

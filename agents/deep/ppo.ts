// Proximal policy optimisation (Schulman et al., 2017), with masked actions, and with memory if it is asked for.
import { z } from 'zod';
import { record } from '../../env/core/validate.js';
import { ACTIONS } from '../actions.js';
import type { Round } from '../training/learner.js';
import { isDense, isImage } from './architecture.js';
import { pickRows, range } from './arrays.js';
import type { Sizes } from './blueprint.js';
import { Collector } from './collector.js';
import type { TrainingGames } from './games.js';
import { GhostCollector } from './ghost-collector.js';
import { NETWORK_FIELDS, type NetworkHyperparameters } from './hyperparameters.js';
import type { Inputs, Loss, Network } from './network.js';
import { type AdamState, addFigures, type Batch, type Figures, Optimizer } from './optimizer.js';
import { ppoLoss } from './ppo-loss.js';
import type { Recipe, Trainer } from './recipe.js';
import { Rollout } from './rollout.js';
import { cut } from './threads.js';
import type { Workspace } from './workspace.js';

export interface PpoHyperparameters extends NetworkHyperparameters {
  /** How many steps each game plays in a round. */
  rolloutSteps: number;
  /** Passes over a round's steps. */
  epochs: number;
  gaeLambda: number;
  /** How far an update may move the policy. */
  clipRange: number;
  /** It falls to 0 over the budget. */
  entropyWeight: number;
  valueWeight: number;
  /** The width of an LSTM after the dense layers, or 0 for none. */
  memory: number;
}

const HYPERPARAMETERS = record({
  ...NETWORK_FIELDS,
  rolloutSteps: z.int().min(1).max(65_536),
  epochs: z.int().min(1).max(1000),
  batchSize: z.int().min(2),
  gaeLambda: z.number().min(0).max(1),
  clipRange: z.number().positive(),
  entropyWeight: z.number().min(0),
  valueWeight: z.number().min(0),
  memory: z.int('Expected the width of an LSTM, such as 64').min(0).max(1024),
}).refine(({ memory, batchSize, rolloutSteps }) => !memory || batchSize >= rolloutSteps, {
  path: ['batchSize'],
  error: 'With memory a batch holds whole rollouts of games, so it needs at least rolloutSteps',
});

const FOR_PLANES = {
  learningRate: 0.002,
  batchSize: 512,
  discount: 0.97,
  entropyWeight: 0.03,
};
/** A model that we know nothing of gets smaller and more careful steps. */
const FOR_TFJS = { epochs: 2, learningRate: 0.003, gaeLambda: 0.9 };
const FOR_CONVOLUTIONS = { games: 128, batchSize: 512, learningRate: 0.002 };
/** Ghosts that wander never catch a good Pac-Man, and so would have nothing to learn from without the handicap. */
const FOR_GHOSTS = {
  games: 128,
  rolloutSteps: 64,
  epochs: 2,
  batchSize: 512,
  learningRate: 0.003,
  gaeLambda: 0.9,
  handicap: 0.5,
};

export const PPO: Recipe<PpoHyperparameters> = {
  name: 'ppo',
  heads: [
    { name: 'logits', units: ACTIONS, gain: 0.01 },
    { name: 'value', units: 1, gain: 1 },
  ],
  autoresetMode: 'same-step',
  playsInParallel: true,
  schema: HYPERPARAMETERS,
  defaults: (space, network, player) => ({
    games: 256,
    rolloutSteps: 32,
    epochs: 1,
    batchSize: 1024,
    learningRate: 0.008,
    discount: 0.99,
    gaeLambda: 0.8,
    clipRange: 0.2,
    entropyWeight: 0.01,
    valueWeight: 0.5,
    maxGradientNorm: 0.5,
    memory: 0,
    ...(player === 'ghosts' && FOR_GHOSTS),
    ...(!isDense(network) && FOR_TFJS),
    ...(isImage(space) && (isDense(network) ? FOR_PLANES : FOR_CONVOLUTIONS)),
  }),
  sizes: sizesOf,
  create: (workspace, hyperparameters) => new Ppo(workspace, hyperparameters),
};

/** A sample is one step. With memory it is all the steps of one game, since each leads to the next. */
function sizesOf({ games, rolloutSteps, batchSize, memory }: PpoHyperparameters): Sizes {
  const stored = games * rolloutSteps;
  const sampleSteps = memory ? rolloutSteps : 1;
  const samples = Math.floor(Math.min(batchSize, stored) / sampleSteps);
  return { stored, storedBy: 'games or rolloutSteps', samples, sampleSteps };
}

interface PpoBatch extends Batch {
  readonly entropyWeight: number;
}

/** The collector adds its own fields. */
interface PpoState {
  adam: AdamState;
}

/** A source of experience, which fills the rollout. */
interface Collects {
  collect(rng: () => number): void;
  saveState(): object;
  loadState(state: object): void;
}

class Ppo implements Trainer<PpoState> {
  readonly network: Network;
  private readonly games: TrainingGames;
  private readonly sizes: Sizes;
  private readonly rollout: Rollout;
  private readonly collector: Collects;
  /** The rollout's samples, shuffled. A batch is a stretch of them. */
  private readonly samples: Int32Array;
  private readonly optimizer: Optimizer<PpoBatch>;

  constructor(
    workspace: Workspace,
    private readonly hyperparameters: PpoHyperparameters,
  ) {
    const { games, rolloutSteps, memory, maxGradientNorm } = hyperparameters;
    const { allocate, blueprint } = workspace;
    this.games = workspace.games;
    this.sizes = sizesOf(hyperparameters);
    this.network = workspace.createNetwork();
    this.rollout = new Rollout(blueprint.space, games, rolloutSteps, 2 * memory, allocate);
    const Source = blueprint.player === 'ghosts' ? GhostCollector : Collector;
    this.collector = new Source(workspace, this.network, this.rollout);
    this.samples = allocate(Int32Array, this.rollout.size / this.sizes.sampleSteps);
    this.optimizer = new Optimizer(workspace, this.network, maxGradientNorm, this.addGradient.bind(this));
  }

  /** Plays a rollout, and passes over it in shuffled batches. The step size and the entropy bonus fade with progress. */
  learn(progress: number, rng: () => number): Round {
    const { games, rollout, samples } = this;
    const { epochs, discount, gaeLambda } = this.hyperparameters;
    const learningRate = this.hyperparameters.learningRate * (1 - progress);
    const entropyWeight = this.hyperparameters.entropyWeight * (1 - progress);

    this.collector.collect(rng);
    rollout.estimateAdvantages(games.rewardScale, discount, gaeLambda);

    const losses = {};
    const all = rollout.stateSize > 0 ? range(0, rollout.numEnvs) : rollout.filledRows();
    const batches = Math.ceil(all.length / this.sizes.samples);
    for (let epoch = 0; epoch < epochs; epoch++) {
      shuffleInto(samples, all, rng);
      for (let batch = 0; batch < batches; batch++) {
        const [first, end] = cut(0, all.length, batch, batches);
        addFigures(
          losses,
          this.optimizer.step({ first, end, entropyWeight }, learningRate),
          1 / (epochs * batches),
        );
      }
    }
    return { steps: rollout.size, episodes: games.takeEpisodes(), losses };
  }

  private addGradient(
    batch: PpoBatch,
    first: number,
    end: number,
    gradient: Float32Array,
    figures: Figures,
  ): void {
    const { clipRange, valueWeight } = this.hyperparameters;
    const rowWeight = 1 / ((batch.end - batch.first) * this.sizes.sampleSteps);
    const settings = { clipRange, valueWeight, entropyWeight: batch.entropyWeight, rowWeight };
    const inputs = this.inputsOf(this.samples.subarray(first, end));
    const loss: Loss = (outputs, gradients) =>
      addFigures(figures, ppoLoss(this.rollout, inputs.rows, outputs, gradients, settings));
    this.network.backward(inputs, loss, gradient);
  }

  private inputsOf(samples: Int32Array): Inputs {
    const { observations, initialStates, stateSize, ended } = this.rollout;
    if (stateSize === 0) return { observations, rows: samples };
    const states = pickRows(initialStates, samples, stateSize);
    return { observations, rows: this.rollout.rowsOf(samples), states, ended };
  }

  saveState(): PpoState {
    return { adam: this.optimizer.saveState(), ...this.collector.saveState() };
  }

  loadState({ adam, ...collected }: PpoState): void {
    this.optimizer.loadState(adam);
    this.collector.loadState(collected);
  }
}

/** Puts the items at the start of `order`, in random order. */
function shuffleInto(order: Int32Array, items: Int32Array, rng: () => number): void {
  for (let i = 0; i < items.length; i++) {
    const other = Math.floor(rng() * (i + 1));
    order[i] = order[other];
    order[other] = items[i];
  }
}

// Proximal policy optimisation (Schulman et al., 2017), with masked actions, and with memory if it is asked for.
// Start at `learn`. A collector plays into the Rollout, the Rollout estimates advantages, and `ppoLoss` gives the
// gradient. Pac-Man and a team of ghosts differ only in their collectors.
import { ACTIONS } from '../actions.js';
import type { Round } from '../training/learner.js';
import { pickRows, range } from './arrays.js';
import type { Sizes } from './blueprint.js';
import type { TrainingGames } from './games.js';
import { GhostCollector } from './ghost-collector.js';
import type { Inputs, Loss, Network } from './network.js';
import { type AdamState, addFigures, type Batch, type Figures, Optimizer } from './optimizer.js';
import { PacmanCollector } from './pacman-collector.js';
import { PPO_SCHEMA, ppoDefaults, type PpoHyperparameters } from './ppo-hyperparameters.js';
import { ppoLoss } from './ppo-loss.js';
import type { Recipe, Trainer } from './recipe.js';
import { Rollout } from './rollout.js';
import { cut } from './threads.js';
import type { Workspace } from './workspace.js';

export const PPO: Recipe<PpoHyperparameters> = {
  name: 'ppo',
  heads: [
    { name: 'logits', units: ACTIONS, gain: 0.01 },
    { name: 'value', units: 1, gain: 1 },
  ],
  autoresetMode: 'same-step',
  playsInParallel: true,
  schema: PPO_SCHEMA,
  defaults: ppoDefaults,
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
interface Collector {
  collect(rng: () => number): void;
  saveState(): object;
  loadState(state: object): void;
}

class Ppo implements Trainer<PpoState> {
  readonly network: Network;
  private readonly games: TrainingGames;
  private readonly sizes: Sizes;
  private readonly rollout: Rollout;
  private readonly collector: Collector;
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
    const SideCollector = blueprint.player === 'ghosts' ? GhostCollector : PacmanCollector;
    this.collector = new SideCollector(workspace, this.network, this.rollout);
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
        const figures = this.optimizer.step({ first, end, entropyWeight }, learningRate);
        addFigures(losses, figures, 1 / (epochs * batches));
      }
    }
    return { steps: rollout.size, episodes: games.takeEpisodes(), losses };
  }

  /** The optimiser calls it for each chunk of a batch, on whichever thread is free. */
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

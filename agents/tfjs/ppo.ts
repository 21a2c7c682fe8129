// Proximal policy optimisation (Schulman et al., 2017), with masked actions.
import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';
import { createRandom, type EnvOptions, make } from '../../env/index.js';
import { sizeOf, type Space } from '../../env/spaces.js';
import { record, validate } from '../../env/validate.js';
import { TrainingGames } from '../training/games.js';
import type { Algorithm, Learner, Round, Task } from '../training/learner.js';
import { ACTIONS, drawAction, softmaxInto } from './actions.js';
import { Adam, type AdamState } from './adam.js';
import { readNetworkPolicy, saveNetworkPolicy } from './network-policy.js';
import * as networks from './networks.js';
import { checkStoreSize, rowsToTensor, toTensor } from './observations.js';
import { Rollout } from './rollout.js';

const HYPERPARAMETERS = record({
  games: z.int().min(1).max(65_536),
  rolloutSteps: z.int().min(1).max(65_536),
  epochs: z.int().min(1),
  batchSize: z.int().min(2),
  learningRate: z.number().positive(),
  discount: z.number().min(0).max(1),
  gaeLambda: z.number().min(0).max(1),
  clipRange: z.number().positive(),
  entropyWeight: z.number().min(0),
  valueWeight: z.number().min(0),
  maxGradientNorm: z.number().positive(),
  ...networks.NETWORK_FIELDS,
});
export type PpoHyperparameters = z.output<typeof HYPERPARAMETERS>;

function defaults(space: Space, model?: networks.ModelFactory): PpoHyperparameters {
  const isImage = networks.isImage(space);
  return {
    games: isImage ? 128 : 256,
    rolloutSteps: 32,
    epochs: 2,
    batchSize: isImage ? 512 : 1024,
    learningRate: isImage ? 0.002 : 0.003,
    discount: 0.99,
    gaeLambda: 0.9,
    clipRange: 0.2,
    entropyWeight: 0.01,
    valueWeight: 0.5,
    maxGradientNorm: 0.5,
    ...networks.defaultNetwork(space, model),
  };
}

const HEADS: networks.Head[] = [
  { name: 'logits', units: ACTIONS, gain: 0.01 },
  { name: 'value', units: 1, gain: 1 },
];

interface PpoState {
  rounds: number;
  weights: Float32Array[];
  adam: AdamState;
  games: ReturnType<TrainingGames['saveState']>;
}

type Losses = Record<'policyLoss' | 'valueLoss' | 'entropy' | 'divergence' | 'gradientNorm', number>;

class PpoLearner implements Learner<PpoState> {
  readonly envOptions: EnvOptions;
  readonly observationSpace: Space;
  readonly hyperparameters: PpoHyperparameters;
  private readonly games: TrainingGames;
  private readonly rollout: Rollout;
  private readonly model: tf.LayersModel;
  private readonly adam: Adam;
  private rounds = 0;

  constructor(
    private readonly task: Task,
    model?: networks.ModelFactory,
  ) {
    const space = make(task.envId, task.envOptions).observationSpace;
    const given = { ...defaults(space, model), ...task.hyperparameters };
    const settings = validate(HYPERPARAMETERS, given, 'hyperparameter');
    checkStoreSize(space, settings.games * settings.rolloutSteps, 'games or rolloutSteps');
    this.envOptions = task.envOptions;
    this.observationSpace = space;
    this.hyperparameters = settings;
    this.games = new TrainingGames(task, settings.games, 'same-step', settings.discount);
    this.rollout = new Rollout(space, settings.games, settings.rolloutSteps);
    this.model = networks.createNetwork(space, HEADS, settings, task.seed, model);
    this.adam = new Adam(this.model, settings.maxGradientNorm);
  }

  learn(progress: number): Round {
    const random = createRandom(`${this.task.seed}/round/${this.rounds++}`);
    this.play(random);
    const losses = this.improve(random, 1 - progress);
    return { steps: this.rollout.size, episodes: this.games.takeEpisodes(), losses };
  }

  /** Fills the rollout by sampling from the policy, then works out how good each action turned out. */
  private play(random: () => number): void {
    const { games, rollout, observationSpace: space } = this;
    const { rolloutSteps, discount, gaeLambda } = this.hyperparameters;
    const probabilities = new Float64Array(ACTIONS);
    const look = (): Float32Array[] =>
      networks.predict(this.model, () => toTensor(games.now.observations, space));

    for (let step = 0; step < rolloutSteps; step++) {
      const first = step * games.count;
      const [logits, values] = look();
      rollout.observations.set(games.now.observations, first * sizeOf(space));
      rollout.masks.set(games.now.actionMasks, first * ACTIONS);
      rollout.values.set(values, first);
      for (let game = 0; game < games.count; game++) {
        softmaxInto(probabilities, logits, games.now.actionMasks, game * ACTIONS);
        const action = drawAction(probabilities, 0, random());
        rollout.actions[first + game] = action;
        rollout.logProbabilities[first + game] = Math.log(probabilities[action]);
      }

      const { rewards, terminated, truncated, finalObservations } = games.step(
        rollout.actions.subarray(first, first + games.count),
      );
      const cutShort: number[] = [];
      for (let game = 0; game < games.count; game++) {
        rollout.rewards[first + game] = rewards[game];
        rollout.ended[first + game] = terminated[game] | truncated[game];
        rollout.finalValues[first + game] = 0;
        if (truncated[game] && !terminated[game]) cutShort.push(game);
      }
      // An episode that only ran out of steps still had a future, worth the value of its last observation.
      if (cutShort.length > 0 && finalObservations) {
        const [, finalValues] = networks.predict(this.model, () =>
          rowsToTensor(finalObservations, cutShort, space),
        );
        cutShort.forEach((game, i) => (rollout.finalValues[first + game] = finalValues[i]));
      }
    }
    const [, nextValues] = look();
    rollout.estimateAdvantages(nextValues, games.rewardScale, discount, gaeLambda);
  }

  /** Passes over the rollout in shuffled batches. The step size and the entropy bonus fade with `budgetLeft`. */
  private improve(random: () => number, budgetLeft: number): Losses {
    const { epochs, batchSize, learningRate } = this.hyperparameters;
    const batches = Array.from({ length: epochs }, () =>
      this.rollout.shuffledBatches(batchSize, random),
    ).flat();
    const means: Losses = { policyLoss: 0, valueLoss: 0, entropy: 0, divergence: 0, gradientNorm: 0 };
    const log = (name: keyof Losses, value: number): void => void (means[name] += value / batches.length);
    for (const rows of batches) {
      const loss = (): tf.Scalar => this.loss(rows, budgetLeft, log);
      log('gradientNorm', this.adam.minimize(loss, learningRate * budgetLeft));
    }
    return means;
  }

  private loss(
    rows: Int32Array,
    budgetLeft: number,
    log: (name: keyof Losses, value: number) => void,
  ): tf.Scalar {
    const { clipRange, valueWeight, entropyWeight } = this.hyperparameters;
    const batch = this.rollout.toTensors(rows);
    const [logits, values] = this.model.apply(batch.observations, { training: true }) as tf.Tensor[];

    const logPolicy = tf.logSoftmax(tf.add(logits, batch.illegalPenalties));
    const logRatio = tf.sub(tf.sum(tf.mul(logPolicy, batch.chosen), 1), batch.logProbabilities);
    const ratio = tf.exp(logRatio);
    const clippedRatio = tf.clipByValue(ratio, 1 - clipRange, 1 + clipRange);
    const gain = tf.mean(tf.minimum(tf.mul(ratio, batch.advantages), tf.mul(clippedRatio, batch.advantages)));
    const valueLoss = tf.mean(tf.squaredDifference(values, batch.returns));
    const entropy = tf.div(tf.sum(tf.mul(tf.exp(logPolicy), logPolicy)), -rows.length);

    log('policyLoss', -gain.dataSync()[0]);
    log('valueLoss', valueLoss.dataSync()[0]);
    log('entropy', entropy.dataSync()[0]);
    log('divergence', tf.mean(tf.square(logRatio)).dataSync()[0] / 2);
    return tf.sub(tf.mul(valueLoss, valueWeight), tf.add(gain, tf.mul(entropy, entropyWeight * budgetLeft)));
  }

  saveState(): PpoState {
    const { rounds, model, adam, games } = this;
    return {
      rounds,
      weights: networks.getWeights(model),
      adam: structuredClone(adam.state),
      games: games.saveState(),
    };
  }

  loadState({ rounds, weights, adam, games }: PpoState): void {
    networks.setWeights(this.model, weights);
    this.rounds = rounds;
    this.adam.state = structuredClone(adam);
    this.games.loadState(games);
  }

  savePolicy(): unknown {
    return saveNetworkPolicy(this.model, this.games.rewardScale);
  }

  dispose(): void {
    this.model.dispose();
  }
}

/** A user's `model` has two outputs: five logits, and one value. */
export function ppo(model?: networks.ModelFactory): Algorithm {
  return {
    createLearner: (task) => new PpoLearner(task, model),
    readPolicy: (saved, space) => readNetworkPolicy(saved, space, HEADS),
  };
}

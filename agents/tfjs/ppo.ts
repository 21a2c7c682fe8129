// Proximal policy optimisation (Schulman et al., 2017), with masked actions.
import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';
import { sizeOf } from '../../env/core/spaces.js';
import { record } from '../../env/core/validate.js';
import { ACTIONS } from '../actions.js';
import type { Algorithm, Learner, Round, Task } from '../training/learner.js';
import { drawAction, softmaxInto } from './actions.js';
import { type NetworkHyperparameters, NetworkLearner, type Recipe } from './network-learner.js';
import { readNetworkPolicy } from './network-policy.js';
import * as networks from './networks.js';
import { checkStoreSize, rowsToTensor, toTensor } from './observations.js';
import type { OwnCode } from './own-code.js';
import { Rollout } from './rollout.js';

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
}

const HYPERPARAMETERS = record({
  games: z.int().min(1).max(65_536),
  rolloutSteps: z.int().min(1).max(65_536),
  epochs: z.int().min(1).max(1000),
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

const PPO: Recipe<PpoHyperparameters> = {
  heads: [
    { name: 'logits', units: ACTIONS, gain: 0.01 },
    { name: 'value', units: 1, gain: 1 },
  ],
  autoresetMode: 'same-step',
  schema: HYPERPARAMETERS,
  defaults: (space) => ({
    games: networks.isImage(space) ? 128 : 256,
    rolloutSteps: 32,
    epochs: 2,
    batchSize: networks.isImage(space) ? 512 : 1024,
    learningRate: networks.isImage(space) ? 0.002 : 0.003,
    discount: 0.99,
    gaeLambda: 0.9,
    clipRange: 0.2,
    entropyWeight: 0.01,
    valueWeight: 0.5,
    maxGradientNorm: 0.5,
  }),
  rowsAtOnce: ({ games, rolloutSteps, batchSize }) =>
    Math.max(games, Math.min(batchSize, games * rolloutSteps)),
  checkMemory: (space, { games, rolloutSteps }) =>
    checkStoreSize(space, games * rolloutSteps, 'games or rolloutSteps'),
};

type Losses = Record<'policyLoss' | 'valueLoss' | 'entropy' | 'approxKl' | 'gradientNorm', number>;

class PpoLearner extends NetworkLearner<PpoHyperparameters> implements Learner {
  private readonly rollout: Rollout;

  constructor(task: Task, own: OwnCode) {
    super(PPO, task, own);
    this.rollout = new Rollout(this.observationSpace, this.games.numEnvs, this.hyperparameters.rolloutSteps);
  }

  learn(progress: number): Round {
    const random = this.startRound();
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
      const first = step * games.numEnvs;
      const [logits, values] = look();
      rollout.observations.set(games.now.observations, first * sizeOf(space));
      rollout.masks.set(games.now.actionMasks, first * ACTIONS);
      rollout.values.set(values, first);
      for (let game = 0; game < games.numEnvs; game++) {
        softmaxInto(probabilities, logits, games.now.actionMasks, game * ACTIONS);
        const action = drawAction(probabilities, 0, random());
        rollout.actions[first + game] = action;
        rollout.logProbabilities[first + game] = Math.log(probabilities[action]);
      }

      const { rewards, terminated, truncated, finalObservations } = games.step(
        rollout.actions.subarray(first, first + games.numEnvs),
      );
      const truncatedGames: number[] = [];
      for (let game = 0; game < games.numEnvs; game++) {
        rollout.rewards[first + game] = rewards[game];
        rollout.ended[first + game] = terminated[game] | truncated[game];
        rollout.finalValues[first + game] = 0;
        if (truncated[game] && !terminated[game]) truncatedGames.push(game);
      }
      // An episode that only ran out of steps still had a future, worth the value of its last observation.
      if (truncatedGames.length > 0 && finalObservations) {
        const [, finalValues] = networks.predict(this.model, () =>
          rowsToTensor(finalObservations, truncatedGames, space),
        );
        truncatedGames.forEach((game, i) => (rollout.finalValues[first + game] = finalValues[i]));
      }
    }
    const [, nextValues] = look();
    rollout.estimateAdvantages(nextValues, games.rewardScale, discount, gaeLambda);
  }

  /** Passes over the rollout in shuffled batches. The step size and the entropy bonus fade with `budgetLeft`. */
  private improve(random: () => number, budgetLeft: number): Losses {
    const { epochs, batchSize, learningRate } = this.hyperparameters;
    const updates = epochs * Math.ceil(this.rollout.size / batchSize);
    const means: Losses = { policyLoss: 0, valueLoss: 0, entropy: 0, approxKl: 0, gradientNorm: 0 };
    const log = (name: keyof Losses, value: number): void => void (means[name] += value / updates);
    for (let epoch = 0; epoch < epochs; epoch++) {
      for (const rows of this.rollout.shuffledBatches(batchSize, random)) {
        const loss = (): tf.Scalar => this.loss(rows, budgetLeft, log);
        log('gradientNorm', this.adam.minimize(loss, learningRate * budgetLeft));
      }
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
    log('approxKl', tf.mean(tf.square(logRatio)).dataSync()[0] / 2);
    return tf.sub(tf.mul(valueLoss, valueWeight), tf.add(gain, tf.mul(entropy, entropyWeight * budgetLeft)));
  }
}

/** A user's `model` has two outputs: five logits, and one value. */
export function ppo(own: OwnCode = {}): Algorithm {
  return {
    createLearner: (task) => new PpoLearner(task, own),
    readPolicy: (saved, space) => readNetworkPolicy(saved, space, PPO.heads),
  };
}

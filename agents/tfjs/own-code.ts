// What a user may write for PPO and DQN, and the mistakes that would otherwise show only after training.
import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';
import { PacmanGymError } from '../../env/core/errors.js';
import type { RewardFunction } from '../deep/own-reward.js';

/** Makes a user's own network for inputs of this shape, without the batch axis. DQN calls it twice. */
export type ModelFactory = (inputShape: number[]) => tf.LayersModel;

export interface OwnCode {
  /** Makes your own network, in place of the built-in MLP or CNN. */
  model?: ModelFactory;
  /** Works out each step's reward, in place of the game's. */
  reward?: RewardFunction;
}

const functionLike = (example: string): z.ZodOptional =>
  z.custom((value) => typeof value === 'function', `Expected a function, such as ${example}`).optional();

export const OWN_CODE_OPTIONS = {
  model: functionLike('(inputShape) => tf.model(...)'),
  reward: functionLike('({ info }) => info.dotsEaten'),
};

const alreadyMade = new WeakSet<tf.LayersModel>();

export function makeOwnModel(factory: ModelFactory, inputShape: number[]): tf.LayersModel {
  const model = factory(inputShape);
  // Not `instanceof`, since a project may hold two copies of TF.js.
  if (!Array.isArray(model?.outputs) || alreadyMade.has(model)) {
    throw new PacmanGymError(
      'The `model` function must return a new tf.model(...) or tf.sequential(...) at each call, and not a promise.',
    );
  }
  alreadyMade.add(model);
  const problem = findSoftmax(model) ?? findUnregistered(model);
  if (!problem) return model;
  model.dispose();
  throw new PacmanGymError(problem);
}

function findSoftmax({ outputs: [{ sourceLayer: last }] }: tf.LayersModel): string | undefined {
  return last.getClassName() === 'Softmax' || last.getConfig().activation === 'softmax'
    ? 'The model ends in a softmax, but the learner needs raw scores. Leave that activation out.'
    : undefined;
}

/** A saved model names its layers' classes, so one that TF.js does not know could never be loaded. */
function findUnregistered(layer: tf.layers.Layer): string | undefined {
  if (!(layer.getClassName() in tf.serialization.SerializationMap.getMap().classNameMap)) {
    const { name } = layer.constructor;
    return (
      `The model's ${name} layer could not be loaded again. ` +
      `Call tf.serialization.registerClass(${name}) first.`
    );
  }
  return (layer as Partial<tf.LayersModel>).layers?.map(findUnregistered).find(Boolean);
}

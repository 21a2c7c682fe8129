import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';
import { PacmanGymError } from '../../env/core/errors.js';
import type { ObservationArray, Space } from '../../env/core/spaces.js';
import { validate } from '../../env/core/validate.js';
import { ACTIONS } from '../actions.js';
import type { Policy } from '../training/learner.js';
import { SAVED_MODEL, type SavedModel } from '../training/saved-model.js';
import { bestAction, softmaxInto } from './actions.js';
import { checkShapes, getWeights, type Head, predict } from './networks.js';
import { toTensor } from './observations.js';

const NETWORK_POLICY = z.object({
  model: SAVED_MODEL,
  /** Rewards were divided by this in training, so the network's values are multiplied by it. */
  rewardScale: z.number().positive(),
});

export function saveNetworkPolicy(
  model: tf.LayersModel,
  rewardScale: number,
): z.input<typeof NETWORK_POLICY> {
  const arrays = getWeights(model);
  const weights = new Float32Array(
    tf.io.concatenateArrayBuffers(arrays.map(({ buffer }) => buffer as ArrayBuffer)),
  );
  const saved: SavedModel = {
    modelTopology: JSON.parse(model.toJSON() as string) as SavedModel['modelTopology'],
    weightSpecs: model.weights.map((weight) => ({
      name: weight.originalName,
      shape: weight.read().shape,
      dtype: 'float32',
    })),
    weightData: toBase64(new Uint8Array(weights.buffer)),
  };
  return { model: saved, rewardScale };
}

/**
 * Plays the legal action with the highest score in the network's first output.
 * With a second output those scores are logits, and it is the value. Without, they are Q-values.
 */
export async function readNetworkPolicy(
  saved: unknown,
  space: Space,
  heads: readonly Head[],
): Promise<Policy> {
  const { model: artifacts, rewardScale } = validate(NETWORK_POLICY, saved, 'policy field');
  const model = await loadModel(artifacts);
  checkShapes(model, space, heads);
  const run = (observations: ObservationArray | number): Float32Array[] =>
    predict(model, () => toTensor(observations, space));

  return {
    act({ observation, actionMask }) {
      if (observation === undefined || actionMask === undefined) {
        throw new PacmanGymError(
          'act() takes a turn, such as { observation, actionMask: env.actionMask() }.',
        );
      }
      return bestAction(run(observation)[0], actionMask, 0);
    },

    actAll({ count, observations, actionMasks }) {
      const [scores] = run(observations);
      return Uint8Array.from({ length: count }, (_, game) => bestAction(scores, actionMasks, game * ACTIONS));
    },

    explain({ observation, actionMask }) {
      const [scores, values] = run(observation);
      const probabilities = new Float64Array(ACTIONS);
      const best = bestAction(scores, actionMask, 0);
      if (values) softmaxInto(probabilities, scores, actionMask, 0);
      else probabilities[best] = 1;
      return { probabilities, value: (values ? values[0] : scores[best]) * rewardScale };
    },

    dispose: () => void model.dispose(),
  };
}

async function loadModel({ weightData, ...rest }: SavedModel): Promise<tf.LayersModel> {
  try {
    // TF.js changes the topology as it reads it, so it gets a copy.
    const artifacts = {
      ...(JSON.parse(JSON.stringify(rest)) as typeof rest),
      weightData: fromBase64(weightData).buffer,
    };
    return await tf.loadLayersModel(tf.io.fromMemory(artifacts));
  } catch (error) {
    const [reason] = (error as Error).message.split('\n');
    const layer = /^Unknown layer: (\w+)/.exec(reason)?.[1];
    throw new PacmanGymError(
      layer
        ? `Its model has a ${layer} layer. Call tf.serialization.registerClass(${layer}) before loading it.`
        : `TF.js cannot load its model: ${reason}`,
    );
  }
}

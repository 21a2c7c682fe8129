// A trained network as it is saved, and as it plays.
import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';
import type { Player } from '../../env/config/players.js';
import { allocateObservations, allocatePlain } from '../../env/core/buffers.js';
import { PacmanGymError } from '../../env/core/errors.js';
import type { Space } from '../../env/core/spaces.js';
import { validate } from '../../env/core/validate.js';
import { isDense } from '../deep/architecture.js';
import { joinInto } from '../deep/arrays.js';
import { type DensePolicy, playOnKernels } from '../deep/dense-policy.js';
import type { NetworkHyperparameters } from '../deep/hyperparameters.js';
import { countWeights } from '../deep/kernel-network.js';
import type { Head, Layout } from '../deep/network.js';
import { createPolicy, POLICY_ROWS } from '../deep/policy.js';
import type { Policy } from '../agent.js';
import { SAVED_MODEL, type SavedModel } from '../training/saved-model.js';
import { checkShapes, getWeights, stateSizeOf, weightSpecsOf } from './models.js';
import { TfjsNetwork } from './tfjs-network.js';
import { hasRoomForWasm } from './wasm.js';

const NETWORK_POLICY = z.object({
  model: SAVED_MODEL,
  /** Rewards were divided by this in training, so the network's values are multiplied by it. */
  rewardScale: z.number().positive(),
  /** The hyperparameter of that name. Our dense networks play on the kernels. */
  network: z.string().optional(),
  /** The hyperparameter of that name. */
  sampleActions: z.boolean().optional(),
});

export function saveNetworkPolicy(
  model: tf.LayersModel,
  weights: Float32Array[],
  rewardScale: number,
  { network, sampleActions }: NetworkHyperparameters,
): z.input<typeof NETWORK_POLICY> {
  const weightSpecs = weightSpecsOf(model);
  const flat = new Float32Array(countWeights(weightSpecs));
  joinInto(flat, weights);
  const modelTopology = JSON.parse(model.toJSON() as string) as SavedModel['modelTopology'];
  const weightData = toBase64(new Uint8Array(flat.buffer));
  return { model: { modelTopology, weightSpecs, weightData }, rewardScale, network, sampleActions };
}

/** A saved policy's weights, for a network to start from. */
export function readWeights(saved: unknown): {
  weights: Float32Array[];
  shapes: number[][];
  rewardScale: number;
} {
  const { model, rewardScale } = validate(NETWORK_POLICY, saved, 'policy field');
  const flat = new Float32Array(fromBase64(model.weightData).buffer);
  let end = 0;
  const weights = model.weightSpecs.map((spec) => flat.subarray(end, (end += countWeights([spec]))));
  return { weights, shapes: model.weightSpecs.map(({ shape }) => shape), rewardScale };
}

export async function readNetworkPolicy(
  saved: unknown,
  space: Space,
  heads: readonly Head[],
  player?: Player,
): Promise<Policy> {
  const { model: artifacts, network: kind, ...settings } = validate(NETWORK_POLICY, saved, 'policy field');
  const model = await loadModel(artifacts);
  checkShapes(model, space, heads, stateSizeOf(model) / 2);
  const layout = { space, heads, isCentered: kind === 'centered', weightSpecs: artifacts.weightSpecs };
  const policy =
    isDense(kind) && hasRoomForWasm()
      ? playOnKernels({ layout, weights: getWeights(model), player, ...settings })
      : playOnTfjs(model, { layout, player, ...settings });
  return { ...policy, dispose: () => void model.dispose() };
}

/** A saved dense network, with no need of TF.js. Files of release 0.1.0 name its `kind` only as a hyperparameter. */
export function readDensePolicy(
  saved: unknown,
  kind: string,
  { space, heads }: Pick<Layout, 'space' | 'heads'>,
  player?: Player,
): DensePolicy {
  const { model, sampleActions } = validate(NETWORK_POLICY, saved, 'policy field');
  const { weights, rewardScale } = readWeights(saved);
  return {
    layout: { space, heads, isCentered: kind === 'centered', weightSpecs: model.weightSpecs },
    weights,
    rewardScale,
    player,
    sampleActions,
  };
}

export function playOnTfjs(
  model: tf.LayersModel,
  { layout, ...given }: Omit<DensePolicy, 'weights'>,
): Policy {
  const { space } = layout;
  const observations = allocateObservations(space, POLICY_ROWS, allocatePlain);
  const settings = { space, observations, stateSize: stateSizeOf(model), ...given };
  return createPolicy(new TfjsNetwork(model, layout, allocatePlain), settings);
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
